//! R6: a teardown that the log does not have.

use super::{Raised, Rule, reclaim};
use crate::finding::Edit;
use crate::outcome::Turn;
use crate::roster::Project;

/// Other tools cut the log to this many lines.
const KEPT_LINES: usize = 200;

pub fn check(project: &Project<'_>) -> Vec<Raised> {
    let Some(data) = project.usable_data() else { return Vec::new() };
    let findings = project.agents().filter_map(|(id, session, agent)| {
        let member = &project.members[id];
        let signal = agent
            .released_by()
            .filter(|step| step.turn == Turn::TornDown && !step.mark.is_fenced && !agent.name().is_empty())?;
        let time = project.time_of(signal, session, agent)?;
        let was_cut_off = data.log.line_count >= KEPT_LINES && data.log.earliest > Some(time);
        // A cascade is there to release the team. Its lead, if never dispatched, is the session and had no record.
        let is_the_session = !agent.is_dispatched && agent.rank.level >= 9 && signal.is_cascade;
        if member.has_remains() || was_cut_off || is_the_session || project.log_line(member).is_some() {
            return None;
        }
        let reason = signal.reason.as_deref().unwrap_or("released");
        let message = format!("{} was torn down, and the log has no line for it", agent.title());
        let anchor = session.anchor(&signal.mark).and(agent.name());
        let finding = Raised::in_transcript(Rule::UnloggedTeardown, &signal.mark.place, anchor, message)
            .about(id)
            .agent(agent.name())
            .label("torn down here")
            .help(format!(
                "follow each signal with its cleanup\n{}",
                reclaim::cleanup_command(project, member, reason)
            ));
        // A line with a guessed time could seem to release the agent that has the name now.
        let could_mislead = member.has_namesake_on_record && signal.mark.time.is_none();
        let session_id = session.transcript.session_ids.first().cloned();
        Some(match could_mislead {
            true => finding.fix(reclaim::fix(project, &[], reason)),
            false => finding.edit(
                format!("log the teardown of {}", agent.title()),
                Edit::LogTeardown { agent: agent.id(), reason: reason.to_owned(), session_id, time },
                None,
            ),
        })
    });
    findings.collect()
}
