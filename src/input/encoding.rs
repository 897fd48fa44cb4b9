//! The encodings that people's tools save in.

use std::borrow::Cow;

use encoding_rs::{GB18030, UTF_16BE, UTF_16LE};

use super::opened::ByteReader;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf8Marked,
    Utf16 {
        big_endian: bool,
        marked: bool,
    },
    Gb18030,
}

impl Encoding {
    /// From a byte-order mark, or from the zero bytes that UTF-16 puts beside ASCII.
    pub fn detect(head: &[u8]) -> Self {
        match head {
            [0xef, 0xbb, 0xbf, ..] => Self::Utf8Marked,
            [0xff, 0xfe, ..] => Self::Utf16 { big_endian: false, marked: true },
            [0xfe, 0xff, ..] => Self::Utf16 { big_endian: true, marked: true },
            [9..127, 0, 9..127, 0, ..] => Self::Utf16 { big_endian: false, marked: false },
            [0, 9..127, 0, 9..127, ..] => Self::Utf16 { big_endian: true, marked: false },
            _ => Self::Utf8,
        }
    }

    pub fn bom(self) -> &'static [u8] {
        match self {
            Self::Utf8Marked => b"\xef\xbb\xbf",
            Self::Utf16 { big_endian: false, marked: true } => b"\xff\xfe",
            Self::Utf16 { big_endian: true, marked: true } => b"\xfe\xff",
            _ => b"",
        }
    }

    pub fn is_wide(self) -> bool {
        matches!(self, Self::Utf16 { .. })
    }

    fn codec(self) -> &'static encoding_rs::Encoding {
        match self {
            Self::Utf8 | Self::Utf8Marked => encoding_rs::UTF_8,
            Self::Utf16 { big_endian: true, .. } => UTF_16BE,
            Self::Utf16 { .. } => UTF_16LE,
            Self::Gb18030 => GB18030,
        }
    }

    pub fn transcode(self, reader: ByteReader) -> ByteReader {
        Box::new(encoding_rs_io::DecodeReaderBytesBuilder::new().encoding(Some(self.codec())).build(reader))
    }

    /// A whole file's text and encoding, if it can be written back to the same bytes.
    pub fn decode_exactly(bytes: &[u8]) -> Option<(Cow<'_, str>, Self)> {
        let attempt = |encoding: Self| {
            let body = &bytes[encoding.bom().len()..];
            let text = encoding.codec().decode_without_bom_handling_and_without_replacement(body)?;
            (encoding != Self::Gb18030 || encoding.encode(&text) == body).then_some((text, encoding))
        };
        let encoding = Self::detect(bytes);
        attempt(encoding).or_else(|| attempt(Self::Gb18030).filter(|_| encoding == Self::Utf8))
    }

    /// The text after the mark, with what cannot be decoded replaced.
    pub fn decode_lossily(self, bytes: &[u8]) -> Cow<'_, str> {
        self.codec().decode_without_bom_handling(&bytes[self.bom().len()..]).0
    }

    /// Without the mark.
    pub fn encode(self, text: &str) -> Cow<'_, [u8]> {
        match self {
            Self::Utf16 { big_endian: true, .. } => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            Self::Utf16 { .. } => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            _ => self.codec().encode(text).0,
        }
    }
}

/// UTF-8, or else GB18030, as Chinese Windows saves it. Damaged UTF-8 stays UTF-8.
pub fn decode_line(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = simdutf8::basic::from_utf8(bytes) {
        return Cow::Borrowed(text);
    }
    let (mut good, mut bad) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        good += chunk.valid().chars().filter(|c| c.len_utf8() > 2).count();
        bad += usize::from(!chunk.invalid().is_empty());
    }
    if good > bad { String::from_utf8_lossy(bytes) } else { GB18030.decode_without_bom_handling(bytes).0 }
}
