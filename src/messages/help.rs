//! The Chinese of `--help`. The English is in the doc comments of the commands and flags, where the parser needs it.

const TRANSLATIONS: &[(&str, &str)] = &[
    (
        "Finds the sub-agents that AI coding agents dispatch and forget. With no command, runs `check`",
        "找出 AI 编程 agent 派发之后就忘掉的子 agent。不带命令时运行 `check`",
    ),
    (
        "Exit status: 0 clean, 1 errors found, 2 could not do the job.\nNew here? Try `teardown demo`.",
        "退出码：0 没有问题，1 发现错误，2 未能完成。\n第一次用？试试 `teardown demo`。",
    ),
    ("Usage", "用法"),
    ("Commands", "命令"),
    ("Arguments", "参数"),
    ("Options", "选项"),
    ("Output", "输出"),
    ("Fixes", "修复"),
    ("Passing and failing", "通过与失败"),
    ("Settings", "设置"),
    ("Rules and files", "规则与文件"),
    ("Print help", "显示帮助"),
    ("Print help (see more with '--help')", "显示帮助"),
    ("Print version", "显示版本"),
    ("Print this message or the help of the given subcommand(s)", "显示本帮助，或某个命令的帮助"),
    (
        "The language of messages: en or zh [default: the system's]",
        "提示信息的语言：en 或 zh [默认：跟随系统]",
    ),
    ("The form of the report", "报告的格式"),
    (
        "Write the report to this file, and keep `pretty` on the terminal",
        "把报告写入这个文件，终端上仍显示 `pretty`",
    ),
    ("When to use colours", "何时使用颜色"),
    ("Leave out the notes and the summary", "省略说明和总结"),
    ("Say what each file was read as, and collapse nothing", "显示每个文件按什么格式读取，不折叠任何内容"),
    (
        "A rule, such as missing-release [default: list them all]",
        "规则名，如 missing-release [默认：列出全部]",
    ),
    ("Take every project's sessions, not only this one's", "包含所有项目的会话，不只是本项目"),
    (
        "Take only sessions written to since then: 7d, 12h, or a date",
        "只包含此后有写入的会话：7d、12h 或日期",
    ),
    ("Apply the safe fixes. Transcripts are never edited", "执行安全的修复。绝不修改会话记录"),
    (
        "With --fix or --diff, take every fix, even one that may reclaim a working agent",
        "配合 --fix 或 --diff 执行全部修复，即使可能回收还在工作的 agent",
    ),
    ("Show what the fixes would change, and change nothing", "只显示修复会改动什么，不实际改动"),
    ("Fail on warnings too", "有警告也算失败"),
    ("Exit 2 when there is nothing to check", "没有可检查的内容时以 2 退出"),
    ("Skip the findings that this baseline holds", "跳过这份基线里已有的问题"),
    (
        "Record every finding in this baseline, so that only new ones fail",
        "把现有问题记入这份基线，之后只有新问题才算失败",
    ),
    ("The program whose payload is on standard input", "向标准输入传数据的宿主程序"),
    ("Why they go", "释放的原因"),
    ("The agent's id. Registering it again replaces its record", "agent 的 id。再次注册会替换原记录"),
    (
        "More keys for the record, such as '{\"parent\": \"p9-shop\"}'",
        "记录的其他字段，如 '{\"parent\": \"p9-shop\"}'",
    ),
    ("Print JSON on a terminal too", "在终端上也输出 JSON"),
    (
        "The agent to log, take out of the registry and delete the state file of",
        "要写入日志、移出注册表并删除状态文件的 agent",
    ),
    ("Why it goes, such as all_tasks_completed", "释放的原因，如 all_tasks_completed"),
    ("The agent that is still at work", "仍在工作的 agent"),
    ("Only list what would be reclaimed", "只列出将会回收的 agent"),
    ("Check transcripts and data directories (the default)", "检查会话记录和数据目录（默认）"),
    (
        "Show who dispatched whom, with each agent's state, time and findings",
        "显示派发关系，以及每个 agent 的状态、用时和问题",
    ),
    ("Print a rule's page, or list the rules", "显示一条规则的说明，或列出全部规则"),
    (
        "Check a small faulty project, to see what teardown finds",
        "检查一个有问题的示例项目，看看 teardown 能发现什么",
    ),
    ("Add an agent to the registry", "把 agent 加入注册表"),
    ("Record that an agent is still at work", "记录 agent 仍在工作"),
    ("List the registered agents, and say which are stale", "列出已注册的 agent，并标出过期的"),
    (
        "Log an agent's teardown, and remove its record and state file",
        "把 agent 的释放写入日志，并删除它的记录和状态文件",
    ),
    ("Clean up every registered agent", "清理所有已注册的 agent"),
    ("Clean up the agents that have expired, or whose session has ended", "回收已过期或会话已结束的 agent"),
    ("Remove those hooks, and nothing else", "只移除这些钩子"),
    (
        "Show which hooks, settings and data are in use, and whether they work",
        "显示正在使用的钩子、设置和数据，以及它们是否正常",
    ),
    ("Print a shell's completion script", "输出 shell 的补全脚本"),
    ("Print the man page, as roff", "输出 roff 格式的 man 手册"),
    ("The shell to complete in", "要补全的 shell"),
    (
        "Transcripts and folders [default: this folder's transcripts, else the sessions that `audit` finds]",
        "会话记录和目录 [默认：本目录的会话记录，否则是 `audit` 找到的会话]",
    ),
    ("The form of the tree", "输出的格式"),
    (
        "Files and folders to check; `-` is standard input [default: .]",
        "要检查的文件和目录；`-` 表示标准输入 [默认：.]",
    ),
    ("Check what the next commit will hold", "检查下一次提交的内容"),
    ("Whose hooks", "为谁安装钩子"),
    ("For all of your agent sessions, not only this project's", "用于你的所有 agent 会话，不只是本项目"),
    ("Read this configuration, not the nearest teardown.toml", "读取这份配置，而不是最近的 teardown.toml"),
    ("The folder with the registry, the log and the state files", "存放注册表、日志和状态文件的目录"),
    (
        "Take this for the current time, such as 2026-06-15T12:00:00Z",
        "把这个时间当作现在，如 2026-06-15T12:00:00Z",
    ),
    (
        "How long an agent may be idle: 90s, 30m, 1h30m, or minutes [default: 30m]",
        "agent 最多可以空闲多久：90s、30m、1h30m 或分钟数 [默认：30m]",
    ),
    (
        "How long an agent may run, however busy it is, or `off` [default: 24h]",
        "agent 无论多忙最多可以运行多久，或 `off` [默认：24h]",
    ),
    (
        "How deep agents with no level in their name may nest [default: 2]",
        "名称里没有级别的 agent 最多嵌套几层 [默认：2]",
    ),
    ("Warn when more agents than this are at work at once", "同时运行的 agent 超过此数时警告"),
    ("Warn when a session dispatches more agents than this", "一个会话派发的 agent 超过此数时警告"),
    (
        "Warn of one tool result larger than this: 65536, 64KiB, 2MB",
        "单个工具结果超过此大小时警告：65536、64KiB、2MB",
    ),
    (
        "Warn of an agent whose tool results together are larger than this",
        "一个 agent 的工具结果合计超过此大小时警告",
    ),
    ("Run only these rules", "只运行这些规则"),
    ("Do not run these rules", "不运行这些规则"),
    ("Also read the files that match as transcripts", "把匹配的文件也当作会话记录读取"),
    ("Skip the files and folders that match", "跳过匹配的文件和目录"),
    ("Show only agents in these states, with their ancestors", "只显示这些状态的 agent 及其上级"),
    ("Show only agents and sessions that have findings", "只显示有问题的 agent 和会话"),
    (
        "Also check this project's agent sessions since the last commit",
        "同时检查本项目自上次提交以来的 agent 会话",
    ),
    (
        "Write sessions as event lines with no prose, which can be committed and checked in CI",
        "把会话导出为不含正文的事件行，可以提交并在 CI 中检查",
    ),
    ("The folder to write to", "写入的目录"),
    (
        "Transcripts and folders [default: the sessions that `audit` finds]",
        "会话记录和目录 [默认：`audit` 找到的会话]",
    ),
];

pub fn chinese_help(english: &str) -> Option<&'static str> {
    TRANSLATIONS.iter().find(|(known, _)| *known == english).map(|(_, chinese)| *chinese)
}
