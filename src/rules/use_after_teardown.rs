//! Work for an agent that is gone.

use super::rule_finding::RuleFinding;
use crate::base::text;
use crate::messages::{TranscriptAdvice, TranscriptFinding, TranscriptLabel};
use crate::model::{Rule, StepKind};
use crate::protocol::SignalKind;
use crate::roster::{Context, Session, Step};

pub fn check(context: &Context<'_>) -> Vec<RuleFinding> {
    let findings = context.agents().filter_map(|(tracked, session, agent)| {
        let mut steps = agent.steps.iter().filter(|step| !step.site.is_fenced);
        let teardown = steps.find(|step| step.kind == StepKind::TornDown)?;
        let mut uses = steps.filter(|step| {
            matches!(step.kind, StepKind::Messaged | StepKind::Reassigned)
                && !is_in_other_fork(session, teardown, step)
        });
        let first = uses.next()?;
        let message = TranscriptFinding::UsedAfterTeardown { agent: agent.title() };
        let line = SignalKind::Reassign.line(&text::display_name(&agent.handle()), "<task_id>");
        let anchor = session.anchor(&first.site).and(agent.name());
        let finding =
            RuleFinding::in_transcript(Rule::UseAfterTeardown, &first.site.location, anchor, message)
                .about(tracked)
                .agent(agent.name())
                .label(TranscriptLabel::GivenWork)
                .related([(&teardown.site.location, TranscriptLabel::TornDown)])
                .related(uses.map(|step| (&step.site.location, TranscriptLabel::GivenWorkAgain)));
        Some(finding.help(TranscriptAdvice::DispatchOrReassign).exact(line))
    });
    findings.collect()
}

/// A teardown in one fork does not apply to the other.
fn is_in_other_fork(session: &Session, teardown: &Step, step: &Step) -> bool {
    let (one, other) = (&teardown.site.location, &step.site.location);
    !session.transcript.forks.is_empty() && (one.path != other.path || one.session != other.session)
}
