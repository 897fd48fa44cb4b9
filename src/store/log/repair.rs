//! Repairs the log's faulty lines. Whatever is taken out goes to the rejected file.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::contents::TeardownLog;
use super::entry::LogEntry;
use crate::base::text;
use crate::base::time::{self, Time, Zone};
use crate::input;
use crate::json::{self, Index};

#[derive(Debug, Clone, Copy)]
pub enum LineRepair {
    KeepWholeRecords,
    ConvertTime(Time),
    SetAside,
}

impl TeardownLog {
    /// The log with these lines repaired. All other lines keep their bytes, unless the file is UTF-16.
    pub fn repaired(&self, lines: &FxHashMap<u32, LineRepair>) -> RepairedLog {
        let stored = &self.stored;
        let line_end = text::line_end(stored.body()).as_bytes();
        let mut repairer = Repairer { kept: Vec::new(), rejected: Vec::new(), line_end, zone: &stored.zone };
        for (whole, number) in stored.body().split_inclusive(|&byte| byte == b'\n').zip(1..) {
            let line =
                whole.strip_suffix(b"\n").map_or(whole, |line| line.strip_suffix(b"\r").unwrap_or(line));
            for entry in
                self.spread.get(&number).filter(|_| lines.contains_key(&number)).into_iter().flatten()
            {
                repairer.keep_entry(entry.as_bytes());
            }
            match lines.get(&number) {
                None => repairer.kept.extend_from_slice(whole),
                Some(LineRepair::KeepWholeRecords) => repairer.split(line),
                Some(LineRepair::ConvertTime(time)) => {
                    repairer.keep(with_time(line, *time).as_deref().unwrap_or(line))
                }
                Some(LineRepair::SetAside) if line.trim_ascii_start().starts_with(b"[") => {
                    repairer.split(line)
                }
                Some(LineRepair::SetAside) => repairer.reject(line),
            }
        }
        RepairedLog {
            bytes: [input::kept_bom(stored.bytes()).as_bytes(), &repairer.kept].concat(),
            rejected: repairer.rejected,
        }
    }
}

struct Repairer<'a> {
    kept: Vec<u8>,
    rejected: Vec<u8>,
    line_end: &'a [u8],
    zone: &'a Zone,
}

impl Repairer<'_> {
    fn keep(&mut self, line: &[u8]) {
        self.kept.extend_from_slice(line);
        self.kept.extend_from_slice(self.line_end);
    }

    fn reject(&mut self, fragment: &[u8]) {
        if !fragment.is_empty() {
            self.rejected.extend_from_slice(fragment);
            self.rejected.extend_from_slice(self.line_end);
        }
    }

    fn split(&mut self, line: &[u8]) {
        let mut at = 0;
        for span in json::whole_objects(line, line.trim_ascii_start().starts_with(b"[{")) {
            let object = input::decode(&line[span.clone()]).text;
            if matches!(LogEntry::from_json(Index::default().read(&object), self.zone), LogEntry::Invalid(_))
            {
                continue;
            }
            self.reject(&line[at..span.start]);
            at = json::skip_space(line, span.end);
            self.keep_entry(&[object.as_bytes(), &line[span.end..at]].concat());
            // The entry was converted, so its original bytes are kept too.
            if object.as_bytes() != &line[span.clone()] {
                self.reject(&line[span]);
            }
        }
        self.reject(&line[at..]);
    }

    /// Converts its time too, or that would be left for a second fix.
    fn keep_entry(&mut self, entry: &[u8]) {
        let text: Cow<'_, str> = String::from_utf8_lossy(entry);
        let converted = match LogEntry::from_json(Index::default().read(&text), self.zone) {
            LogEntry::Dated { time, is_iso: false, .. } => with_time(entry, time),
            _ => None,
        };
        self.keep(converted.as_deref().unwrap_or(entry));
    }
}

fn with_time(line: &[u8], time: Time) -> Option<Vec<u8>> {
    let text = str::from_utf8(line).ok()?.trim_start_matches('\u{feff}');
    let span = Some(Index::default().read(text).get("ts").span()).filter(|span| !span.is_empty())?;
    Some([&text[..span.start], &json::quote(&time::stamp(time)), &text[span.end..]].concat().into_bytes())
}

#[derive(Debug)]
pub struct RepairedLog {
    pub bytes: Vec<u8>,
    pub rejected: Vec<u8>,
}
