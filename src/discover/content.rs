//! What a file holds, where its name does not say: a saved chat, or another program's registry.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::base::paths;
use crate::input::{self, Source};
use crate::json::Index;
use crate::protocol::{Protocol, name};
use crate::store;
use crate::transcript::plain_text;

/// Nearly every text file is ruled out by one read of this much.
const GLANCE: usize = 8 << 10;
/// One that is not is judged by this much.
const JUDGED: u64 = 256 << 10;

/// Whether a text file is a saved session of the protocol. One that cannot be read is none.
pub fn is_saved_chat(path: &Path, protocol: &Protocol) -> bool {
    let mut head = [0; GLANCE];
    let Ok(length) = File::open(path).and_then(|mut file| file.read(&mut head)) else { return false };
    let is_utf16 = matches!(head, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    (is_utf16 || mentions_a_level(&head[..length]))
        && start_of(path).is_some_and(|text| plain_text::is_session(&text, protocol))
}

/// A word from `P7` to `P9`, in any encoding that keeps ASCII as it is. No session has a P10 alone.
fn mentions_a_level(bytes: &[u8]) -> bool {
    let is_edge =
        |at: Option<usize>| at.and_then(|at| bytes.get(at)).is_none_or(|it| !it.is_ascii_alphanumeric());
    memchr::memchr3_iter(b'7', b'8', b'9', bytes).any(|at| {
        matches!(bytes[..at], [.., b'p' | b'P']) && is_edge(at.checked_sub(2)) && is_edge(Some(at + 1))
    })
}

fn start_of(path: &Path) -> Option<String> {
    let opened = Source::disk(path).open().ok()?;
    let mut bytes = opened.head;
    opened.rest.take(JUDGED).read_to_end(&mut bytes).ok()?;
    let (mut decoder, lines) = (input::LineDecoder::default(), bytes.split_inclusive(|byte| *byte == b'\n'));
    Some(lines.map(|line| decoder.decode(line).text.into_owned()).collect())
}

/// Whether a file of a data directory's is ours. Other programs have an `active-agents.json` too: a JSON object with
/// keys of its own, in which nothing looks like one of our records.
pub fn is_our_data(path: &Path) -> bool {
    if !paths::is_named(paths::name_of(path), store::REGISTRY)
        || !path.metadata().is_ok_and(|it| it.is_file() && it.len() < JUDGED)
    {
        return true;
    }
    let Some(text) = start_of(path) else { return true };
    let mut index = Index::default();
    let root = index.read(&text);
    let has_own_keys = root.fields().any(|(key, _)| !matches!(&*key.text(), "agents" | "_schema"));
    let agents = root.get("agents");
    let is_emptied = agents.is_array() && agents.items().next().is_none();
    let has_records =
        store::TIME_KEYS.iter().chain(&["agent_id"]).any(|key| text.contains(&format!("\"{key}\"")))
            || name::words(&text).any(|word| name::is_labelled(&text[word]));
    !has_own_keys || is_emptied || has_records
}
