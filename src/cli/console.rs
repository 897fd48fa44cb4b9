//! Standard output and standard error, neither of which panics when its reader has gone.

use std::io::{self, BufWriter, Write};

use crate::base::text;
use crate::messages::{Error, Prefix, Result};

/// Lets `write` fill standard output through a buffer. A closed pipe ends it quietly.
pub fn stream(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(64 << 10, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Error::Stdout { cause: error.into() }),
        _ => Ok(()),
    }
}

/// Prints `text` as it is, and a line end.
pub fn print(text: &str) -> Result<()> {
    stream(|out| writeln!(out, "{text}"))
}

/// Says something on standard error, each line made inert.
pub fn eprint(text: &str) {
    let lines: String = text.lines().map(|line| format!("{}\n", text::escape_controls(line))).collect();
    io::stderr().write_all(lines.as_bytes()).ok();
}

/// Shows an error on one line, so that a name in it cannot pass for a line of ours.
pub fn print_error(error: &Error) {
    eprint(&format!("{}: {}", Prefix::Error, text::escape_controls(&error.to_string())));
}
