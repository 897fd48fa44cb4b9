//! The log's bytes, for quoting and repairing.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use crate::base::time::{Time, Zone};
use crate::input::{self, Source};
use crate::store::disk::FileStamp;

#[derive(Default)]
pub struct StoredLog {
    pub stamp: Option<FileStamp>,
    pub zone: Zone,
    /// When each file was last logged as reaped.
    pub reaped: FxHashMap<String, Time>,
    /// The text of a UTF-16 file lacks something that the bytes have.
    pub is_lossy: bool,
    /// Where to get the bytes if a line has to be quoted. A sound log is not kept in memory.
    pub source: Option<Source>,
    bytes: OnceLock<Arc<[u8]>>,
    /// The text of a UTF-16 file, which the first write converts.
    transcoded: Option<String>,
    line_starts: OnceLock<Vec<usize>>,
}

impl StoredLog {
    pub fn hold(&mut self, bytes: Arc<[u8]>) {
        if let Some(decoded) = input::decode_utf16(&bytes) {
            (self.is_lossy, self.transcoded) = (decoded.is_lossy, Some(decoded.text.into_owned()));
        }
        self.bytes = bytes.into();
    }

    /// A log that may need repair is held from the start, so a failure here can only empty a quote.
    pub fn bytes(&self) -> &[u8] {
        let read = || self.source.as_ref()?.read_range(0..u64::MAX).ok();
        self.bytes.get_or_init(|| read().unwrap_or_default().into())
    }

    /// Without the byte-order mark, and with UTF-16 turned into UTF-8.
    pub fn body(&self) -> &[u8] {
        match &self.transcoded {
            Some(text) => text.as_bytes(),
            None => &self.bytes()[input::kept_bom(self.bytes()).len()..],
        }
    }

    pub fn needs_conversion(&self) -> bool {
        self.transcoded.is_some()
    }

    pub fn line(&self, number: u32) -> Cow<'_, str> {
        input::decode(self.lines(number..number + 1)).text
    }

    pub fn lines(&self, numbers: Range<u32>) -> &[u8] {
        let body = self.body();
        let ends = || memchr::memchr_iter(b'\n', body).map(|end| end + 1);
        let starts = self.line_starts.get_or_init(|| [0].into_iter().chain(ends()).collect());
        let start =
            |number: u32| starts.get(number.saturating_sub(1) as usize).copied().unwrap_or(body.len());
        &body[start(numbers.start)..start(numbers.end)]
    }
}
