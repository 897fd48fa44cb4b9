//! What the hooks tell the model and the user.

use super::define::messages;
use super::error::Error;
use super::protocol_rules::Breach;
use super::values::{Count, List, Name, Title};

messages! {
    pub enum HookMessage {
        DispatchNotAllowed { caller: Title, child: Title, breach: Breach } =>
            "teardown: {caller} may not dispatch {child}: {breach}.",
        TooManyAtOnce { limit: u32 } =>
            "teardown: the budget of agents at work at once is {limit} (`max-agents`), and it is used up. \
             Wait for one to return, and then dispatch this one.",
        TooManyDispatches { limit: u32 } =>
            "teardown: the budget of agents in a session is {limit} (`max-dispatches`), and it is used up. \
             Do the work yourself, or give it to an agent that you have.",
        DispatchDenied { caller: Title, child: Title, breach: Breach } =>
            "teardown: {caller} may not dispatch {child}: {breach}. \
             Do this work yourself, or hand it back to your lead.",
        OneStale { name: Name } =>
            "teardown: 1 agent has gone stale: {name}. Check on each, and give it work or release it. \
             `teardown reap` reclaims those that are gone.",
        SeveralStale { agents: Count, names: List<Name> } =>
            "teardown: {agents} have gone stale: {names}. Check on each, and give it work or release it. \
             `teardown reap` reclaims those that are gone.",
        BeforeYouFinish { finding: String, help: String } => "teardown: {finding}. Before you finish, {help}",
        Fault { error: Error } => "teardown: a hook could not do its work: {error}",
        /// A shell prints it, so it has no quotation mark.
        ProgramMissing =>
            "teardown is not installed or did not start, so its hooks do nothing in this session.",
        SessionEnded { faults: Count, lines: String, word: String } =>
            "teardown: this session ended with {faults}\n{lines}To see where, run: teardown check {word}",
    }

    pub enum PayloadFault {
        Empty => "it is empty",
        NotObject => "it is not a JSON object",
        NoKey { key: &'static str } => "it has no `{key}`",
    }
}
