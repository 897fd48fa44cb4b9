//! `--diff`: what the fixes would change.

use super::terminal::Terminal;
use crate::base::text::escape_controls;
use crate::model::Severity;

/// The diff in colour, with control characters made visible, except the tabs and line ends that `patch` needs.
pub fn show(diff: &str, terminal: Terminal) -> String {
    let show_line = |whole: &str| {
        let text = whole.strip_suffix("\r\n").or(whole.strip_suffix('\n')).unwrap_or(whole);
        let clean = text.split('\t').map(escape_controls).collect::<Vec<_>>().join("\t");
        let painted = match text.as_bytes() {
            [b'+', b'+', b'+', ..] | [b'-', b'-', b'-', ..] => terminal.bold(clean),
            [b'+', ..] => terminal.good(clean),
            [b'-', ..] => terminal.alarm(Severity::Error, clean),
            [b'@', ..] => terminal.accent(clean),
            _ => clean,
        };
        painted + &whole[text.len()..]
    };
    diff.split_inclusive('\n').map(show_line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn layout_is_kept_and_escapes_are_not() {
        assert_eq!(show("-\ta\x1b[2J\r\n+b\rc\n", Terminal::PLAIN), "-\ta␛[2J\r\n+b␍c\n");
    }
}
