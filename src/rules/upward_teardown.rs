//! An agent that releases a peer or a superior.

use super::rule_finding::RuleFinding;
use crate::base::text;
use crate::messages::{TranscriptAdvice, TranscriptFinding, TranscriptLabel};
use crate::model::Rule;
use crate::protocol::SignalKind;
use crate::roster::{Context, Incident};

pub fn check(context: &Context<'_>) -> Vec<RuleFinding> {
    let incidents = context.incidents().filter_map(|(root, session, incident)| {
        let Incident::Upward { site, speaker, target, name } = incident else { return None };
        let (by, of) = (&session.agents[*speaker], &session.agents[*target]);
        let message = match by.rank.level == of.rank.level {
            true => TranscriptFinding::ReleasesPeer { speaker: by.title(), target: of.title() },
            false => TranscriptFinding::ReleasesSuperior { speaker: by.title(), target: of.title() },
        };
        let line = SignalKind::Teardown.line(&text::display_name(&of.handle()), "all_tasks_completed");
        let finding = RuleFinding::in_transcript(
            Rule::UpwardTeardown,
            &site.location,
            session.anchor(site).and(name),
            message,
        )
        .about(root + speaker)
        .agent(by.name())
        .label(TranscriptLabel::NoEffect)
        .related(of.dispatch_step().map(|step| {
            (&step.site.location, TranscriptLabel::HasLevel { agent: of.title(), level: of.rank.level })
        }));
        Some(finding.help(TranscriptAdvice::OnlyFromAbove { level: of.rank.level }).exact(line))
    });
    incidents.collect()
}
