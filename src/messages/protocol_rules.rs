//! The findings about what agents said and did in a transcript.

use super::define::messages;
use super::values::{Elapsed, List, Name, Title};

messages! {
    pub enum TranscriptFinding {
        NeverReleased { agent: Title } => "{agent} was accepted and never released",
        NewWorkWithoutReassign { agent: Title } => "{agent} was accepted and given new work with no [REASSIGN]",
        Unreleased { agent: Title } => "{agent} finished its work, and no signal released or reassigned it",
        MalformedSignal { target: Name, faults: List<SignalFault> } => "the signal for {target} {faults}",
        NoCascade { lead: Title } => "{lead} was rotated out with no [TEARDOWN-CASCADE]",
        CascadeLeavesOut { lead: Title, survivors: List<Title> } => "the cascade of {lead} leaves out {survivors}",
        RotatedWithoutTeam { lead: Title, survivors: List<Title> } =>
            "{lead} was rotated out, and left behind {survivors}",
        ReleasedWithoutTeam { lead: Name, survivors: List<Title> } =>
            "{lead} was released, and left behind {survivors}",
        RecursiveDispatch { parent: Title, child: Title, breach: Breach } =>
            "{parent} dispatched {child}, but {breach}",
        TeamBelowLead { agent: Title } => "{agent} created a team, but only a P9 or a P10 may",
        ReleasesPeer { speaker: Title, target: Title } => "{speaker} cannot release {target}, its peer",
        ReleasesSuperior { speaker: Title, target: Title } => "{speaker} cannot release {target}, its superior",
        UsedAfterTeardown { agent: Title } => "{agent} was given work after its teardown",
        AbandonedIdle { agent: Title, idle: Elapsed } =>
            "{agent} never returned and was never stopped; it was last active {idle} ago",
        AbandonedAtEnd { agent: Title } => "{agent} never returned and was never stopped; its session has ended",
        ResultOverBudget { agent: Title, bytes: u64, budget: u64 } =>
            "a tool result of {agent} has {bytes} bytes, over the budget of {budget}",
        TotalOverBudget { agent: Title, bytes: u64, budget: u64 } =>
            "the tool results of {agent} come to {bytes} bytes, over the budget of {budget}",
    }

    /// What makes a signal malformed.
    #[derive(PartialEq, Eq)]
    pub enum SignalFault {
        Lacks { key: &'static str } => "lacks `{key}`",
        Placeholder { key: &'static str } => "holds a placeholder in `{key}`",
        DoesNotKeepAgent => "says `keep_agent: false`, which is a teardown",
        NotBoolean { key: &'static str } => "has a `{key}` that is not true or false",
    }

    /// Why a dispatch is not allowed.
    pub enum Breach {
        TooDeep { depth: u32, limit: u32 } => "that nests agents {depth} deep, and max-depth is {limit}",
        CountsAsP7 { depth: u32 } => "an agent {depth} deep counts as a P7, and a P7 may dispatch nobody",
        ByP7 => "a P7 may dispatch nobody",
        ByP8 => "a P8 may dispatch only P7s",
        NotBelow { level: i32 } => "a P{level} may dispatch only agents below it",
    }

    pub enum TranscriptLabel {
        Dispatched => "dispatched here",
        Accepted => "accepted here",
        Released => "released here",
        TornDown => "torn down here",
        Said => "said here",
        GivenWork => "given work here",
        GivenWorkAgain => "and again here",
        GivenNewWork => "given new work here",
        GivenLastWork => "given its last work here",
        RotatedOut => "rotated out here",
        IncompleteCascade => "this cascade is incomplete",
        StillLive { agent: Title } => "{agent} is still live",
        HasLevel { agent: Title, level: i32 } => "{agent} is a P{level}",
        HasDepth { agent: Title, depth: u32 } => "{agent} is {depth} deep",
        BranchGoesOn { agent: Title } => "the branch goes on to {agent}",
        TeamCreated => "created here",
        NoEffect => "this has no effect",
        CrossesBudget => "this result crosses it",
    }

    pub enum TranscriptAdvice {
        Say => "say",
        SayOneOf => "say one of",
        SayInFull => "say it in full",
        SayInFullWithTask => "say it in full, with the real task",
        OnlyFromAbove { level: i32 } => "only an agent above P{level} can say",
        DispatchOrReassign => "dispatch a new agent; or, to keep one, say this in place of its teardown",
        DoItItself { parent: Title } => "{parent} should do this work itself, or hand it back to its lead",
        DoItItselfOrNest { parent: Title } =>
            "{parent} should do this work itself, or hand it back to its lead; \
             or allow deeper nesting with `max-depth`",
        CheckAbandoned =>
            "see whether its work was done, and dispatch it again if not; in a live session, wait for it or stop it",
        Close => "once it has its result, the parent should call",
        ReturnLess { key: &'static str } =>
            "have the tool return less, or write to a file and return its path; or raise `{key}`",
        MakeDataDir =>
            "or, if the session is over, make a `data/` folder or give --data-dir, and --fix will settle this",
    }
}
