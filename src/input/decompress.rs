//! gzip and zstd, with a guard against archives that unpack without end.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use super::opened::ByteReader;
use crate::messages::InputFault;

/// Real transcripts pack to a tenth or so. Past the allowance, a far higher ratio is no transcript.
const ALLOWANCE: u64 = 128 << 20;
const MAX_RATIO: u64 = 200;

#[derive(Debug, Clone, Copy)]
pub enum Compression {
    Gzip,
    Zstd,
}

impl Compression {
    pub fn detect(head: &[u8]) -> Option<Self> {
        match head {
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstd),
            _ => None,
        }
    }

    pub fn decompress(self, compressed: ByteReader) -> ByteReader {
        let taken = Arc::new(AtomicU64::new(0));
        let compressed = BufReader::new(Counted { inner: compressed, taken: taken.clone() });
        let (inner, name): (ByteReader, _) = match self {
            Self::Gzip => (Box::new(flate2::bufread::MultiGzDecoder::new(compressed)), "gzip"),
            Self::Zstd => {
                (Box::new(Frames { compressed, decoder: FrameDecoder::new(), is_open: false }), "zstd")
            }
        };
        Box::new(Guarded { inner, name, taken, given: 0 })
    }
}

struct Counted {
    inner: ByteReader,
    taken: Arc<AtomicU64>,
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.inner.read(buffer)?;
        self.taken.fetch_add(length as u64, Relaxed);
        Ok(length)
    }
}

struct Guarded {
    inner: ByteReader,
    name: &'static str,
    taken: Arc<AtomicU64>,
    given: u64,
}

impl Read for Guarded {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let damaged = |cause: io::Error| {
            io::Error::other(InputFault::DamagedArchive { kind: self.name, cause: cause.into() })
        };
        let length = self.inner.read(buffer).map_err(damaged)?;
        self.given += length as u64;
        if self.given > ALLOWANCE && self.given / MAX_RATIO > self.taken.load(Relaxed) {
            return Err(io::Error::other(InputFault::ArchiveTooLarge { kind: self.name, ratio: MAX_RATIO }));
        }
        Ok(length)
    }
}

/// Every frame of a zstd file. ruzstd's own reader stops after the first, and checks no checksum.
struct Frames {
    compressed: BufReader<Counted>,
    decoder: FrameDecoder,
    is_open: bool,
}

impl Frames {
    fn open_next(&mut self) -> io::Result<()> {
        match self.decoder.reset(&mut self.compressed) {
            Ok(()) => self.is_open = true,
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                length, ..
            })) => {
                io::copy(&mut (&mut self.compressed).take(length.into()), &mut io::sink())?;
            }
            Err(cause) => return Err(io::Error::other(cause.to_string())),
        }
        Ok(())
    }
}

impl Read for Frames {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            if !self.is_open {
                if self.compressed.fill_buf()?.is_empty() {
                    return Ok(0);
                }
                self.open_next()?;
            } else if self.decoder.can_collect() > 0 {
                return self.decoder.read(buffer);
            } else if !self.decoder.is_finished() {
                let decoded =
                    self.decoder.decode_blocks(&mut self.compressed, BlockDecodingStrategy::UptoBlocks(1));
                decoded.map_err(|cause| io::Error::other(cause.to_string()))?;
            } else {
                self.is_open = false;
                let stored = self.decoder.get_checksum_from_data();
                if stored.is_some() && stored != self.decoder.get_calculated_checksum() {
                    return Err(io::Error::other(InputFault::BadChecksum));
                }
            }
        }
    }
}
