//! What the hooks tell the model and the user.

use super::define::messages;
use super::error::Error;
use super::protocol_rules::Breach;
use super::values::{Count, List, Name, Title};

messages! {
    pub enum HookMessage {
        DispatchNotAllowed { caller: Title, child: Title, breach: Breach } =>
            "teardown: {caller} may not dispatch {child}: {breach}."
            | "teardown：{caller} 不能派发 {child}：{breach}。",
        TooManyAtOnce { limit: u32 } =>
            "teardown: the budget of agents at work at once is {limit} (`max-agents`), and it is used up. \
             Wait for one to return, and then dispatch this one."
            | "teardown：最多同时运行 {limit} 个 agent（`max-agents`），名额已满。请等其中一个返回后再派发。",
        TooManyDispatches { limit: u32 } =>
            "teardown: the budget of agents in a session is {limit} (`max-dispatches`), and it is used up. \
             Do the work yourself, or give it to an agent that you have."
            | "teardown：每个会话最多派发 {limit} 个 agent（`max-dispatches`），名额已用完。请自己完成，或交给现有的 agent。",
        DispatchDenied { caller: Title, child: Title, breach: Breach } =>
            "teardown: {caller} may not dispatch {child}: {breach}. \
             Do this work yourself, or hand it back to your lead."
            | "teardown：{caller} 不能派发 {child}：{breach}。请自己完成这项工作，或交还给上级。",
        OneStale { name: Name } =>
            "teardown: 1 agent has gone stale: {name}. Check on each, and give it work or release it. \
             `teardown reap` reclaims those that are gone."
            | "teardown：1 个 agent 已过期：{name}。请确认它的状态，给它任务或释放它。`teardown reap` 会回收已经不在的 agent。",
        SeveralStale { agents: Count, names: List<Name> } =>
            "teardown: {agents} have gone stale: {names}. Check on each, and give it work or release it. \
             `teardown reap` reclaims those that are gone."
            | "teardown：{agents} 已过期：{names}。请逐个确认，给它任务或释放它。`teardown reap` 会回收已经不在的 agent。",
        BeforeYouFinish { finding: String, help: String } => "teardown: {finding}. Before you finish, {help}"
            | "teardown：{finding}。结束之前，{help}",
        Fault { error: Error } => "teardown: a hook could not do its work: {error}"
            | "teardown：钩子未能完成工作：{error}",
        /// A shell prints it, so it has no quotation mark.
        ProgramMissing =>
            "teardown is not installed or did not start, so its hooks do nothing in this session."
            | "teardown 没有安装或没能启动，它的钩子在本次会话中不起作用。",
        SessionEnded { faults: Count, lines: String, word: String } =>
            "teardown: this session ended with {faults}\n{lines}To see where, run: teardown check {word}"
            | "teardown：本次会话结束时有 {faults}\n{lines}查看位置：teardown check {word}",
    }

    pub enum PayloadFault {
        Empty => "it is empty" | "内容为空",
        NotObject => "it is not a JSON object" | "不是 JSON 对象",
        NoKey { key: &'static str } => "it has no `{key}`" | "缺少 `{key}`",
    }
}
