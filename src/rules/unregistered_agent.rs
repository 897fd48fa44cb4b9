//! R4: a background agent with no record.

use super::{Raised, Rule, reclaim};
use crate::finding::Edit;
use crate::outcome::State;
use crate::paths;
use crate::roster::{Agent, Project, ROOT, Session};

pub fn check(project: &Project<'_>) -> Vec<Raised> {
    let running =
        project.agents().filter(|(_, _, agent)| agent.brief.is_background && agent.state == State::Running);
    let findings = running.filter_map(|(id, session, agent)| {
        project.usable_data()?;
        let member = &project.members[id];
        // A dispatch with no time stamp is at least as old as its file.
        let is_over = member.expiry.is_some()
            || member.has_session_ended()
            || project.is_past_ceiling(session.last_word());
        if member.record.is_some()
            || member.has_namesake_on_record
            || is_over
            || project.log_line(member).is_some()
        {
            return None;
        }
        let message = format!("{} is running in the background and is not registered", agent.title());
        let time = agent.work_started().unwrap_or(project.settings.clock.now);
        let register = Edit::Register { id: agent.id(), time, fields: fields(session, agent) };
        let finding =
            Raised::at_dispatch(Rule::UnregisteredAgent, id, session, agent, message)?.help(format!(
                "register it, so that it can be reaped if it is forgotten\n{}",
                reclaim::command(project, "register", &[&agent.id()])
            ));
        Some(finding.edit(format!("register {}", agent.title()), register, None))
    });
    findings.collect()
}

fn fields(session: &Session, agent: &Agent) -> Vec<(&'static str, String)> {
    let session_id = session.transcript.session_ids.first();
    let fields = [
        ("name", Some(agent.handle()).filter(|name| *name != agent.id())),
        ("parent", (agent.parent != ROOT).then(|| session.agents[agent.parent].id())),
        ("session_id", session_id.cloned()),
        ("transcript_path", session_id.map(|_| paths::with_slashes(&session.transcript.path))),
    ];
    fields.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
}
