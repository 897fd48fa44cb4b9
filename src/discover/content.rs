//! What a file holds, where its name does not say: a saved chat, or another program's registry.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::base::paths;
use crate::input::{self, Source};
use crate::json::Index;
use crate::protocol::{Protocol, name};
use crate::store;
use crate::transcript::{generic, plain_text};

/// How much of a file is searched for a level such as `P8`. Most files have none, and are read no further.
const FIRST_READ: usize = 8 << 10;
/// How much of a file is read to decide what it holds.
const MAX_READ: u64 = 256 << 10;

/// Whether a text file is a saved session of the protocol. One that cannot be read is none.
pub fn is_saved_chat(path: &Path, protocol: &Protocol) -> bool {
    let has_level =
        |head: &[u8]| matches!(head, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) || mentions_a_level(head);
    head_passes(path, has_level) && start_of(path).is_some_and(|text| plain_text::is_session(&text, protocol))
}

/// Whether a JSON file is worth reading as a chat, which its reader may still find to have no marker.
pub fn may_be_chat_json(path: &Path) -> bool {
    head_passes(path, |head| mentions_a_level(head) && generic::names_a_speaker(head))
}

fn head_passes(path: &Path, test: impl Fn(&[u8]) -> bool) -> bool {
    let mut head = [0; FIRST_READ];
    File::open(path).and_then(|mut file| file.read(&mut head)).is_ok_and(|length| test(&head[..length]))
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
    opened.rest.take(MAX_READ).read_to_end(&mut bytes).ok()?;
    let (mut decoder, lines) = (input::LineDecoder::default(), bytes.split_inclusive(|byte| *byte == b'\n'));
    Some(lines.map(|line| decoder.decode(line).text.into_owned()).collect())
}

/// False for another program's file of the same name: a state file that is large or binary, or a registry that has
/// keys of its own and nothing like our records.
pub fn is_our_data(path: &Path) -> bool {
    if store::agent_of(&paths::file_name(path)).is_some() {
        return !path.symlink_metadata().is_ok_and(|metadata| store::is_foreign_state_file(path, &metadata));
    }
    if !paths::is_named(paths::name_of(path), store::REGISTRY)
        || !path.metadata().is_ok_and(|it| it.is_file() && it.len() < MAX_READ)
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
