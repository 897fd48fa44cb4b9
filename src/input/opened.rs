//! An open file, and the limit on how much of one is held in memory.

use std::io::{self, Cursor, Read};

use crate::base::time::Time;
use crate::messages::InputFault;

pub type ByteReader = Box<dyn Read + Send>;

/// An open file, decompressed, and turned into UTF-8 if it had a byte-order mark.
pub struct Opened {
    pub head: Vec<u8>,
    pub rest: ByteReader,
    /// Only its first records are wanted.
    pub is_peek: bool,
    /// As stored, where that is known.
    pub size: u64,
    pub modified: Option<Time>,
}

impl Opened {
    pub fn read_all(self) -> io::Result<Vec<u8>> {
        read_whole(Cursor::new(self.head).chain(self.rest), self.size)
    }
}

pub fn read_whole(reader: impl Read, size: u64) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other(InputFault::DocumentTooLarge);
    if size > MAX_LINE as u64 {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize);
    let mut reader = reader.take(MAX_LINE as u64);
    reader.read_to_end(&mut bytes)?;
    if reader.into_inner().read(&mut [0])? > 0 { Err(too_large()) } else { Ok(bytes) }
}

pub const MAX_LINE: usize = 256 << 20;
