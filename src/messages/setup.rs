//! What `install`, `uninstall` and `doctor` say.

use super::define::{AnyMessage, messages};
use super::store::Unwritable;
use super::values::{Count, Elapsed, List, Name, Optional, ShownPath};

messages! {
    pub enum Installable {
        GitHook => "the pre-commit check",
        HostHooks { host: &'static str } => "the {host} hooks",
    }

    pub enum SetupMessage {
        Installed { what: Installable, file: ShownPath } => "Installed {what} in {file}",
        AlreadyInstalled { what: Installable, file: ShownPath } => "Already installed: {what} in {file}",
        Removed { what: Installable, file: ShownPath } => "Removed {what} from {file}",
        NothingToRemove { what: Installable, file: ShownPath } => "Nothing to remove: did not find {what} in {file}",
        NamedByPath { word: String } =>
            "`teardown` is not on PATH, so the hooks name {word}. \
             Before you share this file, put the program on PATH and install again.",
        LooseJson { host: &'static str } => "The file has comments or trailing commas, which {host} may refuse.",
        NextSession { host: &'static str } => "They take effect in the next {host} session.",
        OnlyFromRoot { host: &'static str, root: ShownPath, target: &'static str } =>
            "{host} runs a project's hooks only if it is started in {root}, and not in this folder. \
             `teardown install {target} --user` covers every folder.",
        TrustFolder { host: &'static str } => "{host} runs a project's hooks only once you trust its folder.",
        StillInstalled { file: ShownPath, target: String } =>
            "{file} still has them: `teardown uninstall {target}` removes those.",
        EarlierHookRuns { file: ShownPath } => "The hook that was there is now {file}, and runs after the check.",
        EarlierHookOff { file: ShownPath } => "The hook that was there is now {file}, and is still not executable.",
        NeedsPath => "Every repository that uses this hook needs `teardown` on PATH.",
    }

    pub enum SetupFault {
        HooksPathNotFolder => "git looks for hooks there (core.hooksPath), and it is not a folder",
        UnclosedBlock { start: &'static str, end: &'static str } =>
            "`{start}` has no `{end}` after it; mend or remove it",
        EarlierHookExists => "the present hook would be moved here; move this one away first",
        /// In the JSON library's words.
        InvalidJson { cause: String } => "it is not valid JSON: {cause}",
        NotObject => "it is not a JSON object, so it was left as it is",
        HooksNotObject => "`hooks` is not an object, so it was left as it is",
        EventNotList { event: String } => "`hooks.{event}` is not a list, so it was left as it is",
        HooksDisabled { file: ShownPath, key: &'static str } => "{file} switches hooks off with `{key}`",
        CanFail => "its commands fail where `teardown` is missing",
        Unguarded { tools: List<Name> } => "its matcher leaves out {tools}, which `dispatch-tools` names",
        HookNotExecutable => "it is not executable, so git skips it",
        NotOnPath => "`teardown` is not on PATH",
        ProgramMissing { path: ShownPath } => "{path} is missing, or is not executable",
        OtherProgram { path: ShownPath } => "{path} does not answer `--version` as this program does",
    }

    /// The first column of `doctor`.
    #[derive(Copy, PartialEq, Eq)]
    pub enum Health {
        Good => "ok",
        /// Not set up, which may be as the user wants it.
        Absent => "-",
        /// It may not work until the user does something.
        Doubtful => "warn",
        Broken => "FAIL",
    }

    /// The second column of `doctor`.
    #[derive(Copy)]
    pub enum Topic {
        Program => "program",
        Configuration => "configuration",
        DataDirectory => "data directory",
        Transcripts => "transcripts",
        Sessions => "sessions",
        GitHook => "git hook",
        Host { title: &'static str } => "{title}",
    }

    pub enum DoctorMessage {
        ProgramNotOnPath { version: &'static str } => "{version} is not on PATH, where hooks look for it",
        OtherCopyOnPath { version: &'static str, path: ShownPath } =>
            "this is {version}, and PATH leads to another copy, {path}",
        ProgramAt { version: &'static str, path: ShownPath } => "{version} at {path}",
        Configured { path: ShownPath, limits: AnyMessage } => "{path}: {limits}",
        NotConfigured { limits: AnyMessage } => "no teardown.toml: {limits}",
        Limits { ttl: Elapsed, ceiling: String } => "ttl {ttl}, ceiling {ceiling}",
        LimitsAndWarnMode { ttl: Elapsed, ceiling: String } => "ttl {ttl}, ceiling {ceiling}, hooks only warn",
        NoDataDir { dir: ShownPath, hooks: Optional<AnyMessage> } => "none yet; `register` would make {dir}{hooks}",
        DataDir { dir: ShownPath, agents: Count, hooks: Optional<AnyMessage> } =>
            "{dir}: {agents}, and the log is writable{hooks}",
        HooksUseOtherDir { dir: ShownPath } => "; agent hooks would use {dir}",
        LogUnwritable { dir: ShownPath, cause: Unwritable } => "{dir}: the log is not writable: {cause}",
        RegistryUnusable { dir: ShownPath, cause: AnyMessage } =>
            "{dir}: the registry cannot be used: {cause}; `teardown check` shows the fix",
        Transcripts { expected: Count, others: Count, skipped: Count } =>
            "`check` finds {expected} by folder or name, looks into {others}, and passes over {skipped}",
        Sessions { files: Count, folders: List<ShownPath> } => "`audit` finds {files} of this project in {folders}",
        NoSessions => "no host has saved any; `teardown audit` lists where it looks",
        Reinstall { file: ShownPath, fault: AnyMessage, target: String } =>
            "{file}: {fault}; run `teardown install {target}` again",
        Runs { file: ShownPath, command: String } => "{file} runs `{command}`",
        RunsIfTrusted { file: ShownPath, command: String } => "{file} runs `{command}`, if you have trusted the folder",
        ManagerRuns { hook: ShownPath, file: &'static str } => "{hook} is there, and {file} names teardown",
        ManagerNotInstalled { hook: ShownPath, file: &'static str } =>
            "{file} names teardown, and its tool has not installed {hook}",
        NoGitHook => "not installed; `teardown install git` adds it",
        NoHooks { target: &'static str } => "no hooks; `teardown install {target}` adds them",
        SwitchedOff { cause: AnyMessage } => "{cause}, so none of them runs",
        MissingEvents { file: ShownPath, events: List<String>, target: String } =>
            "{file} has no hook for {events}; run `teardown install {target}` again",
        LooseJson { file: ShownPath, host: &'static str } =>
            "{file} has comments or trailing commas, which {host} may refuse",
        Plugin { file: ShownPath } => "{file} enables the plugin",
        BrokenPlugin { file: ShownPath, fault: AnyMessage } => "{file} enables the plugin, and {fault}",
    }
}
