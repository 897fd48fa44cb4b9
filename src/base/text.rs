//! Makes users' text safe and short enough to show.

use std::borrow::Cow;
use std::fmt::Display;

/// Text that cannot move the cursor, change colours, reorder itself or start a new line.
pub fn escape_controls(text: &str) -> Cow<'_, str> {
    // GitHub Actions takes `##[` for a command, anywhere in a line of its log.
    if !text.chars().any(is_control) && !text.contains("##[") {
        return Cow::Borrowed(text);
    }
    let visible = |c: char| match c {
        '\t' => ' ',
        '\0'..='\x1f' => char::from_u32(0x2400 + c as u32).unwrap_or('\u{fffd}'),
        c if is_control(c) => '\u{fffd}',
        c => c,
    };
    Cow::Owned(text.chars().map(visible).collect::<String>().replace("##[", "## ["))
}

/// JSON text with the controls that JSON allows, and a terminal obeys, as `\u` escapes. Its value stays the same.
pub fn escape_json_controls(json: &str) -> Cow<'_, str> {
    let is_raw = |c: char| c > '~' && is_control(c);
    if json.is_ascii() || !json.chars().any(is_raw) {
        return Cow::Borrowed(json);
    }
    Cow::Owned(
        json.chars()
            .map(|c| if is_raw(c) { format!("\\u{:04x}", c as u32) } else { c.to_string() })
            .collect(),
    )
}

pub fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// At most `limit` characters, with an ellipsis where the rest was.
pub fn shorten(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit) {
        Some((end, _)) => Cow::Owned(format!("{}…", text[..end].trim_end())),
        None => Cow::Borrowed(text),
    }
}

/// The first line that has words, kept short.
pub fn first_line(text: &str) -> String {
    shorten(text.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or(""), 120).into_owned()
}

/// A name as it stands in a message.
pub fn display_name(text: &str) -> String {
    escape_controls(&shorten(text, 100)).into_owned()
}

/// The line end that the text's first line has.
pub fn line_end(text: &[u8]) -> &'static str {
    match memchr::memchr(b'\n', text) {
        Some(end) if text[..end].ends_with(b"\r") => "\r\n",
        _ => "\n",
    }
}

/// A message on one line, with control characters made visible.
pub fn printable(message: impl Display) -> String {
    escape_controls(&message.to_string()).into_owned()
}

/// `text` and the spaces that bring it to `width` columns.
pub fn padded(text: &str, width: usize) -> String {
    console::pad_str(text, width, console::Alignment::Left, None).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_become_visible() {
        assert_eq!(escape_controls("a\x1b[31m\nb\u{202e}\u{9b}"), "a␛[31m␊b\u{fffd}\u{fffd}");
    }
}
