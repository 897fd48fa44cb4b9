//! What `install`, `uninstall` and `doctor` say.

use super::define::{AnyMessage, messages};
use super::store::Unwritable;
use super::values::{Count, Elapsed, List, Name, Optional, ShownPath};

messages! {
    pub enum Installable {
        GitHook => "the pre-commit check" | "pre-commit 检查",
        HostHooks { host: &'static str } => "the {host} hooks" | "{host} 钩子",
    }

    pub enum SetupMessage {
        Installed { what: Installable, file: ShownPath } => "Installed {what} in {file}"
            | "已安装 {what}：{file}",
        AlreadyInstalled { what: Installable, file: ShownPath } => "Already installed: {what} in {file}"
            | "之前已安装 {what}：{file}",
        Removed { what: Installable, file: ShownPath } => "Removed {what} from {file}"
            | "已从 {file} 移除 {what}",
        NothingToRemove { what: Installable, file: ShownPath } => "Nothing to remove: did not find {what} in {file}"
            | "无需移除：{file} 里没有 {what}",
        NamedByPath { word: String } =>
            "`teardown` is not on PATH, so the hooks name {word}. \
             Before you share this file, put the program on PATH and install again."
            | "`teardown` 不在 PATH 里，所以钩子写的是 {word}。共享这个文件之前，请把程序加入 PATH 并重新安装。",
        LooseJson { host: &'static str } => "The file has comments or trailing commas, which {host} may refuse."
            | "文件里有注释或多余的逗号，{host} 可能会拒绝读取。",
        NextSession { host: &'static str } => "They take effect in the next {host} session."
            | "下一次 {host} 会话开始生效。",
        OnlyFromRoot { host: &'static str, root: ShownPath, target: &'static str } =>
            "{host} runs a project's hooks only if it is started in {root}, and not in this folder. \
             `teardown install {target} --user` covers every folder."
            | "{host} 只有在 {root} 启动时才运行项目的钩子，在当前目录启动则不会。`teardown install {target} --user` 对所有目录都有效。",
        TrustFolder { host: &'static str } => "{host} runs a project's hooks only once you trust its folder."
            | "{host} 要你信任项目目录之后才会运行它的钩子。",
        StillInstalled { file: ShownPath, target: String } =>
            "{file} still has them: `teardown uninstall {target}` removes those."
            | "{file} 里还有：可以用 `teardown uninstall {target}` 移除。",
        EarlierHookRuns { file: ShownPath } => "The hook that was there is now {file}, and runs after the check."
            | "原有的钩子已移到 {file}，会在检查之后运行。",
        EarlierHookOff { file: ShownPath } => "The hook that was there is now {file}, and is still not executable."
            | "原有的钩子已移到 {file}，仍然不可执行。",
        NeedsPath => "Every repository that uses this hook needs `teardown` on PATH."
            | "使用这个钩子的每个仓库都需要 `teardown` 在 PATH 里。",
        RunByPreCommit =>
            "pre-commit runs teardown already, so no second check was added."
            | "pre-commit 已经在运行 teardown，所以没有再加一次检查。",
        SeesNothingYet =>
            "The hook has nothing to check yet: this project has no transcript, data directory or agent session."
            | "钩子暂时没有可检查的内容：本项目没有会话记录、数据目录或 agent 会话。",
        SeesNoSessions =>
            "The hook has nothing to check: it does not read agent sessions. Set `sessions = true` in teardown.toml."
            | "钩子没有可检查的内容：它不读取 agent 会话。请在 teardown.toml 里设置 `sessions = true`。",
        Ignore { registry: String, state: String } =>
            "Live records hold a home path and a pid, and go stale in CI. Add `{registry}` and `{state}` to .gitignore, and untrack them with `git rm --cached`."
            | "运行中的记录含有主目录路径和进程号，到了 CI 里就会过期。请把 `{registry}` 和 `{state}` 加入 .gitignore，并用 `git rm --cached` 取消跟踪。",
        MergeLog { line: String } =>
            "So that two branches do not conflict in the log, add `{line}` to .gitattributes."
            | "为避免两个分支在日志上冲突，请把 `{line}` 加入 .gitattributes。",
    }

    pub enum SetupFault {
        HooksPathNotFolder => "git looks for hooks there (core.hooksPath), and it is not a folder"
            | "git 会在那里找钩子（core.hooksPath），但它不是目录",
        UnclosedBlock { start: &'static str, end: &'static str } =>
            "`{start}` has no `{end}` after it; fix or remove it"
            | "`{start}` 后面没有 `{end}`；请修正或删除",
        EarlierHookExists => "the present hook would be moved here; move this one away first"
            | "现有的钩子需要移到这里；请先把这个文件移走",
        /// In the JSON library's words.
        InvalidJson { cause: String } => "it is not valid JSON: {cause}"
            | "不是有效的 JSON：{cause}",
        NotObject => "it is not a JSON object, so it was left as it is"
            | "不是 JSON 对象，所以没有改动",
        HooksNotObject => "`hooks` is not an object, so it was left as it is"
            | "`hooks` 不是对象，所以没有改动",
        EventNotList { event: String } => "`hooks.{event}` is not a list, so it was left as it is"
            | "`hooks.{event}` 不是列表，所以没有改动",
        HooksDisabled { file: ShownPath, key: &'static str } => "{file} switches hooks off with `{key}`"
            | "{file} 用 `{key}` 关闭了钩子",
        CanFail => "its commands fail where `teardown` is missing"
            | "没有 `teardown` 时，其中的命令会失败",
        Unguarded { tools: List<Name> } => "its matcher leaves out {tools}, which `dispatch-tools` names"
            | "匹配条件漏掉了 `dispatch-tools` 里的 {tools}",
        HookNotExecutable => "it is not executable, so git skips it" | "不可执行，git 会跳过它",
        NotOnPath => "`teardown` is not on PATH" | "`teardown` 不在 PATH 里",
        ProgramMissing { path: ShownPath } => "{path} is missing, or is not executable"
            | "{path} 不存在或不可执行",
        OtherProgram { path: ShownPath } => "{path} does not answer `--version` as this program does"
            | "{path} 对 `--version` 的回答与本程序不同",
        GeneratedByHusky =>
            "husky rewrites this file; add the line `teardown check --staged --sessions` to .husky/pre-commit instead"
            | "husky 会重写这个文件；请改为在 .husky/pre-commit 里加一行 `teardown check --staged --sessions`",
    }

    /// The first column of `doctor`.
    #[derive(Copy, PartialEq, Eq)]
    pub enum Health {
        Good => "ok" | "正常",
        /// Not set up, which may be as the user wants it.
        Absent => "-" | "-",
        /// It may not work until the user does something.
        Doubtful => "warn" | "注意",
        Broken => "FAIL" | "失败",
    }

    /// The second column of `doctor`.
    #[derive(Copy)]
    pub enum DoctorTopic {
        Program => "program" | "程序",
        Configuration => "configuration" | "配置",
        DataDirectory => "data directory" | "数据目录",
        Transcripts => "transcripts" | "会话记录",
        Sessions => "sessions" | "会话",
        GitHook => "git hook" | "git 钩子",
        Host { title: &'static str } => "{title}" | "{title}",
    }

    pub enum DoctorMessage {
        ProgramNotOnPath { version: &'static str } => "{version} is not on PATH, where hooks look for it"
            | "{version} 不在 PATH 里，而钩子要从 PATH 找它",
        OtherCopyOnPath { version: &'static str, path: ShownPath } =>
            "this is {version}, and PATH leads to another copy, {path}"
            | "当前是 {version}，而 PATH 指向另一份：{path}",
        ProgramAt { version: &'static str, path: ShownPath } => "{version} at {path}"
            | "{version}，位于 {path}",
        Configured { path: ShownPath, limits: AnyMessage } => "{path}: {limits}"
            | "{path}：{limits}",
        NotConfigured { limits: AnyMessage } => "no teardown.toml: {limits}"
            | "没有 teardown.toml：{limits}",
        Limits { ttl: Elapsed, ceiling: String } => "ttl {ttl}, ceiling {ceiling}"
            | "TTL {ttl}，时限 {ceiling}",
        LimitsAndWarnMode { ttl: Elapsed, ceiling: String } => "ttl {ttl}, ceiling {ceiling}, hooks only warn"
            | "TTL {ttl}，时限 {ceiling}，钩子只警告",
        NoDataDir { dir: ShownPath, hooks: Optional<AnyMessage> } => "none yet; `register` would make {dir}{hooks}"
            | "还没有；`register` 会创建 {dir}{hooks}",
        DataDir { dir: ShownPath, agents: Count, hooks: Optional<AnyMessage> } =>
            "{dir}: {agents}, and the log is writable{hooks}"
            | "{dir}：{agents}，日志可写{hooks}",
        HooksUseOtherDir { dir: ShownPath } => "; agent hooks would use {dir}"
            | "；agent 钩子会使用 {dir}",
        LogUnwritable { dir: ShownPath, cause: Unwritable } => "{dir}: the log is not writable: {cause}"
            | "{dir}：日志不可写：{cause}",
        RegistryUnusable { dir: ShownPath, cause: AnyMessage } =>
            "{dir}: the registry cannot be used: {cause}; `teardown check` shows the fix"
            | "{dir}：注册表不可用：{cause}；`teardown check` 会给出修复方法",
        Transcripts { expected: Count, others: Count, skipped: Count } =>
            "`check` finds {expected} by folder or name, looks into {others}, and skips {skipped}"
            | "`check` 按目录或文件名找到 {expected}，还会查看 {others}，跳过 {skipped}",
        Sessions { files: Count, folders: List<ShownPath> } => "`audit` finds {files} of this project in {folders}"
            | "`audit` 在 {folders} 找到本项目的 {files}",
        NoSessions => "no host has saved any; `teardown audit` lists where it looks"
            | "还没有宿主保存过会话；`teardown audit` 会列出查找的位置",
        Reinstall { file: ShownPath, fault: AnyMessage, target: String } =>
            "{file}: {fault}; run `teardown install {target}` again"
            | "{file}：{fault}；请重新运行 `teardown install {target}`",
        Runs { file: ShownPath, command: String } => "{file} runs `{command}`"
            | "{file} 会运行 `{command}`",
        RunsIfTrusted { file: ShownPath, command: String } => "{file} runs `{command}`, if you have trusted the folder"
            | "如果你信任了该目录，{file} 会运行 `{command}`",
        ManagerRuns { hook: ShownPath, file: &'static str } => "{hook} is there, and {file} names teardown"
            | "{hook} 已存在，{file} 里配置了 teardown",
        ManagerNotInstalled { hook: ShownPath, file: &'static str } =>
            "{file} names teardown, and its tool has not installed {hook}"
            | "{file} 里配置了 teardown，但对应的工具还没有安装 {hook}",
        NoGitHook => "not installed; `teardown install git` adds it"
            | "未安装；可用 `teardown install git` 安装",
        NoHooks { target: &'static str } => "no hooks; `teardown install {target}` adds them"
            | "没有钩子；可用 `teardown install {target}` 安装",
        SwitchedOff { cause: AnyMessage } => "{cause}, so none of them runs"
            | "{cause}，所以钩子都不会运行",
        MissingEvents { file: ShownPath, events: List<String>, target: String } =>
            "{file} has no hook for {events}; run `teardown install {target}` again"
            | "{file} 缺少 {events} 的钩子；请重新运行 `teardown install {target}`",
        LooseJson { file: ShownPath, host: &'static str } =>
            "{file} has comments or trailing commas, which {host} may refuse"
            | "{file} 里有注释或多余的逗号，{host} 可能会拒绝读取",
        Plugin { file: ShownPath } => "{file} enables the plugin" | "{file} 启用了插件",
        BrokenPlugin { file: ShownPath, fault: AnyMessage } => "{file} enables the plugin, and {fault}"
            | "{file} 启用了插件，但 {fault}",
    }
}
