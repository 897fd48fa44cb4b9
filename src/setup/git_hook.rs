//! The pre-commit hook. A shell script that is already there gains a marked block. Any other hook is moved
//! aside and called.

use std::ops::Range;
use std::path::{Path, PathBuf};

use memchr::memmem;

use super::done::Done;
use super::{file, program};
use crate::base::paths;
use crate::messages::{AnyMessage, Error, GitFault, Result, SetupFault, SetupMessage};
use crate::sys::git;

const SCRIPT: &str = include_str!("../../hooks/pre-commit");
const SHEBANG: &str = "#!/bin/sh\n";
const START: &str = "# >>> teardown";
const END: &str = "# <<< teardown\n";
const FALLBACK: &str = "installed_at=";
const EARLIER: &str = "pre-commit.before-teardown";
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
        let folder = git::locate(paths::working_dir(), &["--git-path", "hooks"])
            .map_err(|cause| GitFault::HookNeedsRepository { cause: cause.into() })?;
        if folder.exists() && !folder.is_dir() {
            return Err(Error::at(&folder, SetupFault::HooksPathNotFolder));
        }
        let path = folder.join("pre-commit");
        Ok(Self { bytes: file::read(&path)?, path })
    }

    pub fn is_installed(&self) -> bool {
        self.bytes.as_deref().is_some_and(|bytes| memmem::find(bytes, START.as_bytes()).is_some())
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
        Ok(Some(start..line_end(bytes, start + last_line)))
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
        self.path.with_file_name(EARLIER)
    }
}

pub fn install() -> Result<Done> {
    let hook = GitHook::find()?;
    let (block, mut notes) = (hook.block()?, Vec::new());
    let is_live = file::is_executable(&hook.path);
    let old = hook.bytes.as_deref().unwrap_or_default();
    // The block goes first, since a script may end in `exec` or `exit`.
    let after_shebang =
        || (is_live && !hook.path.is_symlink() && is_shell_script(old)).then(|| line_end(old, 0));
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
            [SHEBANG, &block, CALL_EARLIER].concat().into()
        }
    };
    let is_changed = new != old || !is_live;
    if is_changed {
        file::write(&hook.path, &new)?;
        file::make_executable(&hook.path)?;
    }
    if !hook.is_private() {
        notes.push(SetupMessage::NeedsPath.into());
    }
    Ok(Done { file: hook.path, is_changed, notes })
}

pub fn uninstall() -> Result<Done> {
    let hook = GitHook::find()?;
    let (span, old) = (hook.block_span()?, hook.bytes.as_deref().unwrap_or_default());
    if let Some(span) = span.clone() {
        let rest = [&old[..span.start], &old[span.end..]].concat();
        let only_calls_earlier = rest == [SHEBANG, CALL_EARLIER].concat().as_bytes();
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
fn line_end(bytes: &[u8], offset: usize) -> usize {
    memchr::memchr(b'\n', &bytes[offset..]).map_or(bytes.len(), |end| offset + end + 1)
}

fn is_shell_script(bytes: &[u8]) -> bool {
    let first = String::from_utf8_lossy(&bytes[..line_end(bytes, 0)]);
    let is_shell =
        |word: &str| matches!(word.rsplit('/').next(), Some("sh" | "bash" | "dash" | "ksh" | "zsh"));
    first.ends_with('\n')
        && first.strip_prefix("#!").is_some_and(|line| line.split_whitespace().any(is_shell))
}
