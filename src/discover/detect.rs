//! Tells a file's format from its path, its first bytes and its first records.

use std::io;
use std::ops::ControlFlow;

use super::shape::{self, Shape};
use crate::base::paths;
use crate::hosts::{self, HOSTS, Host};
use crate::input::Opened;
use crate::messages::{Action, Choices, Error, Expectation, FormatName, Result, SkipReason};
use crate::protocol::Protocol;
use crate::transcript::{
    CHAT, Candidate, Format, JsonLayout, OTHER_JSONL, Provenance, SessionFile, TextLayout, generic,
    plain_text,
};

/// How many records may say nothing of the format before the file is taken for JSONL of another kind.
const MAX_DETECT_RECORDS: usize = 2000;
const MAX_SPECULATIVE_RECORDS: usize = 64;

static TEXT: Format = Format {
    name: FormatName::Text,
    has_reliable_times: false,
    read: |files, settings| Some(plain_text::read(&files[0].candidate, settings, host_layout)),
};

fn host_layout(head: &str, protocol: &Protocol) -> Option<Box<dyn TextLayout>> {
    HOSTS.iter().find_map(|host| host.text_layout(head, protocol))
}

pub struct Detected {
    /// One for each session that the file holds.
    pub files: Vec<SessionFile>,
    /// None for the formats that belong to no host.
    pub host: Option<&'static dyn Host>,
}

/// Why a file is not read. A file that was named is never skipped silently.
pub enum NotRead {
    Skipped(SkipReason),
    Failed(Error),
}

pub fn detect(candidate: &Candidate) -> Result<Detected, NotRead> {
    let path = &candidate.source.path;
    let is_named = candidate.provenance == Provenance::Named;
    let refuse = |reason: SkipReason, expected: Expectation| match is_named {
        true => NotRead::Failed(Error::at(path, reason).with_remedy(expected)),
        false => NotRead::Skipped(reason),
    };
    let unreadable = |cause: io::Error| match candidate.provenance {
        Provenance::Speculative => NotRead::Skipped(SkipReason::Unreadable),
        _ => NotRead::Failed(Error::io(Action::Read, path, cause)),
    };
    if let Some((host, file)) = HOSTS.iter().find_map(|host| Some((*host, host.detect_by_path(candidate)?))) {
        return file.map(|file| Detected { files: vec![file], host: Some(host) }).map_err(NotRead::Skipped);
    }
    let opened = candidate.source.peek().map_err(unreadable)?;
    if let Some((host, files)) =
        HOSTS.iter().find_map(|host| Some((*host, host.detect_by_head(candidate, &opened.head)?)))
    {
        return files.map(|files| Detected { files, host: Some(host) }).map_err(NotRead::Failed);
    }
    let extension = paths::stem_and_extension(path).1;
    let (is_jsonl, is_json) = (matches!(&*extension, "jsonl" | "ndjson"), extension == "json");
    let generic = |format, layout| {
        Ok(Detected { files: vec![SessionFile::new(candidate, format, layout)], host: None })
    };
    let text = || generic(&TEXT, JsonLayout::Lines);
    if shape::is_binary(&opened.head, is_jsonl) {
        return Err(refuse(SkipReason::Binary, Expectation::Text));
    }
    if opened.head.trim_ascii().is_empty() && opened.size <= opened.head.len() as u64 + 64 {
        let is_wanted = is_named || (candidate.provenance == Provenance::Expected && !is_json);
        return if is_wanted { text() } else { Err(NotRead::Skipped(SkipReason::Empty)) };
    }
    let shape = if is_jsonl { Shape::Lines } else { Shape::detect(&opened.head) };
    let layout = match shape {
        Shape::Text | Shape::Mixed | Shape::LongLine if is_json => JsonLayout::Document,
        Shape::Text => return text(),
        Shape::Document => JsonLayout::Document,
        Shape::Lines | Shape::LongLine | Shape::Mixed => JsonLayout::Lines,
    };
    let Opening { of_host, is_generic, records, outcome } = read_opening(candidate, opened, layout);
    if let Some(detected) = of_host {
        return Ok(detected);
    }
    let may_be_text = !is_jsonl && !is_json;
    let is_prose = matches!(&*extension, "md" | "markdown" | "txt" | "log");
    let is_other_jsonl = is_jsonl || (layout == JsonLayout::Lines && (!is_json || records > 1) && is_named);
    match outcome {
        // A log may quote a message or two. Only a host's own records outweigh the text around them.
        _ if is_generic && may_be_text && shape == Shape::Mixed => text(),
        _ if is_generic => generic(&CHAT, layout),
        Err(cause) if cause.kind() != io::ErrorKind::InvalidData => Err(unreadable(cause)),
        _ if candidate.provenance == Provenance::Speculative => Err(NotRead::Skipped(SkipReason::OtherJsonl)),
        _ if may_be_text && (is_prose || shape == Shape::Mixed || records == 0) => text(),
        _ if is_other_jsonl => generic(&OTHER_JSONL, layout),
        Err(cause) if is_named => Err(unreadable(cause)),
        Ok(()) if records == 0 && is_named => generic(&CHAT, layout),
        _ => Err(refuse(SkipReason::OtherJson, Expectation::Records { hosts: Choices(hosts::titles()) })),
    }
}

/// What a file's first records show.
struct Opening {
    of_host: Option<Detected>,
    /// One is a chat message or an event line.
    is_generic: bool,
    records: usize,
    outcome: io::Result<()>,
}

fn read_opening(candidate: &Candidate, opened: Opened, layout: JsonLayout) -> Opening {
    let mut detectors: Vec<_> = HOSTS.iter().map(|host| host.detector()).collect();
    let (mut certain, mut is_generic, mut records) = (None, false, 0);
    let outcome = layout.read(&candidate.source.path, opened, &mut Vec::new(), |record| {
        records += 1;
        // Later hosts have copied parts of earlier ones' formats, so they are asked first.
        certain = detectors.iter_mut().rposition(|detector| detector.take(record.json));
        let is_message = certain.is_none() && generic::recognises(record.json);
        is_generic |= is_message;
        let is_unpromising = candidate.provenance == Provenance::Speculative
            && !detectors.iter().any(|detector| detector.is_likely());
        let limit = if is_unpromising { MAX_SPECULATIVE_RECORDS } else { MAX_DETECT_RECORDS };
        // What is left of a host's torn record can look like a chat message.
        let is_settled = certain.is_some() || (is_message && !record.is_salvaged);
        if is_settled || records >= limit { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    let likely = || detectors.iter().position(|detector| detector.is_likely()).filter(|_| !is_generic);
    let of_host = certain.or_else(likely).map(|position| Detected {
        files: vec![detectors.swap_remove(position).finish(candidate, layout)],
        host: Some(HOSTS[position]),
    });
    Opening { of_host, is_generic, records, outcome }
}
