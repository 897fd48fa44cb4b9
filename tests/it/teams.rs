//! Claude Code's agents beyond the plain dispatch: teammates, workflows, skills and those that change session.

use serde_json::{Value, json};

use crate::claude_records::{
    calls, dispatches, enqueued, gets, hears, launched, lines, notice, own, says, with,
};
use crate::project::{Project, ago};

pub const LEAD: &str = "sessions/s.jsonl";

pub fn spawns(minutes: u64, name: &str) -> Vec<Value> {
    let (call, id) = (format!("spawn-{name}-{minutes}"), format!("{name}@shop"));
    let input = json!({"name": name, "team_name": "shop", "description": "Review", "prompt": "Review."});
    let result = json!({"status": "teammate_spawned", "teammate_id": id, "agent_id": id, "name": name});
    vec![calls(minutes, &call, "Agent", input), gets(minutes, &call, "Spawned.", result)]
}

pub fn tells(minutes: u64, name: &str, message: Value) -> Vec<Value> {
    let call = format!("tell-{name}-{minutes}");
    let input = json!({"to": name, "message": message});
    vec![calls(minutes, &call, "SendMessage", input), gets(minutes, &call, "Sent.", json!({"success": true}))]
}

pub fn posts(minutes: u64, name: &str, message: Value) -> Vec<Value> {
    vec![hears(
        minutes,
        &format!("<teammate-message teammate_id=\"{name}\">\n{message}\n</teammate-message>"),
    )]
}

pub fn idles(minutes: u64, name: &str, since: u64) -> Vec<Value> {
    posts(minutes, name, json!({"type": "idle_notification", "from": name, "timestamp": ago(since)}))
}

/// Each agent as `name depth state`, where a running one that nothing keeps alive is `lost`.
fn agents(project: &Project) -> Vec<String> {
    let tree = project.at_now(&["tree", "--format", "json", "sessions"]).json();
    let agents =
        tree["sessions"].as_array().unwrap().iter().flat_map(|session| session["agents"].as_array().unwrap());
    let row = |agent: &Value| {
        let is_lost = agent["state"] == "running" && agent["at_work"] == false;
        format!(
            "{} {} {}",
            agent["name"],
            agent["depth"],
            if is_lost { json!("lost") } else { agent["state"].clone() }
        )
    };
    agents.map(|agent| row(agent).replace('"', "")).collect()
}

fn agents_of(lead: &[Vec<Value>]) -> Vec<String> {
    agents(Project::new().file(LEAD, lines(&lead.concat())))
}

#[test]
fn a_notice_may_be_queued_above_its_dispatch() {
    let lead = vec![
        hears(90, "Go."),
        enqueued(80, &notice("a1", "completed")),
        dispatches(85, "c", "Sort"),
        launched(85, "c", "a1"),
    ];
    assert_eq!(agents_of(&[lead]), ["Sort 1 returned"]);
}

#[test]
fn only_an_idle_notice_from_after_the_last_work_is_a_return() {
    let asked = [spawns(20, "docs"), tells(10, "docs", json!("And the index."))].concat();
    assert_eq!(agents_of(&[asked.clone(), idles(5, "docs", 15)]), ["docs 1 running"]);
    assert_eq!(
        agents_of(&[asked.clone(), posts(5, "docs", json!({"type": "permission_request"}))]),
        ["docs 1 running"]
    );
    assert_eq!(agents_of(&[asked, idles(5, "docs", 6)]), ["docs 1 returned"]);
}

#[test]
fn a_name_may_be_used_again() {
    let shutdown = [
        tells(15, "docs", json!({"type": "shutdown_request"})),
        posts(15, "docs", json!({"type": "shutdown_approved"})),
    ];
    assert_eq!(
        agents_of(&[spawns(20, "docs"), shutdown.concat(), spawns(10, "docs")]),
        ["docs 1 released", "docs 1 running"]
    );
}

#[test]
fn a_teammate_in_a_pane_joins_its_lead() {
    let project = Project::new();
    project.file(LEAD, lines(&spawns(90, "p7-db")));
    assert_eq!(agents(&project), ["p7-db 1 lost"]);
    let pane = [hears(90, "Review."), dispatches(2, "c", "Help"), launched(2, "c", "a1")];
    let pane = pane
        .map(|record| with(record, json!({"sessionId": "pane", "teamName": "shop", "agentName": "p7-db"})));
    project.file("sessions/pane.jsonl", lines(&pane));
    assert_eq!(agents(&project), ["p7-db 1 running", "Help 2 running"]);
    project.check(&[]).finds(&[("recursive-dispatch", "sessions/pane.jsonl", 2)]);
}

#[test]
fn an_api_error_is_no_return() {
    let project = Project::new();
    let error = with(says(80, "Limit reached."), json!({"isApiErrorMessage": true, "error": "rate_limit"}));
    project.file(LEAD, lines(&[dispatches(90, "c", "Port"), launched(90, "c", "a1"), says(1, "Next.")]));
    project.file("sessions/s/subagents/agent-a1.jsonl", own("a1", &[hears(90, "Do c."), error]));
    project.check(&[]).finds(&[("abandoned-agent", LEAD, 1)]);
}

#[test]
fn an_agent_that_goes_on_in_the_next_session_is_one_agent() {
    let project = Project::new();
    let next = |record: Value| with(record, json!({"sessionId": "next"}));
    project.file(LEAD, lines(&[dispatches(90, "c", "Port"), launched(90, "c", "a1")]));
    project.file("sessions/s/subagents/agent-a1.jsonl", own("a1", &[hears(90, "Do c.")]));
    project.file("sessions/next.jsonl", lines(&[next(hears(70, &notice("a1", "completed")))]));
    project.file(
        "sessions/next/subagents/agent-a1.jsonl",
        own("a1", &[with(next(says(70, "Ported.")), json!({"parentUuid": "earlier"}))]),
    );
    assert_eq!(agents(&project), ["Port 1 returned"]);
}

#[test]
fn a_forked_skill_is_an_agent() {
    let project = Project::new();
    let result = json!({"success": true, "commandName": "deep", "status": "forked", "agentId": "a1", "result": "Done."});
    project.file(
        LEAD,
        lines(&[calls(9, "c", "Skill", json!({"skill": "deep"})), gets(5, "c", "Done.", result)]),
    );
    project.file(
        "sessions/s/subagents/agent-a1.jsonl",
        own("a1", &[hears(9, "Dig."), dispatches(8, "d", "Help")]),
    );
    let depths: Vec<bool> = agents(&project).iter().map(|agent| agent.starts_with("Help 2")).collect();
    assert_eq!(depths, [false, true]);
}

#[test]
fn an_old_session_that_just_stops_has_no_outcome() {
    let project = Project::new();
    project.file(LEAD, lines(&[dispatches(9000, "c", "Port")]));
    project.at_now(&["tree", "sessions"]).prints("1 with no recorded outcome");
}
