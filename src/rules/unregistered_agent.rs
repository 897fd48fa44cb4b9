//! R4: a background agent with no record.

use super::commands;
use super::rule_finding::RuleFinding;
use crate::base::paths;
use crate::messages::{DataAdvice, DataFinding, FixSummary};
use crate::model::{AgentState, Edit, Rule};
use crate::roster::{Agent, Context, ROOT, Session};

pub fn check(context: &Context<'_>) -> Vec<RuleFinding> {
    let running = context
        .agents()
        .filter(|(_, _, agent)| agent.dispatch.is_background && agent.state == AgentState::Running);
    let findings = running.filter_map(|(id, session, agent)| {
        context.usable_data()?;
        let tracked = &context.tracked_agents[id];
        // A dispatch with no time stamp is at least as old as its file.
        let is_over = tracked.expiry.is_some()
            || tracked.has_session_ended()
            || context.is_past_ceiling(session.last_timestamp());
        if tracked.record.is_some()
            || tracked.shares_name_with_record
            || is_over
            || context.log_line(tracked).is_some()
        {
            return None;
        }
        let message = DataFinding::Unregistered { agent: agent.title() };
        let time = agent.work_started().unwrap_or(context.settings.clock.now);
        let register = Edit::Register { id: agent.id(), time, fields: fields(session, agent) };
        let finding = RuleFinding::at_dispatch(Rule::UnregisteredAgent, id, session, agent, message)?
            .help(DataAdvice::Register)
            .exact(commands::registry_command(context, "register", &[&agent.id()]));
        Some(finding.edit(FixSummary::Register { agent: agent.title() }, register, None))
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
