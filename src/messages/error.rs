//! `Error`, the one error type, and the causes that have no file of their own.

use std::io;
use std::path::Path;

use super::define::{AnyMessage, Message, messages};
use super::values::{Choices, List, Name, ShownPath};

pub type Result<T, E = Error> = std::result::Result<T, E>;

messages! {
    pub enum Error {
        Io { action: Action, path: ShownPath, cause: AnyMessage } => "cannot {action} {path}: {cause}",
        /// Something is wrong with a file or folder as a whole.
        File { path: ShownPath, cause: AnyMessage } => "{path}: {cause}",
        Line { path: ShownPath, line: usize, cause: AnyMessage } => "{path}:{line}: {cause}",
        Flag { flag: &'static str, cause: AnyMessage } => "{flag}: {cause}",
        /// An error, and what to do about it.
        Advised { error: AnyMessage, remedy: AnyMessage } => "{error}; {remedy}",
        Usage { cause: UsageFault } => "{cause}",
        Git { cause: GitFault } => "{cause}",
        Payload { cause: AnyMessage } => "cannot read the hook's payload: {cause}",
        HookPanicked => "the hook failed, and the agent goes on",
        NoHome { variables: Choices } => "there is no home folder; set {variables}",
        NoWorkingDir => "the working directory no longer exists, or cannot be read",
        NoProgramPath { cause: AnyMessage } => "cannot find this program's path: {cause}",
        Stdout { cause: AnyMessage } => "cannot write to standard output: {cause}",
    }

    /// What was being done to a file when the system refused.
    #[derive(Copy)]
    pub enum Action {
        AppendTo => "append to",
        Create => "create",
        Delete => "delete",
        List => "list",
        Lock => "lock",
        Make => "make",
        MakeDemoIn => "make the demo in",
        Move => "move",
        OpenDataDir => "open the data directory",
        Read => "read",
        ReadBaseline => "read the baseline",
        Remove => "remove",
        Replace => "replace",
        Run => "run",
        SetPermissions => "set the permissions of",
        Touch => "touch",
        Write => "write",
        WriteBaseline => "write the baseline",
        WriteReport => "write the report to",
    }

    pub enum Remedy {
        OtherPath { path: ShownPath } => "did you mean {path}?",
        Sandbox =>
            "in a sandbox, add that folder to the writable ones (`writable_roots`), \
             or make a `data/` in the project, or pass --data-dir",
        Exclude => "if it holds no transcripts, skip it with --exclude",
    }

    pub enum UsageFault {
        CommandAfterFlags { command: String } => "the command comes before its flags: `teardown {command} …`",
        MistypedCommand { word: String, command: String } =>
            "`{word}` is no command, file or folder; did you mean `teardown {command}`?",
        ScriptCommand { command: &'static str } =>
            "teardown replaces only the script's `register`, `status`, `cleanup` and `teardown-all`; \
             keep running `python scripts/harness-engine.py {command}`",
        NoInput => "found nothing to check, and --require-input makes that an error",
        HookOnTerminal => "a hook reads its host's payload on standard input; `teardown install` sets that up",
        GitHookForUser { hosts: List<String> } => "--user is for {hosts}; a git hook belongs to one repository",
        BadValue { cause: AnyMessage } => "{cause}",
        NotRegistered { id: Name, word: String } => "{id} is not registered; run `teardown register {word}`",
        FieldsNotObject => "the JSON argument must be an object",
        FieldsNotJson { cause: AnyMessage } => "the JSON argument is not valid JSON: {cause}",
        FieldsOtherId { id: Name } => "the JSON argument has another `agent_id`: {id}",
        FieldsBadTime { time: Name } => "the JSON argument has a dispatch time that cannot be read: {time}",
    }

    pub enum GitFault {
        CannotRun { cause: AnyMessage } => "cannot run git: {cause}",
        Failed { said: String } => "git failed: {said}",
        StagedNeedsRepository { cause: AnyMessage } => "--staged needs a git repository: {cause}",
        HookNeedsRepository { cause: AnyMessage } => "a git hook needs a git repository: {cause}",
        UnreadableIndex { cause: AnyMessage } => "cannot read git's index: {cause}",
        MissingObject { path: ShownPath } => "{path} is missing",
    }

    pub enum BaselineFault {
        Missing { word: String } => "there is no such baseline; `teardown check --write-baseline {word}` makes it",
        Damaged { cause: AnyMessage, word: String } =>
            "not a baseline: {cause}; `teardown check --write-baseline {word}` writes one",
        NotFingerprint { text: Name } => "`{text}` is not a fingerprint",
        TooNew { version: u64 } => "this baseline is of version {version}, which needs a newer teardown",
        WouldBeIncomplete => "the baseline was not written, because it would lack what could not be read",
    }
}

impl Error {
    pub fn at(path: &Path, cause: impl Into<AnyMessage>) -> Self {
        Self::File { path: path.into(), cause: cause.into() }
    }

    pub fn io(action: Action, path: &Path, cause: io::Error) -> Self {
        Self::Io { action, path: path.into(), cause: cause.into() }
    }

    pub fn with_remedy(self, remedy: impl Message) -> Self {
        Self::Advised { error: self.into(), remedy: remedy.into() }
    }

    /// Puts errors in the order in which they are shown, each once.
    pub fn sort(errors: &mut Vec<Self>) {
        errors.sort_by_cached_key(Self::to_string);
        errors.dedup_by_key(|error| error.to_string());
    }
}

impl From<UsageFault> for Error {
    fn from(cause: UsageFault) -> Self {
        Self::Usage { cause }
    }
}

impl From<GitFault> for Error {
    fn from(cause: GitFault) -> Self {
        Self::Git { cause }
    }
}
