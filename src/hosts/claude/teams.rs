//! `teams/<team>/config.json`, which names a team's lead process and its members.

use super::layout::INFO;
use crate::hosts::files;
use crate::json::Json;
use crate::model::OrphanProcess;
use crate::sys::{listing, process};

/// The teammates of these sessions that live on in a pane of their own while their lead's process is gone.
pub fn orphans(session_ids: &[String]) -> Vec<OrphanProcess> {
    let teams = INFO.home().map(|home| listing::folders(&home.join("teams"))).unwrap_or_default();
    let of_team = |team: Json<'_>| {
        let [session, lead, members] = team.get_many(["leadSessionId", "leadProcess", "members"]);
        let is_orphaned = session_ids.iter().any(|id| *id == session.text()) && is_gone(lead);
        let running = members.items().filter(|_| is_orphaned).filter_map(|member| {
            let pid = process::find_by_option("--agent-id", &member.get("agentId").non_blank()?)?;
            Some(OrphanProcess { name: member.get("name").text().into(), pid })
        });
        running.collect::<Vec<_>>()
    };
    teams.iter().filter_map(|team| files::read_json(&team.join("config.json"), of_team)).flatten().collect()
}

fn is_gone(lead: Json<'_>) -> bool {
    let [pid, started, space] =
        lead.get_many(["pid", "procStart", "pidSpace"]).map(|value| value.non_blank().unwrap_or_default());
    // A pid means nothing outside its namespace.
    let is_here =
        process::own_namespace().is_none_or(|own| space.is_empty() || space.contains(&format!("[{own}]")));
    is_here && pid.parse().is_ok_and(|pid| process::is_pid_gone(pid, started.parse().ok()))
}
