//! The shell commands that run the hook, and how one is told from a user's own.

use std::path::PathBuf;

use super::program;
use crate::hosts::{HookCommand, HookHost, HookKind, OR_EMPTY_REPLY, Reply};
use crate::messages::HookMessage;

const ALWAYS_SUCCEED: &str = " ; exit 0";
/// Status 1 is how the report at a session's end gets shown.
const FAIL_ONLY_TO_REPORT: &str = " || [ $? != 1 ]";
const OR_SAY: &str = " || echo '";

pub fn for_event(program: &str, host: HookHost, kind: HookKind) -> HookCommand {
    let bare = format!("{program} hook {}", host.info.id);
    let notice = || host.hooks.encode(Reply::TellUser(HookMessage::ProgramMissing.to_string())).stdout;
    let reports_by_status = host.hooks.encode(Reply::Audit(String::new())).is_failure;
    let [posix, portable] = match kind {
        HookKind::SessionStart => {
            [&*format!("{OR_SAY}{}'", notice().unwrap_or_default()), ALWAYS_SUCCEED].map(String::from)
        }
        HookKind::SessionEnd if reports_by_status => [FAIL_ONLY_TO_REPORT, ""].map(String::from),
        _ => [ALWAYS_SUCCEED; 2].map(String::from),
    };
    // Hosts wait for the last hook as they close.
    let timeout_seconds = if kind == HookKind::SessionEnd { 3 } else { 10 };
    HookCommand {
        kind,
        posix: format!("{bare}{posix}"),
        portable: format!("{bare}{portable}"),
        bare,
        timeout_seconds,
    }
}

/// The command without what keeps it from failing.
pub fn bare(command: &str) -> &str {
    let plain = [ALWAYS_SUCCEED, FAIL_ONLY_TO_REPORT, OR_EMPTY_REPLY]
        .into_iter()
        .find_map(|end| command.strip_suffix(end));
    let is_one_word = |said: &str| said.strip_suffix('\'').is_some_and(|inside| !inside.contains('\''));
    let saying = || command.split_once(OR_SAY).filter(|(_, said)| is_one_word(said)).map(|(bare, _)| bare);
    plain.or_else(saying).unwrap_or(command)
}

/// The program, where the command is as `install` writes it and has no flags of the user's.
pub fn program_in(command: &str) -> Option<PathBuf> {
    let (word, host) = bare(command).rsplit_once(" hook ")?;
    program::path_in(word).filter(|_| !host.contains(' '))
}

/// A command that runs our hook and nothing else. A script of the user's that wraps it is theirs.
pub fn is_ours(command: &str, host: &str) -> bool {
    bare(command).rsplit_once(&format!(" hook {host}")).is_some_and(|(before, after)| {
        let is_one_command = program::path_in(before).is_some() || !before.contains(['&', ';', '|', '\n']);
        let file_name = before.rsplit(['/', '\\', ' ']).next().unwrap_or_default().trim_matches(['"', '\'']);
        let is_this_program = file_name.trim_end_matches(".exe") == program::NAME
            || program::path_in(before).is_some_and(|path| program::is_running_from(&path));
        is_this_program
            && is_one_command
            && (after.is_empty() || (after.starts_with(' ') && !after.contains(['&', ';', '|', '\n'])))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_our_own_commands_are_ours() {
        for (command, expected) in [
            ("teardown hook own", true),
            ("teardown hook own ; exit 0", true),
            ("teardown hook own || echo '{\"a\": \"b; c\"}'", true),
            ("'/opt/R&D tools/teardown' hook own", true),
            ("C:\"/R&D tools/teardown.exe\" hook own ; exit 0", true),
            ("uv run teardown hook own --ttl 5m", true),
            ("teardown hook other", false),
            ("/src/teardown/other hook own", false),
            ("./scripts/teardown-with-logging.sh hook own", false),
            ("teardown hook own && notify", false),
            ("teardown hook own || echo 'a'; notify 'b'", false),
            ("notify; teardown hook own", false),
        ] {
            assert_eq!(is_ours(command, "own"), expected, "{command}");
        }
    }
}
