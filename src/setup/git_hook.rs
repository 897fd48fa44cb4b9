//! The hooks that git runs before a commit and before a merge commit. A shell script that is already there gains a marked block. Any other hook is moved
//! aside and called.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use memchr::memmem;

use super::done::Done;
use super::{file, program};
use crate::base::paths;
use crate::base::time::Clock;
use crate::config::{self, Flags};
use crate::discover;
use crate::messages::{AnyMessage, Error, GitFault, Result, SetupFault, SetupMessage};
use crate::model::Settings;
use crate::sys::git;
use crate::transcript::Provenance;

const SCRIPT: &str = include_str!("../../hooks/pre-commit");
const SHEBANG: &str = "#!/bin/sh\n";
const START: &str = "# >>> teardown";
const END: &str = "# <<< teardown\n";
const SESSIONS_FLAG: &str = " --sessions";
const FALLBACK: &str = "installed_at=";
const PRE_COMMIT: &str = "pre-commit";
const PRE_MERGE: &str = "pre-merge-commit";
const CALL_EARLIER: &str = r#"earlier="$(dirname "$0")/pre-commit.before-teardown"
if [ -x "$earlier" ]; then exec "$earlier" "$@"; fi
"#;

pub struct GitHook {
    pub path: PathBuf,
    bytes: Option<Vec<u8>>,
}

impl GitHook {
    /// Git says where it is, so `core.hooksPath` and linked worktrees are honoured.
    pub fn find() -> Result<Self> {
        Self::named(PRE_COMMIT)
    }

    fn named(name: &str) -> Result<Self> {
        let folder = git::locate(paths::working_dir(), &["--git-path", "hooks"])
            .map_err(|cause| GitFault::HookNeedsRepository { cause: cause.into() })?;
        if folder.exists() && !folder.is_dir() {
            return Err(Error::at(&folder, SetupFault::HooksPathNotFolder));
        }
        let path = folder.join(name);
        Ok(Self { bytes: file::read(&path)?, path })
    }

    pub fn is_installed(&self) -> bool {
        self.bytes.as_deref().is_some_and(|bytes| memmem::find(bytes, START.as_bytes()).is_some())
    }

    pub fn reads_sessions(&self) -> bool {
        self.bytes.as_deref().is_some_and(|bytes| memmem::find(bytes, SESSIONS_FLAG.as_bytes()).is_some())
    }

    /// Why it would not run the check.
    pub fn fault(&self) -> Option<AnyMessage> {
        if !file::is_executable(&self.path) {
            return Some(SetupFault::HookNotExecutable.into());
        }
        let text = String::from_utf8_lossy(self.bytes.as_deref()?);
        let fallback = text.lines().find_map(|line| program::path_in(line.trim().strip_prefix(FALLBACK)?));
        let fallback = fallback.filter(|path| path.is_absolute() && program::on_path().is_none());
        program::fault(fallback.as_deref().unwrap_or(Path::new(program::NAME)))
    }

    fn block_span(&self) -> Result<Option<Range<usize>>> {
        let bytes = self.bytes.as_deref().unwrap_or_default();
        let Some(start) = memmem::find(bytes, START.as_bytes()) else { return Ok(None) };
        let last_line = memmem::find(&bytes[start..], END.trim_end().as_bytes()).ok_or_else(|| {
            Error::at(&self.path, SetupFault::UnclosedBlock { start: START, end: END.trim_end() })
        })?;
        Ok(Some(start..after_line(bytes, start + last_line)))
    }

    /// A hook in a folder that is tracked or shared must not name a path of this machine.
    fn block(&self) -> Result<String> {
        let block = SCRIPT.replace('\r', "").replacen(SHEBANG, "", 1);
        if !self.is_private() {
            return Ok(block);
        }
        Ok(block.replace(&format!("{FALLBACK}''"), &format!("{FALLBACK}{}", program::full_word()?)))
    }

    fn is_private(&self) -> bool {
        let is_in_linked_script = self.path.is_symlink() && self.is_installed();
        !is_in_linked_script && self.path.ancestors().any(|folder| folder.ends_with(".git"))
    }

    fn earlier(&self) -> PathBuf {
        self.path.with_added_extension("before-teardown")
    }

    fn call_earlier(&self) -> String {
        CALL_EARLIER.replace(PRE_COMMIT, &paths::file_name(&self.path))
    }

    /// Whether the hook is that of the `pre-commit` tool, and its configuration runs this program already.
    fn is_run_by_manager(&self) -> bool {
        let config =
            fs::read_to_string(discover::project_of(paths::working_dir()).join(".pre-commit-config.yaml"));
        let is_theirs =
            self.bytes.as_deref().is_some_and(|bytes| memmem::find(bytes, b"pre-commit.com").is_some());
        is_theirs
            && config.is_ok_and(|config| config.lines().any(|line| line.trim_end().ends_with("id: teardown")))
    }
}

pub fn install() -> Result<Done> {
    let hook = GitHook::find()?;
    if paths::folder_of(&hook.path).ends_with(".husky/_") {
        return Err(Error::at(&hook.path, SetupFault::GeneratedByHusky));
    }
    if hook.is_run_by_manager() && !hook.is_installed() {
        return Ok(Done {
            file: hook.path,
            is_changed: false,
            notes: vec![SetupMessage::RunByPreCommit.into()],
        });
    }
    let settings = config::load(&Flags::default(), paths::working_dir())
        .unwrap_or_else(|_| Settings::new(Clock::new(None)));
    let reads_sessions = settings.sessions != Some(false);
    let needs_path = (!hook.is_private()).then(|| SetupMessage::NeedsPath.into());
    let mut done = add_block(hook, reads_sessions)?;
    let of_merges = add_block(GitHook::named(PRE_MERGE)?, reads_sessions)?;
    done.is_changed |= of_merges.is_changed;
    done.notes.extend(
        of_merges.notes.into_iter().chain(needs_path).chain(why_nothing_to_check(&settings, reads_sessions)),
    );
    Ok(done)
}

/// Says so where the hook would pass every commit for lack of anything to check.
pub fn why_nothing_to_check(settings: &Settings, reads_sessions: bool) -> Option<AnyMessage> {
    let has_files = discover::named_paths(&[], settings).is_ok_and(|found| {
        !found.data_dirs.is_empty()
            || found.candidates.iter().any(|file| file.provenance == Provenance::Expected)
    });
    let has_sessions =
        || discover::history(false, None, settings).is_ok_and(|(found, _)| !found.candidates.is_empty());
    match reads_sessions {
        _ if has_files => None,
        true => (!has_sessions()).then(|| SetupMessage::SeesNothingYet.into()),
        false => Some(SetupMessage::SeesNoSessions.into()),
    }
}

fn add_block(hook: GitHook, reads_sessions: bool) -> Result<Done> {
    let (block, mut notes) = (hook.block()?, Vec::new());
    let block = if reads_sessions { block } else { block.replace(SESSIONS_FLAG, "") };
    let is_live = file::is_executable(&hook.path);
    let old = hook.bytes.as_deref().unwrap_or_default();
    // The block goes first, since a script may end in `exec` or `exit`.
    let after_shebang =
        || (is_live && !hook.path.is_symlink() && is_shell_script(old)).then(|| after_line(old, 0));
    let new = match hook.block_span()?.or_else(|| after_shebang().map(|at| at..at)) {
        Some(span) => [&old[..span.start], block.as_bytes(), &old[span.end..]].concat(),
        None if hook.path.symlink_metadata().is_err() => [SHEBANG, &block].concat().into(),
        None if hook.earlier().symlink_metadata().is_ok() => {
            return Err(Error::at(&hook.earlier(), SetupFault::EarlierHookExists));
        }
        None => {
            file::rename(&hook.path, &hook.earlier())?;
            let file = hook.earlier().into();
            let note = if is_live {
                SetupMessage::EarlierHookRuns { file }
            } else {
                SetupMessage::EarlierHookOff { file }
            };
            notes.push(note.into());
            [SHEBANG, &block, &hook.call_earlier()].concat().into()
        }
    };
    let is_changed = new != old || !is_live;
    if is_changed {
        file::write(&hook.path, &new)?;
        file::make_executable(&hook.path)?;
    }

    Ok(Done { file: hook.path, is_changed, notes })
}

pub fn uninstall() -> Result<Done> {
    remove_block(GitHook::named(PRE_MERGE)?)?;
    remove_block(GitHook::find()?)
}

fn remove_block(hook: GitHook) -> Result<Done> {
    let (span, old) = (hook.block_span()?, hook.bytes.as_deref().unwrap_or_default());
    if let Some(span) = span.clone() {
        let rest = [&old[..span.start], &old[span.end..]].concat();
        let only_calls_earlier = rest == [SHEBANG, &hook.call_earlier()].concat().as_bytes();
        if only_calls_earlier && hook.earlier().symlink_metadata().is_ok() {
            file::rename(&hook.earlier(), &hook.path)?;
        } else if only_calls_earlier || rest == SHEBANG.as_bytes() {
            file::remove(&hook.path)?;
        } else {
            file::write(&hook.path, &rest)?;
        }
    }
    Ok(Done { file: hook.path, is_changed: span.is_some(), notes: Vec::new() })
}

/// Past the end of the line that holds `offset`.
fn after_line(bytes: &[u8], offset: usize) -> usize {
    memchr::memchr(b'\n', &bytes[offset..]).map_or(bytes.len(), |end| offset + end + 1)
}

fn is_shell_script(bytes: &[u8]) -> bool {
    let first = String::from_utf8_lossy(&bytes[..after_line(bytes, 0)]);
    let is_shell =
        |word: &str| matches!(word.rsplit('/').next(), Some("sh" | "bash" | "dash" | "ksh" | "zsh"));
    first.ends_with('\n')
        && first.strip_prefix("#!").is_some_and(|line| line.split_whitespace().any(is_shell))
}
