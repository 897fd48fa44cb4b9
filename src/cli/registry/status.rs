//! `teardown status`.

use super::context::{RegistryArgs, RegistryContext};
use super::table;
use crate::base::time::{self, Clock, Duration, Time};
use crate::cli::exit::Exit;
use crate::engine::{self, AgentStatus};
use crate::json::{self, Fields, Index};
use crate::messages::{Column, Count, Elapsed, Noun, RegistryText, Result, StateName};
use crate::store::Snapshot;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    context: RegistryArgs,
}

pub fn run(Args { context }: Args) -> Result<Exit> {
    let context = RegistryContext::new(context)?;
    let settings = &context.settings;
    let mut snapshots: Vec<Snapshot> =
        context.dirs.iter().map(|dir| context.load(dir)).collect::<Result<_>>()?;
    let statuses: Vec<Vec<AgentStatus>> =
        snapshots.iter_mut().map(|snapshot| engine::agent_statuses(snapshot, settings)).collect();
    let agents = statuses
        .iter()
        .zip(&snapshots)
        .flat_map(|(agents, snapshot)| agents.iter().map(move |agent| (agent, snapshot)));
    let agents: Vec<(&AgentStatus, &Snapshot)> = agents.collect();
    let (stale, active): (Vec<_>, Vec<_>) = agents.iter().partition(|(agent, _)| agent.is_stale);
    let list = |agents: &[(&AgentStatus, &Snapshot)]| {
        json::array(agents.iter().map(|(agent, snapshot)| json(agent, snapshot, settings.clock)))
    };
    let summary = Fields::default().raw("active_agents", list(&active)).raw("stale_agents", list(&stale));
    let summary = summary.raw("total", agents.len()).raw("stale_count", stale.len());
    context.print(&context.dirs, &summary.raw("ttl_minutes", settings.ttl.as_secs_f64() / 60.0), || {
        let (total, ttl) = (Count(agents.len(), Noun::Agent), Elapsed(settings.ttl));
        let closing = match stale.len() {
            0 => RegistryText::NoneStale { total, ttl },
            stale => RegistryText::SomeStale { total, stale, ttl },
        };
        let rows = agents.iter().map(|(agent, snapshot)| row(agent, snapshot, settings.clock));
        table::table([Column::Agent, Column::Name, Column::Age, Column::Idle, Column::State], rows, closing)
    })
}

fn json(agent: &AgentStatus, snapshot: &Snapshot, clock: Clock) -> Fields {
    let minutes = |then: Option<Time>| match then {
        Some(then) => format!("{:.1}", clock.since(then).max(Duration::ZERO).as_secs_f64() / 60.0),
        None => "null".to_owned(),
    };
    Fields::from_json(Index::default().read(snapshot.registry.record_text(agent.record)))
        .raw("age_minutes", minutes(snapshot.registry.records[agent.record].dispatched))
        .raw("idle_minutes", minutes(agent.last_activity))
        .raw("stale", agent.is_stale)
}

fn row(agent: &AgentStatus, snapshot: &Snapshot, clock: Clock) -> [String; 5] {
    let record = &snapshot.registry.records[agent.record];
    let since = |then: Option<Time>| then.map(|then| time::show_duration(clock.since(then)));
    let state = Some(if agent.is_stale { StateName::Stale } else { StateName::Active }.to_string());
    let name = record.name.clone().or_else(|| record.description.clone());
    [record.id.clone(), name, since(record.dispatched), since(agent.last_activity), state]
        .map(|cell| cell.unwrap_or_else(|| "-".to_owned()))
}
