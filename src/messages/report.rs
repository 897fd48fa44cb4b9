//! The words of the reports, around the findings themselves.

use super::data_rules::{FixSummary, Risk};
use super::define::{AnyMessage, messages};
use super::values::{Choices, Count, Elapsed, List, Name, Optional, ShownPath, Title};

messages! {
    /// Worth knowing, and fails nothing. Many notes of one variant are shown as one.
    pub enum Note {
        Fenced { path: ShownPath } => "{path} has its markers all inside code fences or quoted examples, where they raise nothing",
        KeptAlive { agent: Title, age: Elapsed, ttl: String } =>
            "{agent} was dispatched {age} ago and is kept alive only by its state file; \
             `--ceiling {ttl}` is the strict clock",
        GuessedEncoding { path: ShownPath, encoding: &'static str } => "{path} is not UTF-8, and was read as {encoding}",
        NoEvents { path: ShownPath } => "{path} gave no events: it has no dispatch, acceptance or signal",
        UnknownRecord { path: ShownPath, kind: Name } =>
            "{path} has records of an unknown type, such as `{kind}`, which were passed over",
        OtherJsonl { path: ShownPath } =>
            "{path} is JSONL of no known format, so it was checked only for malformed lines",
    }

    /// The word that opens a line.
    pub enum Prefix {
        Error => "error",
        Help => "help",
        Fix => "fix",
        Fixed => "fixed",
        File => "file",
        Note => "note",
    }

    pub enum ReportText {
        Session { id: Name } => "session {id}",
        QuoteInSession { id: Name, quote: String } => "in session {id}: {quote}",
        SafeFix { summary: FixSummary } => "--fix will {summary}",
        UnsafeFix { summary: FixSummary, risk: Risk } =>
            "--fix --unsafe-fixes will {summary}; --fix alone will not, because {risk}",
        MorePlaces { places: Count } => "and {places}, which --format json lists",
        FixedAt { rule: &'static str, location: String, summary: String } => "{rule} at {location}: {summary}",
        MoreFixed { number: usize } => "{number} more, which --verbose lists",
        SimilarNotes { first: String, number: usize } => "{first} (and {number} more like it, which --verbose lists)",
        RuleIndexFooter => "`teardown explain RULE` prints a rule's page.",
        NoFindingsIn { read: ClosingText } => "no findings in {read}",
    }

    /// The sentences that close a report.
    pub enum ClosingText {
        Result { found: String, read: AnyMessage } => "{found} in {read}.",
        WhatWasRead { transcripts: Count, data_dirs: Count } => "{transcripts} and {data_dirs}",
        NoFindings => "No findings",
        NoFindingsLeft => "No findings left",
        Left { found: List<String> } => "{found} left",
        Fixed { number: usize } => "{number} fixed.",
        Fixable { number: usize } => "{number} can be fixed with --fix.",
        UnsafelyFixable { number: usize } => "{number} can be fixed only with --fix --unsafe-fixes.",
        HeldBack { number: usize } => "{number} held back as unsafe, which --unsafe-fixes applies.",
        Settled { number: usize } => "{number} settled in the log.",
        Baselined { number: usize } => "{number} in the baseline.",
        Problems { problems: Count } => "{problems} kept the run from finishing.",
        NothingStaged => "Nothing to check: no transcript is staged, and there is no data directory.",
        NothingToCheck { skipped: Optional<AnyMessage>, hosts: List<&'static str> } =>
            "Nothing to check: found no transcript and no data directory.{skipped} Name a transcript, or add some \
             with --include 'notes/*.md'. For your {hosts} sessions, run `teardown audit`.",
        Skipped { files: Count } => " Passed over {files}, which --verbose lists.",
    }

    pub enum AuditText {
        MoreSessions { findings: Count, sessions: Count } => "And {findings} in {sessions}, which --verbose lists.",
        MoreFindings { number: usize } => "and {number} more, which --verbose lists",
        OutsideSessions => "Outside these sessions",
        Line { line: u32 } => "line {line}",
        Sessions => "Sessions",
        Agents => "Agents",
        Left => "Left",
        Nesting => "Nesting",
        Tokens => "Tokens",
        Findings => "Findings",
        SessionTotals { all: usize, with_agents: usize, faulty: usize } =>
            "{all}: {with_agents} with agents, {faulty} with findings",
        Deepest { depth: u32 } => "{depth} deep at most",
        SpentByAbandoned { tokens: String } => "{tokens} spent by abandoned agents",
        SpentByRecursive { tokens: String } => "{tokens} spent by recursive agents",
        NoneFound { hosts: Choices, project: Optional<AnyMessage>, since: Optional<AnyMessage> } =>
            "Found no {hosts} session{project}{since}. Looked in:",
        OfProject { folder: String } => " of {folder}",
        Since { when: String } => " since {when}",
        MissingFolder { folder: String } => "{folder} (not there)",
        TryAll => "--all takes every project's sessions.",
        OtherPlaces { variables: List<&'static str> } => "{variables} name other places to look.",
        NoneInFolder => "Found no transcript in this folder.",
        InstallCommand { first: &'static str, others: Choices } => "teardown install {first}   # or {others}",
    }

    /// Why to run the command that follows.
    pub enum NextStep {
        SeeWorst => "See the worst session's own words",
        Learn => "Learn what to do about it",
        DrawTimelines => "Draw the timelines",
        Install => "Catch it as it happens",
        DrawDemo => "The project stays, so you can draw its timeline",
        Fix => "Fix what can be fixed",
        ReadRule => "Read about a rule",
        Audit { hosts: List<&'static str> } => "Check your own {hosts} sessions",
    }

    pub enum TreeText {
        Totals { agents: Count, sessions: Count } => "{agents} in {sessions}.",
        Endings { agents: Count, sessions: Count, endings: String } => "{agents} in {sessions}: {endings}.",
        WithoutAgents { sessions: Count } => " {sessions} dispatched none.",
        InSession { rules: String } => "in the session: {rules}",
    }

    /// What became of an agent, or what happened to it at one moment.
    #[derive(Copy)]
    pub enum StateName {
        Running => "running",
        NoOutcome => "no outcome",
        WithNoOutcome => "with no recorded outcome",
        StillRunning => "still running",
        Returned => "returned",
        Released => "released",
        Abandoned => "abandoned",
        NotCleanedUp => "not cleaned up",
        NeverReleased => "never released",
        LeftBehind => "left behind",
        WorktreeLeft => "worktree left",
        ShellLeft => "command left running",
        NeverClosed => "never closed",
        Stale => "stale",
        Active => "active",
        Accepted => "accepted",
        Rejected => "rejected",
        Messaged => "sent a message",
        Reassigned => "reassigned",
        TornDown => "torn down",
        Stopped => "stopped by the host",
    }

    pub enum PageText {
        Title => "teardown report",
        Made { time: String } => "report of {time}",
        Theme => "Light / dark",
        FilterByRule => "Filter by rule",
        All => "All",
        Working => "working",
        Idle => "idle",
        Leaked => "leaked",
        Recursive => "recursive",
        NewWork => "new work",
        End => "end",
        ShowBar => "Show its bar",
        Help => "Help",
        Fix => "Fix",
        ByOrder => "in the order of events",
        OtherFiles => "Other files",
        Clean => "clean",
        Problem { error: String } => "Error: {error}",
        LeakedAgents => "Leaked agents",
        Errors => "Errors",
        Warnings => "Warnings",
        DeepestNesting => "Deepest nesting",
        AbandonedTokens => "Tokens, abandoned",
        RecursiveTokens => "Tokens, recursive",
    }
}

impl Note {
    /// The same for notes that differ only in their subject. Notes are shown in this order.
    pub fn kind(&self) -> u8 {
        match self {
            Self::Fenced { .. } => 0,
            Self::KeptAlive { .. } => 1,
            Self::NoEvents { .. } => 2,
            Self::OtherJsonl { .. } => 3,
            Self::GuessedEncoding { .. } => 4,
            Self::UnknownRecord { .. } => 5,
        }
    }
}
