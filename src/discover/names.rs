//! What the name of a file or folder says of it.

use std::ffi::OsStr;
use std::path::Path;

use crate::data::{LOG, REGISTRY};
use crate::input::Standing;
use crate::paths;

const TRANSCRIPT_FOLDERS: &[&str] = &["transcripts", "transcript", "sessions", "conversations", ".specstory"];
/// A folder that holds one of these is a cache or a virtual environment.
pub const GENERATED_MARKS: &[&str] = &["CACHEDIR.TAG", "pyvenv.cfg", "conda-meta"];
pub const SUBAGENTS: &str = "subagents";
pub const META: &str = ".meta.json";
pub const DATA: &str = "data";

/// What the folders above a file say of it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Surroundings {
    in_transcripts: bool,
    in_logs: bool,
}

impl Surroundings {
    /// Those of `folder`, counting no folder above `top`.
    pub fn of(folder: &Path, top: &Path) -> Self {
        let counted = folder.ancestors().take_while(|above| above.starts_with(top));
        counted.filter_map(Path::file_name).fold(Self::default(), Self::enter)
    }

    pub fn enter(self, folder: &OsStr) -> Self {
        Self {
            in_transcripts: self.in_transcripts || is_transcript_folder(folder),
            in_logs: self.in_logs || folder.eq_ignore_ascii_case("logs"),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// It makes its folder a data directory.
    Data,
    /// A backup, a lock or a `.meta.json`, which not even `include` makes a transcript.
    Sidecar,
    Transcript(Standing),
    /// Text that would be read if it were included.
    Text,
    Other,
}

/// Allocates nothing, since it runs on every file of a project.
pub fn kind(name: &OsStr, around: Surroundings) -> Kind {
    if is_data_file(name) {
        return Kind::Data;
    }
    let bytes = name.as_encoded_bytes();
    // `._a.md` is the resource fork that macOS leaves beside `a.md` on other file systems.
    if is_data_sidecar(name) || bytes.ends_with(META.as_bytes()) || bytes.starts_with(b"._") {
        return Kind::Sidecar;
    }
    let name = unpacked(bytes);
    let is_expected = || around.in_transcripts || has_transcript_name(name);
    let is_text = ends_with_any(name, &[".md", ".txt", ".log"]);
    if ends_with_any(name, &[".jsonl", ".ndjson"]) {
        Kind::Transcript(if is_expected() { Standing::Expected } else { Standing::Speculative })
    } else if !(is_text || ends_with_any(name, &[".json"])) || starts_with(name, "readme") {
        Kind::Other
    } else if is_expected() || (is_text && around.in_logs) {
        Kind::Transcript(Standing::Expected)
    } else if is_text {
        Kind::Text
    } else {
        Kind::Other
    }
}

pub fn is_data_file(name: &OsStr) -> bool {
    let bytes = name.as_encoded_bytes();
    name == REGISTRY || name == LOG || (bytes.starts_with(b"agent-") && bytes.ends_with(b".state"))
}

/// A backup of the registry, or what was set aside from the log.
pub fn is_data_sidecar(name: &OsStr) -> bool {
    [REGISTRY, LOG].iter().any(|data| name.as_encoded_bytes().starts_with(data.as_bytes()))
}

/// State, where it lies in a data directory.
pub fn is_loop_file(path: &Path) -> bool {
    let name = name_of(path).as_encoded_bytes();
    name.starts_with(b"loop-") && name.ends_with(b".md")
}

/// A file such as Claude Code and Codex write.
pub fn is_session_file(name: &OsStr) -> bool {
    matches!(kind(name, Surroundings::default()), Kind::Transcript(_))
        && ends_with_any(unpacked(name.as_encoded_bytes()), &[".jsonl"])
}

pub fn is_agent_file(name: &OsStr) -> bool {
    starts_with(name.as_encoded_bytes(), "agent-")
}

pub fn is_rollout(name: &OsStr) -> bool {
    starts_with(name.as_encoded_bytes(), "rollout-")
}

pub fn is_transcript_folder(name: &OsStr) -> bool {
    TRANSCRIPT_FOLDERS.iter().any(|known| name.eq_ignore_ascii_case(known))
}

/// A folder that holds other people's files, copies of the project, or tools' output.
pub fn is_skipped_folder(folder: &Path) -> bool {
    let parent = paths::folder_of(folder);
    match name_of(folder).to_str() {
        Some(".git" | "node_modules") => true,
        Some("worktrees") => name_of(parent) == ".claude",
        Some("tool-results") => {
            paths::is_uuid(name_of(parent))
                || parent.join(SUBAGENTS).is_dir()
                || parent.with_added_extension("jsonl").is_file()
        }
        _ => false,
    }
}

pub fn name_of(path: &Path) -> &OsStr {
    path.file_name().unwrap_or_default()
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
        let expected = Kind::Transcript(Standing::Expected);
        for (path, judged) in [
            ("transcripts/june/a.MD", expected),
            ("Sessions/a.json.gz", expected),
            ("notes/my-Transcript.txt", expected),
            ("chat-1.jsonl.zst", expected),
            ("logs/a.log", expected),
            ("logs/a.json", Kind::Other),
            ("train.ndjson", Kind::Transcript(Standing::Speculative)),
            ("notes/a.md", Kind::Text),
            ("transcripts/README.zh.md", Kind::Other),
            ("transcripts/a.png", Kind::Other),
            ("transcripts/._a.md", Kind::Sidecar),
            ("sessions/agent-a1.meta.json", Kind::Sidecar),
            ("sessions/teardown.jsonl", Kind::Data),
            ("sessions/teardown.jsonl.rejected", Kind::Sidecar),
            ("agent-p8.state", Kind::Data),
        ] {
            let path = Path::new(path);
            let around = Surroundings::of(paths::folder_of(path), Path::new(""));
            assert_eq!(kind(name_of(path), around), judged, "{path:?}");
        }
    }
}
