//! `Error`, the one error type, and the causes that have no file of their own.

use std::io;
use std::path::Path;

use super::cli::ArgumentFault;
use super::define::{AnyMessage, Message, messages};
use super::values::{Choices, List, Name, ShownPath};

pub type Result<T, E = Error> = std::result::Result<T, E>;

messages! {
    pub enum Error {
        Io { action: Action, path: ShownPath, cause: AnyMessage } => "cannot {action} {path}: {cause}"
            | "无法{action} {path}：{cause}",
        /// Something is wrong with a file or folder as a whole.
        File { path: ShownPath, cause: AnyMessage } => "{path}: {cause}"
            | "{path}：{cause}",
        Line { path: ShownPath, line: usize, cause: AnyMessage } => "{path}:{line}: {cause}"
            | "{path}:{line}：{cause}",
        Flag { flag: &'static str, cause: AnyMessage } => "{flag}: {cause}"
            | "{flag}：{cause}",
        /// An error, and what to do about it.
        Advised { error: AnyMessage, remedy: AnyMessage } => "{error}; {remedy}"
            | "{error}；{remedy}",
        Usage { cause: UsageFault } => "{cause}" | "{cause}",
        Git { cause: GitFault } => "{cause}" | "{cause}",
        Payload { cause: AnyMessage } => "cannot read the hook's payload: {cause}"
            | "无法读取钩子的输入：{cause}",
        HookPanicked => "the hook failed, and the agent goes on" | "钩子出错了，agent 照常继续",
        NoHome { variables: Choices } => "there is no home folder; set {variables}"
            | "找不到主目录；请设置 {variables}",
        NoWorkingDir => "the working directory no longer exists, or cannot be read"
            | "当前目录已不存在，或无法读取",
        NoProgramPath { cause: AnyMessage } => "cannot find this program's path: {cause}"
            | "找不到本程序的路径：{cause}",
        Stdout { cause: AnyMessage } => "cannot write to standard output: {cause}"
            | "无法写入标准输出：{cause}",
    }

    /// What was being done to a file when the system refused.
    #[derive(Copy)]
    pub enum Action {
        AppendTo => "append to" | "追加写入",
        Create => "create" | "创建",
        Delete => "delete" | "删除",
        List => "list" | "列出",
        Lock => "lock" | "锁定",
        Make => "make" | "创建",
        MakeDemoIn => "make the demo in" | "创建示例项目",
        Move => "move" | "移动",
        OpenDataDir => "open the data directory" | "打开数据目录",
        Read => "read" | "读取",
        ReadBaseline => "read the baseline" | "读取基线",
        Remove => "remove" | "删除",
        Replace => "replace" | "替换",
        Run => "run" | "运行",
        #[cfg_attr(not(unix), allow(dead_code))]
        SetPermissions => "set the permissions of" | "设置权限：",
        Touch => "touch" | "更新时间：",
        Write => "write" | "写入",
        WriteBaseline => "write the baseline" | "写入基线",
        WriteReport => "write the report to" | "把报告写入",
    }

    pub enum Remedy {
        OtherPath { path: ShownPath } => "did you mean {path}?" | "你是指 {path} 吗？",
        Sandbox =>
            "in a sandbox, add that folder to the writable ones (`writable_roots`), \
             or make a `data/` in the project, or pass --data-dir"
            | "如果在沙箱里，请把该目录设为可写（`writable_roots`），或在项目里建一个 `data/`，或指定 --data-dir",
        Exclude => "if it holds no transcripts, skip it with --exclude"
            | "如果里面没有会话记录，可以用 --exclude 跳过",
    }

    pub enum UsageFault {
        Argument { fault: ArgumentFault } => "{fault}" | "{fault}",
        CommandAfterFlags { command: String } => "the command comes before its flags: `teardown {command} …`"
            | "命令要写在选项前面：`teardown {command} …`",
        MistypedCommand { word: String, command: String } =>
            "`{word}` is no command, file or folder; did you mean `teardown {command}`?"
            | "`{word}` 既不是命令，也不是文件或目录；你是指 `teardown {command}` 吗？",
        ScriptCommand { command: &'static str } =>
            "teardown replaces only the script's `register`, `status`, `cleanup` and `teardown-all`; \
             keep running `python scripts/harness-engine.py {command}`"
            | "teardown 只替代脚本的 `register`、`status`、`cleanup` 和 `teardown-all`；请继续使用 `python scripts/harness-engine.py {command}`",
        NoInput => "found nothing to check, and --require-input makes that an error"
            | "没有找到可检查的内容，而 --require-input 把这算作错误",
        HookOnTerminal => "a hook reads its host's payload on standard input; `teardown install` sets that up"
            | "钩子从标准输入读取宿主传来的数据；用 `teardown install` 即可配置好",
        GitHookForUser { hosts: List<String> } => "--user is for {hosts}; a git hook belongs to one repository"
            | "--user 只适用于 {hosts}；git 钩子属于单个仓库",
        BadValue { cause: AnyMessage } => "{cause}" | "{cause}",
        NotRegistered { id: Name, word: String } => "{id} is not registered; run `teardown register {word}`"
            | "{id} 没有注册；请运行 `teardown register {word}`",
        FieldsNotObject => "the JSON argument must be an object" | "JSON 参数必须是对象",
        FieldsNotJson { cause: AnyMessage } => "the JSON argument is not valid JSON: {cause}"
            | "JSON 参数不是有效的 JSON：{cause}",
        FieldsOtherId { id: Name } => "the JSON argument has another `agent_id`: {id}"
            | "JSON 参数里的 `agent_id` 不一致：{id}",
        FieldsBadTime { time: Name } => "the JSON argument has a dispatch time that cannot be read: {time}"
            | "JSON 参数里的派发时间无法识别：{time}",
        UnknownWord { word: String } =>
            "`{word}` is no command, file or folder; `teardown --help` lists the commands"
            | "`{word}` 既不是命令，也不是文件或目录；`teardown --help` 会列出全部命令",
    }

    pub enum GitFault {
        CannotRun { cause: AnyMessage } => "cannot run git: {cause}"
            | "无法运行 git：{cause}",
        Failed { said: String } => "git failed: {said}" | "git 出错：{said}",
        StagedNeedsRepository { cause: AnyMessage } => "--staged needs a git repository: {cause}"
            | "--staged 需要 git 仓库：{cause}",
        HookNeedsRepository { cause: AnyMessage } => "a git hook needs a git repository: {cause}"
            | "git 钩子需要 git 仓库：{cause}",
        UnreadableIndex { cause: AnyMessage } => "cannot read git's index: {cause}"
            | "无法读取 git 的暂存区：{cause}",
        MissingObject { path: ShownPath } => "{path} is missing" | "缺少 {path}",
    }

    pub enum BaselineFault {
        Missing { word: String } => "there is no such baseline; `teardown check --write-baseline {word}` makes it"
            | "基线不存在；可以用 `teardown check --write-baseline {word}` 生成",
        Damaged { cause: AnyMessage, word: String } =>
            "not a baseline: {cause}; `teardown check --write-baseline {word}` writes one"
            | "不是基线文件：{cause}；可以用 `teardown check --write-baseline {word}` 生成",
        NotFingerprint { text: Name } => "`{text}` is not a fingerprint" | "`{text}` 不是指纹",
        TooNew { version: u64 } => "this baseline is of version {version}, which needs a newer teardown"
            | "这份基线的版本是 {version}，需要更新的 teardown",
        WouldBeIncomplete => "the baseline was not written, because it would lack what could not be read"
            | "有内容无法读取，基线会不完整，所以没有写入",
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
