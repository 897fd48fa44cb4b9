//! `teams/<team>/config.json`, which names a team's lead process and its members.

use super::layout::INFO;
use crate::input::{self, Source};
use crate::json::{Index, Json};
use crate::model::OrphanProcess;
use crate::sys::{listing, process};

/// The teammates of these sessions that live on in a pane of their own while their lead's process is gone.
pub fn orphans(session_ids: &[String]) -> Vec<OrphanProcess> {
    let teams = INFO.home().map(|home| listing::folders(&home.join("teams"))).unwrap_or_default();
    let files = teams.into_iter().map(|team| team.join("config.json")).filter(|file| file.is_file());
    let mut orphans = Vec::new();
    for bytes in files.filter_map(|file| Source::disk(file).read_raw().ok()) {
        let (text, mut index) = (input::decode(&bytes).text, Index::default());
        let [session, lead, members] =
            index.read(&text).get_many(["leadSessionId", "leadProcess", "members"]);
        if session_ids.iter().any(|id| *id == session.text()) && is_gone(lead) {
            orphans.extend(members.items().filter_map(|member| {
                let pid = process::find_by_option("--agent-id", &member.get("agentId").non_blank()?)?;
                Some(OrphanProcess { name: member.get("name").text().into(), pid })
            }));
        }
    }
    orphans
}

fn is_gone(lead: Json<'_>) -> bool {
    let [pid, started, space] =
        lead.get_many(["pid", "procStart", "pidSpace"]).map(|value| value.non_blank().unwrap_or_default());
    // A pid means nothing outside its namespace.
    let is_here =
        process::own_namespace().is_none_or(|own| space.is_empty() || space.contains(&format!("[{own}]")));
    is_here && pid.parse().is_ok_and(|pid| process::is_pid_gone(pid, started.parse().ok()))
}
