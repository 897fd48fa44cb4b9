//! Quoting for the commands that the program suggests and installs.

use std::borrow::Cow;

/// One word for a POSIX shell.
pub fn quote(text: &str) -> Cow<'_, str> {
    let plain = |c: char| c.is_alphanumeric() || "-_./@:+=".contains(c);
    if !text.is_empty() && text.chars().all(plain) {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(format!("'{}'", text.replace('\'', r"'\''")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shell_word_cannot_run_anything() {
        assert_eq!(quote("p8-后端"), "p8-后端");
        assert_eq!(quote("a'; rm $(x)"), r"'a'\''; rm $(x)'");
    }
}
