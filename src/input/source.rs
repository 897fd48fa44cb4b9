//! Where a file's bytes come from.

use std::fs::File;
use std::io::Seek;
use std::io::SeekFrom;
use std::io::{self, Cursor, Read};
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use super::decompress::Compression;
use super::encoding;
use super::opened::{ByteReader, Opened, read_whole};
use crate::base::time::{self, Time};
use crate::messages::InputFault;

/// Enough to tell archives, encodings and kinds of text apart.
const HEAD: u64 = 8 << 10;
/// How much of a pipe is kept so that it can be looked at before it is read.
const PIPE_HEAD: u64 = 8 << 20;

#[derive(Clone)]
pub struct Source {
    pub path: Arc<Path>,
    backing: Backing,
}

#[derive(Clone)]
enum Backing {
    Disk,
    Memory(Arc<[u8]>),
    Pipe { head: Arc<[u8]>, rest: Arc<Mutex<Option<ByteReader>>> },
}

impl Source {
    pub fn disk(path: impl Into<Arc<Path>>) -> Self {
        Self { path: path.into(), backing: Backing::Disk }
    }

    pub fn memory(path: impl Into<Arc<Path>>, bytes: impl Into<Arc<[u8]>>) -> Self {
        Self { path: path.into(), backing: Backing::Memory(bytes.into()) }
    }

    pub fn pipe(path: impl Into<Arc<Path>>, mut reader: ByteReader) -> io::Result<Self> {
        let head = read_up_to(&mut reader, PIPE_HEAD)?.into();
        Ok(Self {
            path: path.into(),
            backing: Backing::Pipe { head, rest: Arc::new(Mutex::new(Some(reader))) },
        })
    }

    pub fn is_on_disk(&self) -> bool {
        matches!(self.backing, Backing::Disk)
    }

    /// Opens the start of the file without using up a pipe.
    pub fn peek(&self) -> io::Result<Opened> {
        let opened = match &self.backing {
            Backing::Pipe { head, .. } => Self::memory(self.path.clone(), head.clone()).open(),
            _ => self.open(),
        };
        Ok(Opened { is_peek: true, ..opened? })
    }

    pub fn open(&self) -> io::Result<Opened> {
        let (mut rest, size, modified) = self.open_raw()?;
        let mut head = read_up_to(&mut rest, HEAD)?;
        if let Some(compression) = Compression::detect(&head) {
            rest = compression.decompress(Box::new(Cursor::new(head).chain(rest)));
            head = read_up_to(&mut rest, HEAD)?;
        }
        let mut rest = encoding::honour_bom(Cursor::new(head).chain(rest));
        let head = read_up_to(&mut rest, HEAD)?;
        Ok(Opened { head, rest, is_peek: false, size, modified })
    }

    /// The bytes exactly as stored, for a file that may be written back.
    pub fn read_raw(&self) -> io::Result<Vec<u8>> {
        let (reader, size, _) = self.open_raw()?;
        read_whole(reader, size)
    }

    /// Part of the bytes as stored, with no limit on its size.
    pub fn read_range(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let reader: ByteReader = match self.backing {
            Backing::Disk => {
                let mut file = File::open(&self.path)?;
                file.seek(SeekFrom::Start(range.start))?;
                Box::new(file)
            }
            _ => {
                let mut reader = self.open_raw()?.0;
                io::copy(&mut reader.by_ref().take(range.start), &mut io::sink())?;
                reader
            }
        };
        reader.take(range.end - range.start).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn open_raw(&self) -> io::Result<(ByteReader, u64, Option<Time>)> {
        let modified = |metadata: &std::fs::Metadata| metadata.modified().ok().and_then(time::from_system);
        Ok(match &self.backing {
            Backing::Disk => {
                let file = File::open(&self.path)?;
                let metadata = file.metadata()?;
                // A live file is read as far as it had got, which also spares the call that finds its end.
                let end = if metadata.is_file() && metadata.len() > 0 { metadata.len() } else { u64::MAX };
                (Box::new(file.take(end)), metadata.len(), modified(&metadata))
            }
            Backing::Memory(bytes) => {
                let on_disk = self.path.metadata().ok().as_ref().and_then(modified);
                (Box::new(Cursor::new(bytes.clone())), bytes.len() as u64, on_disk)
            }
            Backing::Pipe { head, rest } => {
                let rest = rest.lock().unwrap_or_else(PoisonError::into_inner).take();
                let rest = rest.ok_or_else(|| io::Error::other(InputFault::PipeUsed))?;
                (Box::new(Cursor::new(head.clone()).chain(rest)), head.len() as u64, None)
            }
        })
    }
}

fn read_up_to(reader: &mut impl Read, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(limit.min(HEAD) as usize);
    reader.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}
