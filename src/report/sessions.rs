//! Sessions joined to their findings: what `tree`, `audit` and the timeline share.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::Report;
use crate::finding::{Finding, Severity};
use crate::outcome::{AgentView, Outcome, SessionView, State, Turn};
use crate::rules::Rule;
use crate::time::{Duration, Time};
use crate::{paths, words};

/// A session with those of its findings that still stand.
pub struct Session<'a> {
    pub view: &'a SessionView,
    pub findings: Vec<&'a Finding>,
    /// For each of `view.agents`.
    pub agent_findings: Vec<Vec<&'a Finding>>,
}

/// The sessions by path, and the findings that belong to none of them.
pub fn join(outcome: &Outcome) -> (Vec<Session<'_>>, Vec<&Finding>) {
    let (mut by_file, mut by_finding) = (FxHashMap::default(), FxHashMap::default());
    for (position, view) in outcome.sessions.iter().enumerate() {
        by_file.insert(view.path.to_path_buf(), position);
        // Its agents' files are in a folder of the same name.
        by_file.entry(view.path.with_extension("").join("subagents")).or_insert(position);
        by_finding.extend(view.findings.iter().map(|&fingerprint| (fingerprint, position)));
    }
    let (mut owned, mut loose) = (vec![Vec::new(); outcome.sessions.len()], Vec::new());
    for finding in &outcome.findings {
        // The file goes first, since copies of one transcript can share a fingerprint.
        let of_file = finding.place.path.ancestors().find_map(|path| by_file.get(path));
        match of_file.or_else(|| by_finding.get(&finding.fingerprint)) {
            Some(&position) => owned[position].push(finding),
            None => loose.push(finding),
        }
    }
    (outcome.sessions.iter().zip(owned).map(|(view, findings)| Session::new(view, findings)).collect(), loose)
}

/// Most errors first, then most warnings, then the latest.
pub fn sort_worst_first(sessions: &mut [Session]) {
    sessions.sort_by_cached_key(|session| {
        let errors = session.findings.iter().filter(|finding| finding.severity == Severity::Error).count();
        Reverse((errors, session.findings.len(), session.view.started))
    });
}

impl<'a> Session<'a> {
    fn new(view: &'a SessionView, findings: Vec<&'a Finding>) -> Self {
        let by_id: FxHashMap<_, _> = findings.iter().map(|&finding| (finding.fingerprint, finding)).collect();
        let of_agent =
            |agent: &AgentView| agent.findings.iter().filter_map(|id| by_id.get(id).copied()).collect();
        Self { view, agent_findings: view.agents.iter().map(of_agent).collect(), findings }
    }

    /// Its project, else its path, and its date. It is inert.
    pub fn title(&self, report: &Report) -> String {
        let name = self.project().unwrap_or_else(|| words::inert(&paths::show(&self.view.path)).into_owned());
        match self.view.started {
            Some(started) => format!("{name} · {}", report.settings.zone.show(started)),
            None => name,
        }
    }

    fn project(&self) -> Option<String> {
        // A session from another system has that system's separators.
        let folder = self.view.cwd.as_ref()?.to_string_lossy();
        folder.rsplit(['/', '\\']).find(|part| !part.is_empty()).map(words::name)
    }

    /// Its inert path, where the title does not give it.
    pub fn path_unless_titled(&self) -> Option<String> {
        self.project().map(|_| words::inert(&paths::show(&self.view.path)).into_owned())
    }

    /// The title with the first prompt, over the path, for a terminal.
    pub fn heading(&self, report: &Report) -> String {
        let mut heading = report.terminal.bold(self.title(report));
        if let Some(prompt) = &self.view.first_prompt {
            heading += &format!(" · “{}”", words::inert(&words::shorten(&words::headline(prompt), 60)));
        }
        heading.extend(self.path_unless_titled().map(|path| format!("\n{}", report.terminal.dim(path))));
        heading
    }

    /// The agents' positions with each one's descendants right after it, and whether it is a last child.
    pub fn depth_first(&self) -> Vec<(usize, bool)> {
        let agents = &self.view.agents;
        let mut children = vec![Vec::new(); agents.len() + 1];
        for (position, agent) in agents.iter().enumerate() {
            children[agent.parent.unwrap_or(agents.len())].push(position);
        }
        let last_first =
            |of: usize| children[of].iter().rev().enumerate().map(|(rank, &child)| (child, rank == 0));
        let mut waiting: Vec<_> = last_first(agents.len()).collect();
        let mut ordered = Vec::with_capacity(agents.len());
        while let Some(next) = waiting.pop() {
            ordered.push(next);
            waiting.extend(last_first(next.0));
        }
        ordered
    }

    pub fn breaks(&self, agent: usize, rule: Rule) -> bool {
        self.agent_findings[agent].iter().any(|finding| finding.rule == rule)
    }
}

pub fn state_name(state: State) -> &'static str {
    match state {
        State::Running => "running",
        State::Returned => "returned",
        State::Released => "released",
    }
}

/// From its dispatch to its last sign of work, where both have a time.
pub fn duration(agent: &AgentView) -> Option<Duration> {
    let start = agent.moments.first()?.time?;
    let returns = agent.moments.iter().filter(|moment| moment.turn == Turn::Returned);
    let end: Time = returns.filter_map(|moment| moment.time).chain(agent.last_activity).max()?;
    Some(end.duration_since(start))
}

/// Sums over all sessions.
#[derive(Default)]
pub struct Totals {
    pub agents: usize,
    pub returned: usize,
    pub released: usize,
    pub running: usize,
    pub abandoned: usize,
    pub deepest: u32,
    pub abandoned_tokens: u64,
    /// Of the agents that should not have been dispatched, and all that they dispatched.
    pub recursive_tokens: u64,
}

impl Totals {
    pub fn of(sessions: &[Session]) -> Self {
        let mut totals = Self::default();
        for session in sessions {
            let mut is_recursive = Vec::with_capacity(session.view.agents.len());
            for (position, agent) in session.view.agents.iter().enumerate() {
                let inherits = agent.parent.is_some_and(|parent| is_recursive.get(parent) == Some(&true));
                is_recursive.push(inherits || session.breaks(position, Rule::RecursiveDispatch));
                totals.add(agent, session.breaks(position, Rule::AbandonedAgent), is_recursive[position]);
            }
        }
        totals
    }

    fn add(&mut self, agent: &AgentView, is_abandoned: bool, is_recursive: bool) {
        self.agents += 1;
        self.deepest = self.deepest.max(agent.depth);
        *match agent.state {
            _ if is_abandoned => &mut self.abandoned,
            State::Running => &mut self.running,
            State::Returned => &mut self.returned,
            State::Released => &mut self.released,
        } += 1;
        let tokens_if = |counts: bool| agent.tokens.filter(|_| counts).unwrap_or(0);
        self.abandoned_tokens = self.abandoned_tokens.saturating_add(tokens_if(is_abandoned));
        self.recursive_tokens = self.recursive_tokens.saturating_add(tokens_if(is_recursive));
    }

    /// `3 returned, 1 abandoned`.
    pub fn endings(&self) -> String {
        let counts = [
            (self.returned, "returned"),
            (self.released, "released"),
            (self.running, "still running"),
            (self.abandoned, "abandoned"),
        ];
        let shown = counts.iter().filter(|(number, _)| *number > 0);
        shown.map(|(number, ending)| format!("{number} {ending}")).collect::<Vec<_>>().join(", ")
    }
}

/// Each rule that has findings, with its level and how many: errors first, then the commonest.
pub fn rules_by_weight(findings: &[Finding]) -> Vec<(Rule, Severity, usize)> {
    let mut counts: BTreeMap<(Rule, Severity), usize> = BTreeMap::new();
    for finding in findings {
        *counts.entry((finding.rule, finding.severity)).or_default() += 1;
    }
    let mut rules: Vec<_> =
        counts.into_iter().map(|((rule, severity), number)| (rule, severity, number)).collect();
    rules.sort_by_key(|&(rule, severity, number)| (Reverse((severity, number)), rule));
    rules
}

/// `1,234,567`.
pub fn with_commas(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}
