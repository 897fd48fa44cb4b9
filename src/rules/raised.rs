//! A finding as a rule builds it.

use super::Rule;
use crate::data::Record;
use crate::finding::{Edit, Finding, Fix, Related};
use crate::fingerprint::Fingerprint;
use crate::marker::name::normalise;
use crate::place::Place;
use crate::roster::{Agent, MemberId, Session};

/// More places than this bury the finding.
const MAX_RELATED: usize = 6;

#[derive(Debug)]
pub struct Raised {
    pub finding: Finding,
    /// The agent that it is about. A session's root stands for the session.
    pub member: Option<MemberId>,
    /// The other agents that it leaves behind.
    pub survivors: Vec<MemberId>,
    /// It lies in a transcript, which is never edited, so only the log can settle it.
    pub is_history: bool,
}

impl Raised {
    pub(super) fn new(rule: Rule, place: Place, anchor: Fingerprint, message: String) -> Self {
        let finding = Finding {
            rule,
            severity: rule.severity(),
            message,
            agent: None,
            place,
            label: String::new(),
            related: Vec::new(),
            help: String::new(),
            fingerprint: Fingerprint::of(&[rule.name().as_bytes(), anchor.as_ref()]),
            fix: None,
        };
        Self { finding, member: None, survivors: Vec::new(), is_history: false }
    }

    pub(super) fn in_transcript(rule: Rule, place: &Place, anchor: Fingerprint, message: String) -> Self {
        Self { is_history: true, ..Self::new(rule, place.clone(), anchor, message) }
    }

    /// None for an agent that was never dispatched.
    pub(super) fn at_dispatch(
        rule: Rule,
        member: MemberId,
        session: &Session,
        agent: &Agent,
        message: String,
    ) -> Option<Self> {
        let mark = &agent.dispatch()?.mark;
        let finding = Self::in_transcript(rule, &mark.place, session.anchor(mark), message);
        Some(finding.about(member).agent(agent.name()).label("dispatched here"))
    }

    /// The dispatch time is in the fingerprint, so that a baseline does not hide the next agent of that name.
    pub(super) fn at_record(rule: Rule, record: &Record, message: String) -> Self {
        let id = normalise(record.id.as_deref().unwrap_or(&record.place.quote));
        let anchor =
            Fingerprint::of(&[id.as_bytes(), record.dispatched_text.as_deref().unwrap_or("").as_bytes()]);
        Self::new(rule, record.place.clone(), anchor, message).agent(record.id.clone().unwrap_or_default())
    }

    pub(super) fn about(self, member: MemberId) -> Self {
        Self { member: Some(member), ..self }
    }

    pub(super) fn agent(mut self, name: String) -> Self {
        self.finding.agent = Some(name).filter(|name| !name.is_empty());
        self
    }

    pub(super) fn label(mut self, label: impl Into<String>) -> Self {
        self.finding.label = label.into();
        self
    }

    pub(super) fn help(mut self, help: impl Into<String>) -> Self {
        self.finding.help = help.into();
        self
    }

    pub(super) fn related<'a>(mut self, places: impl IntoIterator<Item = (&'a Place, String)>) -> Self {
        let elsewhere = places.into_iter().filter(|(place, _)| **place != self.finding.place);
        let room = MAX_RELATED.saturating_sub(self.finding.related.len());
        let related: Vec<_> =
            elsewhere.take(room).map(|(place, message)| Related { place: place.clone(), message }).collect();
        self.finding.related.extend(related);
        self
    }

    pub(super) fn fix(mut self, mut fix: Fix) -> Self {
        if self.is_history {
            fix.settles.push(self.finding.fingerprint);
            fix.about = self.finding.agent.clone();
        }
        self.finding.fix = Some(fix);
        self
    }

    pub(super) fn edit(self, description: impl Into<String>, edit: Edit, risk: Option<&str>) -> Self {
        let (description, risk) = (description.into(), risk.map(str::to_owned));
        self.fix(Fix { description, risk, edits: vec![edit], settles: Vec::new(), about: None })
    }

    /// A fix also settles the findings that its own stands for.
    pub(super) fn stand_for(&mut self, hidden: &Self) {
        if let (Some(fix), true) = (&mut self.finding.fix, hidden.is_history) {
            fix.settles.push(hidden.finding.fingerprint);
            fix.about = self.finding.agent.clone();
        }
    }
}
