//! JSON strings: finding their end quickly, and decoding them.

use std::borrow::Cow;

use wide::u8x16;

use crate::messages::Result;

/// Most strings are keys, ids and times: short, and with no escapes. From just after the opening quote of one to
/// just after its closing one. Of any other string, gives the place from which `skip` has to go on.
#[inline(always)]
pub fn skip_plain(text: &[u8], mut at: usize) -> Result<usize, usize> {
    for _ in 0..4 {
        let Some(lane) = text.get(at..at + 16).and_then(<[u8]>::first_chunk) else { break };
        let lane = u8x16::from_array(*lane);
        let stops = (quote_or_control(lane) | equal(lane, b'\\')).to_bitmask();
        if stops != 0 {
            let stop = at + stops.trailing_zeros() as usize;
            return if text[stop] == b'"' { Ok(stop + 1) } else { Err(stop) };
        }
        at += 16;
    }
    Err(at)
}

/// From inside a string to just after its closing quote, or the offset of the fault.
///
/// Most bytes are in source code, with an escape every line. This takes 64 at a time, and branches on none of them.
#[inline(never)]
pub fn skip(text: &[u8], mut at: usize) -> Result<usize, usize> {
    let mut is_first_escaped = false;
    while let Some(block) = text.get(at..).and_then(<[u8]>::first_chunk::<64>) {
        let backslashes = mask(block, |lane| equal(lane, b'\\'));
        let escaped = escaped_bytes(backslashes, &mut is_first_escaped);
        let stops = mask(block, quote_or_control) & !escaped;
        let is_usual =
            backslashes | mask(block, |lane| equal(lane, b'"') | equal(lane, b'n') | equal(lane, b't'));
        let mut unusual = escaped & !is_usual & (stops ^ stops.wrapping_sub(1));
        while unusual != 0 {
            skip_escape(text, at + unusual.trailing_zeros() as usize - 1)?;
            unusual &= unusual - 1;
        }
        if stops != 0 {
            at += stops.trailing_zeros() as usize;
            return if text[at] == b'"' { Ok(at + 1) } else { Err(at) };
        }
        at += 64;
    }
    at -= usize::from(is_first_escaped);
    loop {
        match text.get(at) {
            Some(b'"') => return Ok(at + 1),
            Some(b'\\') => at = skip_escape(text, at)?,
            Some(0x20..) => at += 1,
            _ => return Err(at),
        }
    }
}

/// One bit for each byte that a backslash escapes. `carry` says so of the first byte, and then of the next block's.
///
/// In a run of backslashes every other one escapes, counting from the run's start. Adding its first bit to a run
/// clears the run, which sorts the runs into those that start on an even bit and on an odd one.
#[inline(always)]
fn escaped_bytes(backslashes: u64, carry: &mut bool) -> u64 {
    const EVEN: u64 = 0x5555_5555_5555_5555;
    let first = u64::from(*carry);
    let runs = backslashes & !first;
    let starts = runs & !(runs << 1);
    let odd_runs = runs.wrapping_add(starts & EVEN) & runs;
    let escaping = (odd_runs & !EVEN) | (runs & !odd_runs & EVEN);
    *carry = escaping >> 63 == 1;
    escaping << 1 | first
}

#[inline(always)]
fn mask(block: &[u8; 64], test: impl Fn(u8x16) -> u8x16) -> u64 {
    let lanes = block.as_chunks::<16>().0.iter().rev();
    lanes.fold(0, |mask, lane| mask << 16 | u64::from(test(u8x16::from_array(*lane)).to_bitmask()))
}

#[inline(always)]
fn equal(lane: u8x16, byte: u8) -> u8x16 {
    lane.simd_eq(u8x16::splat(byte))
}

/// Flipping one bit turns the quote into the byte just above the control characters, so one comparison finds both.
#[inline(always)]
fn quote_or_control(lane: u8x16) -> u8x16 {
    let flipped = lane ^ u8x16::splat(b'"' ^ 0x20);
    flipped.min(u8x16::splat(0x20)).simd_eq(flipped)
}

fn skip_escape(text: &[u8], backslash: usize) -> Result<usize, usize> {
    match text.get(backslash + 1) {
        Some(b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't') => Ok(backslash + 2),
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 20_000, rng_seed: RngSeed::Fixed(7), ..ProptestConfig::default() })]

        /// Long enough to put every kind of escape across the edge of a block.
        #[test]
        fn a_string_ends_where_serde_json_says(
            pieces in prop::collection::vec(prop_oneof![
                200 => prop::sample::select(&["a", "nt", "通过", "0123456789", r"\\", r"\\\\", r#"\""#, r"\n", r"\/", r"\u9a8c"][..]),
                1 => prop::sample::select(&["\"", "\\", r"\x", r"\u12", "\n", "\0"][..]),
            ], 0..120),
        ) {
            let text = format!("\"{}\" and {}", pieces.concat(), "more ".repeat(pieces.len() % 20));
            let mut values = serde_json::Deserializer::from_str(&text).into_iter::<serde::de::IgnoredAny>();
            let expected = values.next().unwrap().ok().map(|_| values.byte_offset());
            prop_assert_eq!(skip(text.as_bytes(), 1).ok(), expected);
            if let Some(Ok(decoded)) = expected.map(|end| serde_json::from_str::<String>(&text[..end])) {
                prop_assert_eq!(decode(&text[1..expected.unwrap() - 1]), decoded);
            }
        }
    }
}
