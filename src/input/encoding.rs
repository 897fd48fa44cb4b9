//! Turns bytes into text. The libraries decide the encoding, and the program writes only UTF-8.

use std::borrow::Cow;
use std::io;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::opened::ByteReader;

/// The detector is slow, and this much text is plenty for it.
const SAMPLE: usize = 64 << 10;

/// Honours a byte-order mark and removes it. Bytes with no mark pass through unchanged.
pub fn honour_bom(reader: impl io::Read + Send + 'static) -> ByteReader {
    Box::new(
        DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).bom_override(true).build(reader),
    )
}

pub struct Decoded<'a> {
    pub text: Cow<'a, str>,
    pub encoding: &'static Encoding,
    /// Some bytes were not valid in that encoding, and were replaced.
    pub is_lossy: bool,
}

impl Decoded<'_> {
    /// The encoding's name, if no byte-order mark or valid UTF-8 made it certain.
    pub fn guessed_encoding(&self) -> Option<&'static str> {
        (self.encoding.output_encoding() != UTF_8).then(|| self.encoding.name())
    }
}

/// Decodes the lines of one file, so that earlier lines help with a short one.
#[derive(Default)]
pub struct LineDecoder {
    detector: Option<Box<EncodingDetector>>,
    sampled: usize,
    guess: Option<&'static Encoding>,
}

impl LineDecoder {
    pub fn decode<'a>(&mut self, bytes: &'a [u8]) -> Decoded<'a> {
        let encoding = if simdutf8::basic::from_utf8(bytes).is_ok() { UTF_8 } else { self.guess(bytes) };
        let (text, encoding, is_lossy) = encoding.decode(bytes);
        Decoded { text, encoding, is_lossy }
    }

    fn guess(&mut self, bytes: &[u8]) -> &'static Encoding {
        if let Some(guess) = self.guess.filter(|_| self.sampled >= SAMPLE) {
            return guess;
        }
        let detector =
            self.detector.get_or_insert_with(|| Box::new(EncodingDetector::new(Iso2022JpDetection::Deny)));
        let sample = &bytes[..bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE)];
        self.sampled += sample.len();
        detector.feed(b"\n", false);
        detector.feed(sample, false);
        // Most users who save in a legacy encoding do so on Chinese Windows.
        self.guess.insert(detector.guess(Some(b"cn"), Utf8Detection::Allow))
    }
}

/// Decodes a small file, or one line by itself.
pub fn decode(bytes: &[u8]) -> Decoded<'_> {
    LineDecoder::default().decode(bytes)
}

/// The byte-order mark to write back: that of UTF-8, if the file had it.
pub fn kept_bom(original: &[u8]) -> &'static str {
    if Encoding::for_bom(original).is_some_and(|(encoding, _)| encoding == UTF_8) { "\u{feff}" } else { "" }
}

/// The file as UTF-8, if its byte-order mark says that it is UTF-16.
pub fn decode_utf16(bytes: &[u8]) -> Option<Decoded<'_>> {
    Encoding::for_bom(bytes).filter(|(encoding, _)| *encoding != UTF_8).map(|_| decode(bytes))
}
