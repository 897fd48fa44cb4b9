//! Quoting for the commands that the program suggests and installs.

use std::borrow::Cow;

use super::text;

/// One word for a POSIX shell.
pub fn quote(text: &str) -> Cow<'_, str> {
    let plain = |c: char| c.is_alphanumeric() || "-_./@:+=".contains(c);
    if !text.is_empty() && text.chars().all(plain) {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(format!("'{}'", text.replace('\'', r"'\''")))
    }
}

/// One word of a command that the user is to type, safe to print. cmd and PowerShell both read double quotes.
pub fn word(raw: &str) -> Cow<'_, str> {
    match quote(raw) {
        plain @ Cow::Borrowed(_) => plain,
        _ if cfg!(windows) && raw.contains(['$', '`', '"', '%']) => {
            format!("'{}'", text::escape_controls(raw).replace('\'', "''")).into()
        }
        _ if cfg!(windows) => format!("\"{}\"", text::escape_controls(raw)).into(),
        quoted if text::escape_controls(raw) == raw => quoted,
        _ => {
            format!("\"$(printf '{}')\"", raw.bytes().map(|byte| format!("\\{byte:03o}")).collect::<String>())
                .into()
        }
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
