//! Tells what a file is from its first bytes and records.

use std::io;
use std::path::Path;

use memchr::memmem;

use super::member::{Layout, Member};
use super::session::Format;
use super::{claude, codex, generic};
use crate::error::Error;
use crate::input::{Candidate, GO_ON, Opened, STOP, Standing};
use crate::json::Index;
use crate::paths;

/// How many records may say nothing of the format before it is taken for another kind.
const PATIENCE: usize = 2000;
const SPECULATIVE_PATIENCE: usize = 64;

const EXPECTED: &str = "expected a list of messages with `role` and `content`, of events with `event` and \
                        `agent`, or of Claude Code or Codex records";

pub enum Refusal {
    PassedOver(&'static str),
    Problem(Error),
}

pub fn sniff(candidate: &Candidate) -> Result<Member, Refusal> {
    let path = &candidate.source.path;
    let is_named = candidate.standing == Standing::Named;
    let refuse = |why: &'static str, advice: &str| match is_named {
        true => Refusal::Problem(Error::at(path, format!("{why}; {advice}"))),
        false => Refusal::PassedOver(why),
    };
    let unreadable = |cause: io::Error| match candidate.standing {
        Standing::Speculative => Refusal::PassedOver("it cannot be read"),
        _ => Refusal::Problem(Error::io("read", path, &cause)),
    };
    if !is_named && claude::is_saved_result(path) {
        return Err(Refusal::PassedOver("it is a tool result that Claude Code saved"));
    }
    if let Some(member) = claude::known_by_path(candidate) {
        return Ok(member);
    }
    let opened = candidate.source.peek().map_err(unreadable)?;
    let extension = paths::stem_and_extension(path).1;
    let (is_jsonl, is_json) = (matches!(&*extension, "jsonl" | "ndjson"), extension == "json");
    let text = || Ok(Member::new(candidate, Format::Text, Layout::Lines));
    if is_binary(&opened.head, is_jsonl) {
        return Err(refuse("it is a binary file", "expected a transcript as text, JSON or JSON lines"));
    }
    if opened.head.trim_ascii().is_empty() && opened.size <= opened.head.len() as u64 + 64 {
        let is_wanted = is_named || (candidate.standing == Standing::Expected && !is_json);
        return if is_wanted { text() } else { Err(Refusal::PassedOver("it is empty")) };
    }
    let shape = if is_jsonl { Shape::Lines } else { Shape::of(&opened.head) };
    let layout = match shape {
        Shape::Text | Shape::Mixed | Shape::LongLine if is_json => Layout::Document,
        Shape::Text => return text(),
        Shape::Document => Layout::Document,
        Shape::Lines | Shape::LongLine | Shape::Mixed => Layout::Lines,
    };
    let Look { member, records, outcome } = look(candidate, opened, layout);
    let is_prose = matches!(&*extension, "md" | "markdown" | "txt" | "log");
    let is_other_jsonl = is_jsonl || (layout == Layout::Lines && (!is_json || records > 1) && is_named);
    match (member, outcome) {
        // A log may quote a message or two. Only a host's own records outweigh the text around them.
        (Some(member), _)
            if member.format == Format::Chat && shape == Shape::Mixed && !is_jsonl && !is_json =>
        {
            text()
        }
        (Some(member), _) => Ok(member),
        (None, Err(cause)) if cause.kind() != io::ErrorKind::InvalidData => Err(unreadable(cause)),
        (None, _) if candidate.standing == Standing::Speculative => {
            Err(Refusal::PassedOver("it is JSONL of another kind"))
        }
        (None, _) if !is_jsonl && !is_json && (is_prose || shape == Shape::Mixed || records == 0) => text(),
        (None, _) if is_other_jsonl => Ok(Member::new(candidate, Format::OtherJsonl, layout)),
        (None, Err(cause)) if is_named => Err(unreadable(cause)),
        (None, Ok(())) if records == 0 && is_named => Ok(Member::new(candidate, Format::Chat, layout)),
        (None, _) => Err(refuse("it is JSON of another kind", EXPECTED)),
    }
}

struct Look {
    member: Option<Member>,
    records: usize,
    outcome: io::Result<()>,
}

fn look(candidate: &Candidate, opened: Opened, layout: Layout) -> Look {
    let path: &Path = &candidate.source.path;
    let (mut member, mut records) = (None::<Member>, 0);
    let mut opening = claude::Opening::default();
    let outcome = layout.read(&candidate.source.path, opened, &mut Vec::new(), |record| {
        records += 1;
        let json = record.json;
        let format = codex::recognise(json).or_else(|| opening.recognise(json));
        if let Some(format) = format.or_else(|| generic::recognises(json).then_some(Format::Chat)) {
            let found = member.insert(Member::new(candidate, format, layout));
            if format == Format::Codex {
                codex::Header::of(json).unwrap_or_default().introduce(found);
            }
            // What is left of a torn record can look like a chat message.
            if !(record.is_salvaged && format == Format::Chat) {
                return STOP;
            }
        }
        let is_doubtful = candidate.standing == Standing::Speculative && !opening.is_likely;
        if records < if is_doubtful { SPECULATIVE_PATIENCE } else { PATIENCE } { GO_ON } else { STOP }
    });
    if member.is_none() && opening.is_likely {
        member = Some(Member::new(candidate, Format::Claude, layout));
    }
    if let Some(member) = member.as_mut().filter(|member| member.format == Format::Claude) {
        opening.introduce(path, member);
    }
    Look { member, records, outcome }
}

/// A crash leaves runs of NULs in JSON lines, so there only other control bytes count.
fn is_binary(head: &[u8], is_jsonl: bool) -> bool {
    if is_jsonl && head.starts_with(b"{\"") {
        return false;
    }
    let controls = head.iter().filter(|byte| matches!(byte, 1..=6 | 14..=26 | 28..=31)).count();
    let nuls = memchr::memchr_iter(0, head).count();
    controls * 20 > head.len()
        || (!is_jsonl
            && nuls > 0
            && (controls > 0 || nuls * 4 > head.len())
            && memmem::find(head, b"{\"").is_none())
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Shape {
    Text,
    /// Text, with a JSON object among its first lines.
    Mixed,
    Lines,
    /// An object whose first line goes on past what was looked at.
    LongLine,
    Document,
}

impl Shape {
    fn of(head: &[u8]) -> Self {
        let head = head.trim_ascii_start();
        let opens = |line: &[u8], closers: &[u8]| {
            line.get(1..).and_then(|rest| rest.trim_ascii_start().first()).is_none_or(|c| closers.contains(c))
        };
        let is_object = |line: &[u8]| line.starts_with(b"{") && opens(line, b"\"}");
        let lines: Vec<&[u8]> = head
            .split(|&byte| byte == b'\n')
            .map(<[u8]>::trim_ascii)
            .filter(|line| !line.is_empty())
            .collect();
        let Some(first) = lines.first() else { return Self::Text };
        if head.starts_with(b"[") && opens(head, b"{]") {
            return Self::Document;
        }
        if !is_object(head) {
            return if lines.iter().take(8).any(|line| line.starts_with(b"{\"")) {
                Self::Mixed
            } else {
                Self::Text
            };
        }
        let is_whole = |line: &[u8]| {
            Index::default().add_prefix(line, 0, 0).is_ok_and(|(_, end)| end == line.len() && is_object(line))
        };
        let goes_on = matches!(first.last(), Some(b'{' | b'[' | b','));
        let objects = lines.iter().filter(|line| line.starts_with(b"{")).count();
        match lines.len() {
            1 if !is_whole(first) => Self::LongLine,
            _ if !is_whole(first) && (goes_on || !lines.iter().any(|line| is_whole(line))) => Self::Document,
            count if objects * 2 > count => Self::Lines,
            _ => Self::Mixed,
        }
    }
}
