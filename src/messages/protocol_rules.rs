//! The findings about what agents said and did in a transcript.

use super::define::messages;
use super::values::{Elapsed, List, Name, Title};

messages! {
    pub enum TranscriptFinding {
        NeverReleased { agent: Title } => "{agent} was accepted and never released"
            | "{agent} 已通过验收，但一直没有释放",
        NewWorkWithoutReassign { agent: Title } => "{agent} was accepted and given new work with no [REASSIGN]"
            | "{agent} 通过验收后接了新任务，但没有 [REASSIGN]",
        Unreleased { agent: Title } => "{agent} finished its work, and no signal released or reassigned it"
            | "{agent} 已完成任务，但没有信号释放或改派它",
        MalformedSignal { target: Name, faults: List<SignalFault> } => "the signal for {target} {faults}"
            | "发给 {target} 的信号{faults}",
        NoCascade { lead: Title } => "{lead} was rotated out with no [TEARDOWN-CASCADE]"
            | "{lead} 已换届，但没有 [TEARDOWN-CASCADE]",
        CascadeLeavesOut { lead: Title, survivors: List<Title> } => "the cascade of {lead} leaves out {survivors}"
            | "{lead} 的级联释放漏掉了 {survivors}",
        RotatedWithoutTeam { lead: Title, survivors: List<Title> } =>
            "{lead} was rotated out, and left behind {survivors}"
            | "{lead} 已换届，留下了孤儿 {survivors}",
        ReleasedWithoutTeam { lead: Name, survivors: List<Title> } =>
            "{lead} was released, and left behind {survivors}"
            | "{lead} 已释放，留下了孤儿 {survivors}",
        RecursiveDispatch { parent: Title, child: Title, breach: Breach } =>
            "{parent} dispatched {child}, but {breach}"
            | "{parent} 派发了 {child}，但{breach}",
        TeamBelowLead { agent: Title } => "{agent} created a team, but only a P9 or a P10 may"
            | "{agent} 创建了团队，但只有 P9 或 P10 可以这样做",
        ReleasesPeer { speaker: Title, target: Title } => "{speaker} cannot release {target}, its peer"
            | "{speaker} 不能释放同级的 {target}",
        ReleasesSuperior { speaker: Title, target: Title } => "{speaker} cannot release {target}, its superior"
            | "{speaker} 不能释放上级 {target}",
        UsedAfterTeardown { agent: Title } => "{agent} was given work after its teardown"
            | "{agent} 释放之后又接到了任务",
        AbandonedIdle { agent: Title, idle: Elapsed } =>
            "{agent} never returned and was never stopped; it was last active {idle} ago"
            | "{agent} 没有返回，也没有被停止；上次活动在 {idle} 前",
        AbandonedAtEnd { agent: Title } => "{agent} never returned and was never stopped; its session has ended"
            | "{agent} 没有返回，也没有被停止；会话已经结束",
        ResultOverBudget { agent: Title, bytes: u64, budget: u64 } =>
            "a tool result of {agent} has {bytes} bytes, over the budget of {budget}"
            | "{agent} 的一个工具结果有 {bytes} 字节，超出了 {budget} 的预算",
        TotalOverBudget { agent: Title, bytes: u64, budget: u64 } =>
            "the tool results of {agent} come to {bytes} bytes, over the budget of {budget}"
            | "{agent} 的工具结果共 {bytes} 字节，超出了 {budget} 的预算",
    }

    /// What makes a signal malformed.
    #[derive(PartialEq, Eq)]
    pub enum SignalFault {
        Lacks { key: &'static str } => "lacks `{key}`" | "缺少 `{key}`",
        Placeholder { key: &'static str } => "holds a placeholder in `{key}`"
            | "在 `{key}` 里留着占位符",
        DoesNotKeepAgent => "says `keep_agent: false`, which is a teardown"
            | "写了 `keep_agent: false`，这其实是释放",
        NotBoolean { key: &'static str } => "has a `{key}` that is not true or false"
            | "把 `{key}` 写成了 true 或 false 以外的值",
    }

    /// Why a dispatch is not allowed.
    pub enum Breach {
        TooDeep { depth: u32, limit: u32 } => "that nests agents {depth} deep, and max-depth is {limit}"
            | "这样会嵌套 {depth} 层，而 max-depth 是 {limit}",
        CountsAsP7 { depth: u32 } => "an agent {depth} deep counts as a P7, and a P7 may dispatch nobody"
            | "第 {depth} 层的 agent 算作 P7，而 P7 不能再派发",
        ByP7 => "a P7 may dispatch nobody" | "按协议 P7 不能再派发",
        ByP8 => "a P8 may dispatch only P7s" | "按协议 P8 只能派发 P7",
        NotBelow { level: i32 } => "a P{level} may dispatch only agents below it"
            | "按协议 P{level} 只能派发级别更低的 agent",
    }

    pub enum TranscriptLabel {
        Dispatched => "dispatched here" | "在这里派发",
        Accepted => "accepted here" | "在这里验收",
        Released => "released here" | "在这里释放",
        TornDown => "torn down here" | "在这里释放",
        Said => "said here" | "在这里发出",
        GivenWork => "given work here" | "在这里接到任务",
        GivenWorkAgain => "and again here" | "这里又有一次",
        GivenNewWork => "given new work here" | "在这里接到新任务",
        GivenLastWork => "given its last work here" | "最后一次任务在这里",
        RotatedOut => "rotated out here" | "在这里换届",
        IncompleteCascade => "this cascade is incomplete" | "这次级联不完整",
        StillLive { agent: Title } => "{agent} is still live" | "{agent} 仍未释放",
        HasLevel { agent: Title, level: i32 } => "{agent} is a P{level}"
            | "{agent} 是 P{level}",
        HasDepth { agent: Title, depth: u32 } => "{agent} is {depth} deep"
            | "{agent} 在第 {depth} 层",
        BranchGoesOn { agent: Title } => "the branch goes on to {agent}"
            | "这一支继续派发到 {agent}",
        TeamCreated => "created here" | "在这里创建",
        NoEffect => "this has no effect" | "这条信号无效",
        CrossesBudget => "this result crosses it" | "这个结果超出了预算",
    }

    pub enum TranscriptAdvice {
        Say => "say" | "请发出",
        SayOneOf => "say one of" | "请发出下列信号之一",
        SayInFull => "say it in full" | "请发出完整的信号",
        SayInFullWithTask => "say it in full, with the real task" | "请填上真实的任务，发出完整的信号",
        OnlyFromAbove { level: i32 } => "only an agent above P{level} can say"
            | "只有级别高于 P{level} 的 agent 才能发出",
        DispatchOrReassign => "dispatch a new agent; or, to keep one, say this in place of its teardown"
            | "请派发新的 agent；如果想留用，应当不释放而改发",
        DoItItself { parent: Title } => "{parent} should do this work itself, or hand it back to its lead"
            | "{parent} 应当自己完成这项工作，或交还给上级",
        DoItItselfOrNest { parent: Title } =>
            "{parent} should do this work itself, or hand it back to its lead; \
             or allow deeper nesting with `max-depth`"
            | "{parent} 应当自己完成这项工作，或交还给上级；也可以用 `max-depth` 允许更深的嵌套",
        CheckAbandoned =>
            "see whether its work was done, and dispatch it again if not; in a live session, wait for it or stop it"
            | "确认它的任务是否完成，没有就重新派发；如果会话还在进行，请等它返回或停止它",
        Close => "once it has its result, the parent should call" | "拿到结果后，上级应当调用",
        ReturnLess { key: &'static str } =>
            "have the tool return less, or write to a file and return its path; or raise `{key}`"
            | "让工具少返回一些，或写入文件后只返回路径；也可以调高 `{key}`",
        MakeDataDir =>
            "or, if the session is over, make a `data/` folder or give --data-dir, and --fix will settle this"
            | "如果会话已经结束，可以建一个 `data/` 目录或指定 --data-dir，再用 --fix 结案",
    }
}
