//! Tells from a file's first bytes whether it is binary, text, JSON lines or one JSON document.

use memchr::memmem;

use crate::json::Index;

/// A crash leaves runs of NULs in JSON lines, so there only other control bytes count.
pub fn is_binary(head: &[u8], is_jsonl: bool) -> bool {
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
pub enum Shape {
    Text,
    /// Text, with a JSON object among its first lines.
    Mixed,
    Lines,
    /// An object whose first line goes on past what was looked at.
    LongLine,
    Document,
}

impl Shape {
    pub fn detect(head: &[u8]) -> Self {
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
