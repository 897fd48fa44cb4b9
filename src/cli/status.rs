//! `teardown status`.

use super::Status;
use super::keeper::{self, Keeper};
use crate::data::{Fields, Snapshot};
use crate::engine::{self, Standing};
use crate::error::Result;
use crate::json::Index;
use crate::time::{self, Clock, Duration, Time};
use crate::words;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    keeper: keeper::Args,
}

pub fn run(Args { keeper }: Args) -> Result<Status> {
    let keeper = Keeper::new(keeper)?;
    let (mut snapshot, settings) = (keeper.look()?, &keeper.settings);
    let agents = engine::standing(&mut snapshot, settings);
    let (stale, active): (Vec<&Standing>, Vec<&Standing>) = agents.iter().partition(|agent| agent.is_stale);
    let list = |agents: &[&Standing]| {
        keeper::json_list(agents.iter().map(|agent| json(agent, &snapshot, settings.clock)))
    };
    let summary = Fields::default().raw("active_agents", list(&active)).raw("stale_agents", list(&stale));
    let summary = summary.raw("total", agents.len()).raw("stale_count", stale.len());
    keeper.print(&summary.raw("ttl_minutes", settings.ttl.as_secs_f64() / 60.0), || {
        let advice = if stale.is_empty() { "" } else { " `teardown reap` reclaims the stale ones." };
        let (total, ttl) = (words::count(agents.len(), "agent"), time::show_duration(settings.ttl));
        let closing = format!("{total} registered, {} stale. The TTL is {ttl}.{advice}", stale.len());
        let rows = agents.iter().map(|agent| row(agent, &snapshot, settings.clock));
        keeper::table(["AGENT", "NAME", "AGE", "IDLE", "STATE"], rows, &closing)
    })
}

fn json(agent: &Standing, snapshot: &Snapshot, clock: Clock) -> Fields {
    let minutes = |then: Option<Time>| match then {
        Some(then) => format!("{:.1}", clock.since(then).max(Duration::ZERO).as_secs_f64() / 60.0),
        None => "null".to_owned(),
    };
    Fields::of(Index::default().read(snapshot.record_text(agent.record)))
        .raw("age_minutes", minutes(snapshot.registry.records[agent.record].dispatched))
        .raw("idle_minutes", minutes(agent.last_activity))
        .raw("stale", agent.is_stale)
}

fn row(agent: &Standing, snapshot: &Snapshot, clock: Clock) -> [String; 5] {
    let record = &snapshot.registry.records[agent.record];
    let since = |then: Option<Time>| then.map(|then| time::show_duration(clock.since(then)));
    let state = Some(if agent.is_stale { "stale" } else { "active" }.to_owned());
    let name = record.name.clone().or_else(|| record.description.clone());
    [record.id.clone(), name, since(record.dispatched), since(agent.last_activity), state]
        .map(|cell| cell.unwrap_or_else(|| "-".to_owned()))
}
