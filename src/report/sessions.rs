//! Sessions joined to their findings: what `tree`, `audit` and the timeline share.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::options::{Detail, Report};
use crate::base::time::{Duration, Time};
use crate::base::{paths, text};
use crate::messages::{Joint, StateName};
use crate::model::{AgentState, AgentSummary, Finding, Outcome, Rule, SessionSummary, Severity, StepKind};

/// A session with those of its findings that are neither settled nor baselined.
pub struct SessionReport<'a> {
    pub summary: &'a SessionSummary,
    pub findings: Vec<&'a Finding>,
    /// For each of `summary.agents`.
    pub agent_findings: Vec<Vec<&'a Finding>>,
}

/// The sessions by path, and the findings that belong to none of them.
pub fn join(outcome: &Outcome) -> (Vec<SessionReport<'_>>, Vec<&Finding>) {
    let (mut by_file, mut by_finding) = (FxHashMap::default(), FxHashMap::default());
    for (position, summary) in outcome.sessions.iter().enumerate() {
        by_file.extend(summary.files.iter().map(|file| (file, position)));
        by_finding.extend(summary.findings.iter().map(|&fingerprint| (fingerprint, position)));
    }
    let (mut owned, mut loose) = (vec![Vec::new(); outcome.sessions.len()], Vec::new());
    for finding in &outcome.findings {
        // The file goes first, since copies of one transcript can share a fingerprint.
        let of_file = by_file.get(&finding.location.path).filter(|_| finding.location.session.is_none());
        match of_file.or_else(|| by_finding.get(&finding.fingerprint)) {
            Some(&position) => owned[position].push(finding),
            None => loose.push(finding),
        }
    }
    (
        outcome
            .sessions
            .iter()
            .zip(owned)
            .map(|(summary, findings)| SessionReport::new(summary, findings))
            .collect(),
        loose,
    )
}

/// Takes the damaged lines out of an audit's sessions, and counts them. A host's history is not the user's to fix.
pub fn collapse_damage(report: &Report, sessions: &mut [SessionReport]) -> usize {
    let sessions = sessions.iter_mut().filter(|_| report.audit.is_some() && report.detail != Detail::Verbose);
    sessions
        .map(|session| session.findings.extract_if(.., |it| it.rule == Rule::MalformedJsonl).count())
        .sum()
}

/// Most errors first, then most warnings, then the latest.
pub fn sort_worst_first(sessions: &mut [SessionReport]) {
    sessions.sort_by_cached_key(|session| {
        let errors = session.findings.iter().filter(|finding| finding.severity == Severity::Error).count();
        Reverse((errors, session.findings.len(), session.summary.started))
    });
}

impl<'a> SessionReport<'a> {
    fn new(summary: &'a SessionSummary, findings: Vec<&'a Finding>) -> Self {
        let by_id: FxHashMap<_, _> = findings.iter().map(|&finding| (finding.fingerprint, finding)).collect();
        let of_agent =
            |agent: &AgentSummary| agent.findings.iter().filter_map(|id| by_id.get(id).copied()).collect();
        Self { summary, agent_findings: summary.agents.iter().map(of_agent).collect(), findings }
    }

    /// Its project, else its path, and its date. It is safe to print.
    pub fn title(&self, report: &Report) -> String {
        let name = self
            .project()
            .unwrap_or_else(|| text::escape_controls(&paths::show(&self.summary.path)).into_owned());
        match self.summary.started {
            Some(started) => format!("{name} · {}", report.settings.zone.show(started)),
            None => name,
        }
    }

    pub fn project(&self) -> Option<String> {
        // A session from another system has that system's separators.
        let folder = self.summary.cwd.as_ref()?.to_string_lossy();
        folder.rsplit(['/', '\\']).find(|part| !part.is_empty()).map(text::display_name)
    }

    /// Its path, safe to print, where the title does not give it.
    pub fn path_unless_titled(&self) -> Option<String> {
        self.project().map(|_| text::escape_controls(&paths::show(&self.summary.path)).into_owned())
    }

    /// The title with the first prompt, over the path, for a terminal.
    pub fn heading(&self, report: &Report) -> String {
        let mut heading = report.terminal.bold(self.title(report));
        if let Some(prompt) = &self.summary.first_prompt {
            heading +=
                &format!(" · “{}”", text::escape_controls(&text::shorten(&text::first_line(prompt), 60)));
        }
        heading.extend(self.path_unless_titled().map(|path| format!("\n{}", report.terminal.dim(path))));
        heading
    }

    /// The agents' positions with each one's descendants right after it, and whether it is a last child.
    pub fn depth_first(&self) -> Vec<(usize, bool)> {
        let agents = &self.summary.agents;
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

pub fn state_name(agent: &AgentSummary) -> StateName {
    match agent.state {
        AgentState::Running if agent.has_no_outcome => StateName::NoOutcome,
        AgentState::Running => StateName::Running,
        AgentState::Returned => StateName::Returned,
        AgentState::Released => StateName::Released,
    }
}

/// From its dispatch to its last sign of work, where both have a time.
pub fn duration(agent: &AgentSummary) -> Option<Duration> {
    let start = agent.steps.first()?.time?;
    let returns = agent.steps.iter().filter(|step| step.kind == StepKind::Returned);
    let end: Time = returns.filter_map(|step| step.time).chain(agent.last_activity).max()?;
    Some(end.duration_since(start))
}

/// Sums over all sessions.
#[derive(Default)]
pub struct Totals {
    pub agents: usize,
    pub returned: usize,
    pub released: usize,
    pub running: usize,
    pub without_outcome: usize,
    pub abandoned: usize,
    pub deepest: u32,
    pub abandoned_tokens: u64,
    /// Of the agents that should not have been dispatched, and all that they dispatched.
    pub recursive_tokens: u64,
}

impl Totals {
    pub fn new(sessions: &[SessionReport]) -> Self {
        let mut totals = Self::default();
        for session in sessions {
            let mut is_recursive = Vec::with_capacity(session.summary.agents.len());
            for (position, agent) in session.summary.agents.iter().enumerate() {
                let inherits = agent.parent.is_some_and(|parent| is_recursive.get(parent) == Some(&true));
                is_recursive.push(inherits || session.breaks(position, Rule::RecursiveDispatch));
                totals.add(agent, session.breaks(position, Rule::AbandonedAgent), is_recursive[position]);
            }
        }
        totals
    }

    fn add(&mut self, agent: &AgentSummary, is_abandoned: bool, is_recursive: bool) {
        self.agents += 1;
        self.deepest = self.deepest.max(agent.depth);
        *match agent.state {
            _ if is_abandoned => &mut self.abandoned,
            AgentState::Running if agent.has_no_outcome => &mut self.without_outcome,
            AgentState::Running => &mut self.running,
            AgentState::Returned => &mut self.returned,
            AgentState::Released => &mut self.released,
        } += 1;
        let tokens_if = |counts: bool| agent.tokens.filter(|_| counts).unwrap_or(0);
        self.abandoned_tokens = self.abandoned_tokens.saturating_add(tokens_if(is_abandoned));
        self.recursive_tokens = self.recursive_tokens.saturating_add(tokens_if(is_recursive));
    }

    /// `3 returned, 1 abandoned`.
    pub fn endings(&self) -> String {
        let counts = [
            (self.returned, StateName::Returned),
            (self.released, StateName::Released),
            (self.running, StateName::StillRunning),
            (self.without_outcome, StateName::WithNoOutcome),
            (self.abandoned, StateName::Abandoned),
        ];
        let shown = counts.iter().filter(|(number, _)| *number > 0);
        shown
            .map(|(number, ending)| format!("{number} {ending}"))
            .collect::<Vec<_>>()
            .join(&Joint::Clauses.to_string())
    }
}

/// Each rule that has findings, with its level and how many: errors first, then the commonest.
pub fn rules_shown(report: &Report, collapsed_damage: usize) -> Vec<(Rule, Severity, usize)> {
    let mut counts: BTreeMap<(Rule, Severity), usize> = BTreeMap::new();
    for finding in &report.outcome.findings {
        *counts.entry((finding.rule, finding.severity)).or_default() += 1;
    }
    let mut rules: Vec<_> =
        counts.into_iter().map(|((rule, severity), number)| (rule, severity, number)).collect();
    rules.retain(|&(rule, _, number)| (rule, number) != (Rule::MalformedJsonl, collapsed_damage));
    rules.sort_by_key(|&(rule, severity, number)| (Reverse((severity, number)), rule));
    rules
}

/// `1,234,567`.
pub fn with_commas(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}
