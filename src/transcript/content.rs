//! The content of a message or tool result, which is a string or a list of blocks.

use std::borrow::Cow;

use super::event::Kind;
use crate::config::Settings;
use crate::json::Json;

/// Its texts, still encoded. Thinking, images and tool calls are left out.
pub fn texts(content: Json<'_>) -> impl Iterator<Item = Json<'_>> {
    let alone = (content.is_string() || content.is_object()).then_some(content);
    alone.into_iter().chain(content.items()).filter_map(|block| {
        if block.is_string() {
            return Some(block);
        }
        let [kind, text, thought] = block.pick(["type", "text", "thought"]);
        let is_text =
            matches!(&*kind.text(), "" | "text" | "input_text" | "output_text") && !thought.is_true();
        (is_text && text.is_string()).then_some(text)
    })
}

/// Its texts, each on its own lines.
pub fn joined(content: Json<'_>) -> Cow<'_, str> {
    let mut texts = texts(content).map(Json::text);
    let mut all = texts.next().unwrap_or_default();
    for text in texts {
        all.to_mut().push('\n');
        all.to_mut().push_str(&text);
    }
    all
}

/// What stands between `<tag>` and `</tag>`, each time.
pub fn tagged<'a>(text: &'a str, open: &'a str, close: &'a str) -> impl Iterator<Item = &'a str> {
    let mut rest = split(text, open).map(|(_, rest)| rest);
    std::iter::from_fn(move || {
        let (part, after) = split(rest?, open).map_or((rest?, None), |(part, after)| (part, Some(after)));
        rest = after;
        Some(split(part, close).map_or(part, |(inner, _)| inner).trim())
    })
}

/// `str::split_once`, several times faster on an agent's long report.
pub fn split<'a>(text: &'a str, mark: &str) -> Option<(&'a str, &'a str)> {
    let at = memchr::memmem::find(text.as_bytes(), mark.as_bytes())?;
    Some((&text[..at], &text[at + mark.len()..]))
}

/// The size of one agent's tool results.
#[derive(Debug, Default)]
pub struct Budget {
    total: u64,
}

impl Budget {
    pub fn is_set(settings: &Settings) -> bool {
        settings.max_result_bytes.or(settings.max_total_result_bytes).is_some()
    }

    /// Counts a result, and gives an event for each limit that it crosses.
    pub fn spend(&mut self, result: Json<'_>, settings: &Settings) -> impl Iterator<Item = Kind> + use<> {
        let bytes = match result.is_object() {
            _ if !Self::is_set(settings) => 0,
            true => result.raw().len(),
            false => texts(result).map(|text| text.text().len()).sum(),
        } as u64;
        let before = self.total;
        self.total += bytes;
        let alone = settings.max_result_bytes.filter(|limit| bytes > *limit).map(|_| (bytes, false));
        let crossed = settings.max_total_result_bytes.filter(|limit| (before..self.total).contains(limit));
        let over = alone.into_iter().chain(crossed.map(|_| (self.total, true)));
        over.map(|(bytes, is_total)| Kind::OverBudget { bytes, is_total })
    }
}
