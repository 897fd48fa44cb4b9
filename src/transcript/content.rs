//! The content of a message or tool result, which is a string or a list of blocks.

use std::borrow::Cow;

use crate::json::Json;

/// The text blocks, still as JSON. Thinking, images and tool calls are left out.
pub fn texts(content: Json<'_>) -> impl Iterator<Item = Json<'_>> {
    let alone = (content.is_string() || content.is_object()).then_some(content);
    alone.into_iter().chain(content.items()).filter_map(|block| {
        if block.is_string() {
            return Some(block);
        }
        let [kind, text, thought] = block.get_many(["type", "text", "thought"]);
        let is_text =
            matches!(&*kind.text(), "" | "text" | "input_text" | "output_text") && !thought.is_true();
        (is_text && text.is_string()).then_some(text)
    })
}

/// The text blocks, decoded and joined by newlines.
pub fn joined(content: Json<'_>) -> Cow<'_, str> {
    let mut texts = texts(content).map(Json::text);
    let mut all = texts.next().unwrap_or_default();
    for text in texts {
        all.to_mut().push('\n');
        all.to_mut().push_str(&text);
    }
    all
}

/// The text between each `open` and the `close` that follows it.
pub fn tagged<'a>(text: &'a str, open: &'a str, close: &'a str) -> impl Iterator<Item = &'a str> {
    let mut rest = split(text, open).map(|(_, rest)| rest);
    std::iter::from_fn(move || {
        let (part, after) = split(rest?, open).map_or((rest?, None), |(part, after)| (part, Some(after)));
        rest = after;
        Some(split(part, close).map_or(part, |(inner, _)| inner).trim())
    })
}

/// `str::split_once`, several times faster on an agent's long report, since it builds no searcher.
pub fn split<'a>(text: &'a str, mark: &str) -> Option<(&'a str, &'a str)> {
    let mut starts = memchr::memchr_iter(*mark.as_bytes().first()?, text.as_bytes());
    let at = starts.find(|at| text.as_bytes()[*at..].starts_with(mark.as_bytes()))?;
    Some((&text[..at], &text[at + mark.len()..]))
}
