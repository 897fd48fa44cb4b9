//! Standard output and standard error, neither of which panics when its reader has gone.

use std::io::{self, BufWriter, Write};

use crate::error::{Error, Result};
use crate::words;

/// Lets `write` fill standard output through a buffer. A closed pipe ends it quietly.
pub fn stream(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(64 << 10, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Prints `text` as it is, and a line end.
pub fn print(text: &str) -> Result<()> {
    stream(|out| writeln!(out, "{text}"))
}

/// Says something on standard error, each line made inert.
pub fn tell(text: &str) {
    let lines: String = text.lines().map(|line| format!("{}\n", words::inert(line))).collect();
    io::stderr().write_all(lines.as_bytes()).ok();
}

/// Shows an error on one line, so that a name in it cannot pass for a line of ours.
pub fn complain(error: &Error) {
    tell(&format!("error: {}", words::inert(&error.to_string())));
}
