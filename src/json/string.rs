//! JSON strings: finding their end quickly, and decoding them.

use std::borrow::Cow;

use wide::u8x16;

const STRIDE: usize = 32;

/// From just after an opening quote to just after the closing one, or the offset of the fault.
#[inline]
pub fn skip(text: &[u8], mut at: usize) -> Result<usize, usize> {
    while let Some(chunk) = text.get(at..).and_then(<[u8]>::first_chunk::<STRIDE>) {
        let mut special = u64::from(special_bytes(chunk));
        let mut next = at + STRIDE;
        while special != 0 {
            let offset = special.trailing_zeros() as usize;
            let found = at + offset;
            match text[found] {
                b'"' => return Ok(found + 1),
                b'\\' => next = next.max(skip_escape(text, found)?),
                _ => return Err(found),
            }
            // The byte after a backslash is escaped, whatever it is.
            special &= !(0b11 << offset);
        }
        at = next;
    }
    loop {
        match text.get(at) {
            Some(b'"') => return Ok(at + 1),
            Some(b'\\') => at = skip_escape(text, at)?,
            Some(0x20..) => at += 1,
            _ => return Err(at),
        }
    }
}

/// One bit for each quote, backslash or control character.
#[inline]
fn special_bytes(chunk: &[u8; STRIDE]) -> u32 {
    let half = |bytes: [u8; 16]| {
        let bytes = u8x16::from_array(bytes);
        let control = bytes.min(u8x16::splat(0x1f)).simd_eq(bytes);
        (bytes.simd_eq(u8x16::splat(b'"')) | bytes.simd_eq(u8x16::splat(b'\\')) | control).to_bitmask()
    };
    let (halves, _) = chunk.as_chunks::<16>();
    half(halves[0]) | half(halves[1]) << 16
}

#[inline]
fn skip_escape(text: &[u8], backslash: usize) -> Result<usize, usize> {
    const IS_SHORT_ESCAPE: [bool; 256] = {
        let (mut table, letters, mut index) = ([false; 256], b"\"\\/bfnrt", 0);
        while index < letters.len() {
            table[letters[index] as usize] = true;
            index += 1;
        }
        table
    };
    match text.get(backslash + 1) {
        Some(&letter) if IS_SHORT_ESCAPE[usize::from(letter)] => Ok(backslash + 2),
        Some(b'u') if hex_unit(text, backslash + 2).is_some() => Ok(backslash + 6),
        _ => Err(backslash),
    }
}

fn hex_unit(text: &[u8], at: usize) -> Option<u16> {
    let digits = text.get(at..at + 4)?;
    digits.iter().try_fold(0, |unit, &digit| Some(unit << 4 | char::from(digit).to_digit(16)? as u16))
}

/// Decodes the inside of a valid string. Half a surrogate pair, which cut-off output leaves, becomes U+FFFD.
pub fn decode(raw: &str) -> Cow<'_, str> {
    let bytes = raw.as_bytes();
    let Some(mut backslash) = memchr::memchr(b'\\', bytes) else { return Cow::Borrowed(raw) };
    let mut decoded = String::with_capacity(raw.len());
    let mut at = 0;
    loop {
        decoded.push_str(&raw[at..backslash]);
        at = backslash + 2;
        match bytes.get(backslash + 1) {
            Some(b'n') => decoded.push('\n'),
            Some(b't') => decoded.push('\t'),
            Some(b'r') => decoded.push('\r'),
            Some(b'b') => decoded.push('\x08'),
            Some(b'f') => decoded.push('\x0c'),
            Some(b'u') => {
                at = backslash;
                let units = std::iter::from_fn(|| {
                    let unit = hex_unit(bytes, at + 2).filter(|_| bytes[at..].starts_with(b"\\u"))?;
                    at += 6;
                    Some(unit)
                });
                decoded.extend(char::decode_utf16(units).map(|c| c.unwrap_or('\u{fffd}')));
            }
            other => decoded.extend(other.map(|&byte| char::from(byte))),
        }
        match memchr::memchr(b'\\', &bytes[at..]) {
            Some(offset) => backslash = at + offset,
            None => break Cow::Owned(decoded + &raw[at..]),
        }
    }
}
