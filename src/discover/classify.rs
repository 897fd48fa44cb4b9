//! What the name of a file or folder says of it.

use std::ffi::OsStr;
use std::path::Path;

use crate::base::paths;
use crate::hosts::{HOSTS, Host};
use crate::store;
use crate::transcript::Provenance;

const TRANSCRIPT_FOLDERS: &[&str] = &["transcripts", "transcript", "sessions", "conversations", ".specstory"];
/// A folder that holds one of these is a cache or a virtual environment.
pub const GENERATED_MARKS: &[&str] = &["CACHEDIR.TAG", "pyvenv.cfg", "conda-meta"];
/// What these hold is written for models, readers or tests, and quotes the protocol without running it.
const PAGE_FOLDERS: &[&str] = &[
    "skills",
    "references",
    "prompts",
    "commands",
    "templates",
    "blog",
    "posts",
    "_posts",
    "test",
    "tests",
    "testdata",
    "fixtures",
    "vendor",
    "third_party",
];
const PAGE_NAMES: &[&str] = &[
    "changelog",
    "license",
    "contributing",
    "skill.md",
    "agents.md",
    "cmakelists",
    "requirements",
    "package",
    "tsconfig",
    "eval",
];
pub const DATA: &str = "data";
pub const PUA: &str = "pua";

/// What the folders above a file say of it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Surroundings {
    in_transcripts: bool,
    in_logs: bool,
    in_pages: bool,
}

impl Surroundings {
    /// Those of `folder`, counting no folder above `top`.
    pub fn new(folder: &Path, top: &Path) -> Self {
        let counted = folder.ancestors().take_while(|above| above.starts_with(top));
        counted.filter_map(Path::file_name).fold(Self::default(), Self::enter)
    }

    pub fn enter(self, folder: &OsStr) -> Self {
        Self {
            in_transcripts: self.in_transcripts || is_transcript_folder(folder),
            in_logs: self.in_logs || folder.eq_ignore_ascii_case("logs"),
            in_pages: self.in_pages || PAGE_FOLDERS.iter().any(|known| folder.eq_ignore_ascii_case(known)),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    /// It makes its folder a data directory.
    Data,
    /// A backup, a lock or a host's sidecar file, which not even `include` makes a transcript.
    Sidecar,
    Transcript(Provenance),
    /// Text that is read if it is included, or turns out to hold a chat.
    Text,
    /// JSON of which the same holds.
    Json,
    Other,
}

/// Allocates nothing, since it runs on every file of a project.
pub fn kind(name: &OsStr, around: Surroundings) -> FileKind {
    if store::is_data_file(name) {
        return FileKind::Data;
    }
    let bytes = name.as_encoded_bytes();
    // `._a.md` is the resource fork that macOS leaves beside `a.md` on other file systems.
    let mut suffixes = HOSTS.iter().filter_map(|host| host.info().sidecar_suffix);
    if store::is_data_sidecar(name)
        || bytes.starts_with(b"._")
        || suffixes.any(|suffix| bytes.ends_with(suffix.as_bytes()))
    {
        return FileKind::Sidecar;
    }
    if HOSTS.iter().any(|host| host.has_file_name(name)) {
        return FileKind::Transcript(Provenance::Expected);
    }
    let name = unpacked(bytes);
    let is_expected = || around.in_transcripts || has_transcript_name(name);
    let is_text = ends_with_any(name, &[".md", ".txt", ".log"]);
    if ends_with_any(name, &[".jsonl", ".ndjson"]) {
        FileKind::Transcript(if is_expected() { Provenance::Expected } else { Provenance::Speculative })
    } else if ends_with_any(name, &[".out", ".markdown", ".text"]) && !starts_with(name, "readme") {
        FileKind::Text
    } else if !(is_text || ends_with_any(name, &[".json"])) || starts_with(name, "readme") {
        FileKind::Other
    } else if is_expected() || (is_text && around.in_logs) {
        FileKind::Transcript(Provenance::Expected)
    } else if is_text {
        FileKind::Text
    } else {
        FileKind::Json
    }
}

/// Whether a text file with no transcript's name is worth opening.
pub fn may_hold_a_chat(name: &OsStr, around: Surroundings) -> bool {
    !around.in_pages && !PAGE_NAMES.iter().any(|start| starts_with(name.as_encoded_bytes(), start))
}

pub fn is_transcript_folder(name: &OsStr) -> bool {
    TRANSCRIPT_FOLDERS.iter().any(|known| name.eq_ignore_ascii_case(known))
}

/// A folder that holds other people's files, copies of the project, or tools' output.
pub fn is_skipped_folder(folder: &Path) -> bool {
    let is_hosts_own = |host: &&dyn Host| {
        host.info().agent_worktrees.is_some_and(|worktrees| folder.ends_with(worktrees))
            || host.skips_folder(folder)
    };
    matches!(paths::name_of(folder).to_str(), Some(".git" | "node_modules")) || HOSTS.iter().any(is_hosts_own)
}

fn has_transcript_name(name: &[u8]) -> bool {
    const WORD: &[u8] = b"transcript";
    ["session", "chat", "conversation"].iter().any(|start| starts_with(name, start))
        || name.windows(WORD.len()).any(|part| part.eq_ignore_ascii_case(WORD))
}

fn unpacked(name: &[u8]) -> &[u8] {
    let packing = [".gz", ".zst"].into_iter().find(|packing| ends_with_any(name, &[packing]));
    &name[..name.len() - packing.map_or(0, str::len)]
}

fn starts_with(name: &[u8], start: &str) -> bool {
    name.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start.as_bytes()))
}

fn ends_with_any(name: &[u8], endings: &[&str]) -> bool {
    let tail = |ending: &str| &name[name.len().saturating_sub(ending.len())..];
    endings.iter().any(|ending| tail(ending).eq_ignore_ascii_case(ending.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_judged_by_its_name_and_folders() {
        let expected = FileKind::Transcript(Provenance::Expected);
        for (path, judged) in [
            ("transcripts/june/a.MD", expected),
            ("Sessions/a.json.gz", expected),
            ("notes/my-Transcript.txt", expected),
            ("chat-1.jsonl.zst", expected),
            ("logs/a.log", expected),
            ("logs/a.json", FileKind::Json),
            ("train.ndjson", FileKind::Transcript(Provenance::Speculative)),
            ("notes/a.md", FileKind::Text),
            ("transcripts/README.zh.md", FileKind::Other),
            ("transcripts/a.png", FileKind::Other),
            ("transcripts/._a.md", FileKind::Sidecar),
            ("sessions/agent-a1.meta.json", FileKind::Sidecar),
            ("sessions/teardown.jsonl", FileKind::Data),
            ("sessions/teardown.jsonl.rejected", FileKind::Sidecar),
            ("agent-p8.state", FileKind::Data),
        ] {
            let path = Path::new(path);
            let around = Surroundings::new(paths::folder_of(path), Path::new(""));
            assert_eq!(kind(paths::name_of(path), around), judged, "{path:?}");
        }
    }
}
