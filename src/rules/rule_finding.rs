//! `RuleFinding`: a finding, with the agents that it is about and the methods by which a rule builds it.

use crate::base::fingerprint::Fingerprint;
use crate::base::location::Location;
use crate::base::paths;
use crate::messages::{FixSummary, Message, Risk, TranscriptLabel};
use crate::model::{Edit, Finding, Fix, HelpLine, Related, Rule};
use crate::roster::{Agent, Session, TrackedId};
use crate::store::{RegistryRecord, StateFile};

/// Keeps a finding small where thousands of agents are involved. The terminal shows fewer, and counts the rest.
const MAX_RELATED: usize = 100;

#[derive(Debug)]
pub struct RuleFinding {
    pub finding: Finding,
    /// The agent that it is about. A session's root stands for the session.
    pub tracked: Option<TrackedId>,
    /// The other agents that it leaves behind.
    pub survivors: Vec<TrackedId>,
    /// It lies in a transcript, which is never edited, so only the log can settle it.
    pub is_in_transcript: bool,
}

impl RuleFinding {
    pub fn new(rule: Rule, location: Location, anchor: Fingerprint, message: impl Message) -> Self {
        let finding = Finding {
            rule,
            severity: rule.severity(),
            message: message.into(),
            agent: None,
            location,
            label: None,
            related: Vec::new(),
            help: Vec::new(),
            fingerprint: Fingerprint::new(&[rule.name().as_bytes(), anchor.as_ref()]),
            fix: None,
        };
        Self { finding, tracked: None, survivors: Vec::new(), is_in_transcript: false }
    }

    pub fn in_transcript(
        rule: Rule,
        location: &Location,
        anchor: Fingerprint,
        message: impl Message,
    ) -> Self {
        Self { is_in_transcript: true, ..Self::new(rule, location.clone(), anchor, message) }
    }

    /// None for an agent that was never dispatched.
    pub fn at_dispatch(
        rule: Rule,
        tracked: TrackedId,
        session: &Session,
        agent: &Agent,
        message: impl Message,
    ) -> Option<Self> {
        let site = &agent.dispatch_step()?.site;
        let finding = Self::in_transcript(rule, &site.location, session.anchor(site), message);
        Some(finding.about(tracked).agent(agent.name()).label(TranscriptLabel::Dispatched))
    }

    pub fn at_record(rule: Rule, record: &RegistryRecord, message: impl Message) -> Self {
        Self::new(rule, record.location.clone(), record.anchor, message)
            .agent(record.id.clone().unwrap_or_default())
    }

    pub fn at_file(rule: Rule, file: &StateFile, message: impl Message) -> Self {
        let anchor = Fingerprint::new(&[paths::file_name(&file.path).as_bytes()]);
        Self::new(rule, Location::file(&file.path), anchor, message)
            .agent(file.agent.clone().unwrap_or_default())
    }

    pub fn about(self, tracked: TrackedId) -> Self {
        Self { tracked: Some(tracked), ..self }
    }

    pub fn agent(mut self, name: String) -> Self {
        self.finding.agent = Some(name).filter(|name| !name.is_empty());
        self
    }

    pub fn label(mut self, label: impl Message) -> Self {
        self.finding.label = Some(label.into());
        self
    }

    pub fn help(mut self, advice: impl Message) -> Self {
        self.finding.help.push(HelpLine::Prose(advice.into()));
        self
    }

    /// Adds a line to say or a command to run, under the help.
    pub fn exact(mut self, line: impl Into<String>) -> Self {
        self.finding.help.push(HelpLine::Exact(line.into()));
        self
    }

    pub fn related<'a>(mut self, locations: impl IntoIterator<Item = (&'a Location, impl Message)>) -> Self {
        let elsewhere = locations.into_iter().filter(|(location, _)| **location != self.finding.location);
        let room = MAX_RELATED.saturating_sub(self.finding.related.len());
        let related: Vec<_> = elsewhere
            .take(room)
            .map(|(location, message)| Related { location: location.clone(), message: message.into() })
            .collect();
        self.finding.related.extend(related);
        self
    }

    pub fn fix(mut self, mut fix: Fix) -> Self {
        if self.is_in_transcript {
            fix.settles.push(self.finding.fingerprint);
            fix.about = self.finding.agent.clone();
        }
        self.finding.fix = Some(fix);
        self
    }

    pub fn edit(self, summary: FixSummary, edit: Edit, risk: Option<Risk>) -> Self {
        self.fix(Fix { summary, risk, edits: vec![edit], settles: Vec::new(), about: None })
    }

    /// Takes the place of another finding, which this one's fix then settles too.
    pub fn supersede(&mut self, hidden: &Self) {
        if let (Some(fix), true) = (&mut self.finding.fix, hidden.is_in_transcript) {
            fix.settles.push(hidden.finding.fingerprint);
            fix.about = self.finding.agent.clone();
        }
    }
}
