//! Reads a hook's payload from standard input.

use std::io::{self, BufRead, BufReader, Read};

use crate::hosts::{self, HookEvent, HookHost};
use crate::input::{self, MAX_LINE};
use crate::json::{self, Index};
use crate::messages::{AnyMessage, Error, PayloadFault, Result};

/// The event, and the host that sent it. That is `named`, unless the payload is plainly another's.
pub fn read_event(named: HookHost, input: impl Read + Send + 'static) -> Result<(HookHost, HookEvent)> {
    let refusal = |cause: AnyMessage| Error::Payload { cause };
    let input = BufReader::with_capacity(64 << 10, input::honour_bom(input.take(MAX_LINE as u64)));
    let bytes = first_object(input).map_err(|cause| refusal(cause.into()))?;
    let text = input::decode(&bytes).text;
    let mut index = Index::default();
    let payload = index.read(&text);
    let host = hosts::sender(named, payload);
    let event = host.hooks.decode(payload).map(|event| (host, event));
    event.map_err(|fault| refusal(json::syntax_error(&text).map_or_else(|| fault.into(), Into::into)))
}

/// Reads up to the brace that closes the first one, since a host may leave its end of the pipe open.
fn first_object(mut input: impl BufRead) -> io::Result<Vec<u8>> {
    let (mut bytes, mut depth, mut in_string, mut is_escaped) = (Vec::new(), 0_usize, false, false);
    loop {
        let mut chunk = input.fill_buf()?;
        let length = chunk.len();
        if length == 0 {
            return if bytes.is_empty() { Err(io::Error::other(PayloadFault::Empty)) } else { Ok(bytes) };
        }
        if bytes.is_empty() {
            chunk = chunk.trim_ascii_start();
            if chunk.first().is_some_and(|&first| first != b'{') {
                return Err(io::Error::other(PayloadFault::NotObject));
            }
        }
        let end = chunk.iter().position(|&byte| {
            match byte {
                _ if is_escaped => is_escaped = false,
                b'\\' => is_escaped = in_string,
                b'"' => in_string = !in_string,
                b'{' if !in_string => depth += 1,
                b'}' if !in_string => depth -= 1,
                _ => {}
            }
            depth == 0
        });
        bytes.extend_from_slice(end.map_or(chunk, |end| &chunk[..=end]));
        if end.is_some() {
            return Ok(bytes);
        }
        input.consume(length);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_object_is_read_however_the_pipe_cuts_it() {
        let input = r#"  {"a":{"b":"}\"}\\"},"hook_event_name":"Stop","c":"\ud83d"} {"more"#;
        for capacity in 1..input.len() {
            let object = first_object(BufReader::with_capacity(capacity, input.as_bytes())).unwrap();
            assert_eq!(object, input.trim_start().trim_end_matches(r#" {"more"#).as_bytes());
        }
    }
}
