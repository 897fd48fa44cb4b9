//! What `audit` says of sessions that have never heard of the protocol.

use serde_json::json;

use crate::claude_records::{calls, completed, dispatches, gets, launched, lines, says, with};
use crate::project::Project;

fn history() -> Project {
    let project = Project::new();
    let agent = |minutes: u64, id: &str, kind: &str, tokens: u64| {
        let call = calls(minutes, id, "Agent", json!({"description": id, "subagent_type": kind}));
        [
            with(call, json!({"cwd": "/srv/shop"})),
            gets(minutes - 2, id, "Done.", json!({"status": "completed", "totalTokens": tokens})),
        ]
    };
    let records = [
        agent(300, "Find", "Explore", 1000),
        agent(298, "Build", "coder", 5000),
        agent(20, "Seek", "Explore", 2000),
    ];
    project.file("../home/.claude/projects/-srv-shop/s.jsonl", format!("torn\n{}", lines(&records.concat())));
    project
}

#[test]
fn audit_says_where_the_tokens_went_and_collapses_damage() {
    let project = history();
    let report =
        project.at_now(&["audit", "--all"]).exits(1).prints("8,000 tokens in 6m").prints("own history: 1.");
    assert!(!report.stdout.contains("malformed-jsonl"), "{}", report.stdout);
    let json = project.at_now(&["audit", "--all", "--format", "json"]).exits(1).json();
    assert_eq!(json["findings"][0]["rule"], "malformed-jsonl");
    assert_eq!(
        json["spending"]["by_type"][1],
        json!({"name": "Explore", "agents": 2, "tokens": 3000, "seconds": 240})
    );
    project.at_now(&["audit", "--all", "--fix"]).prints("--fix changed nothing");
}

#[test]
fn an_agent_with_no_count_of_tokens_is_not_called_free() {
    let project = history();
    let lost = [dispatches(300, "c", "Lost"), launched(300, "c", "a1"), says(100, "Next.")]
        .map(|it| with(it, json!({"sessionId": "t"})));
    project.file("../home/.claude/projects/-srv-shop/t.jsonl", lines(&lost));
    project
        .at_now(&["audit", "--all", "--verbose"])
        .prints("Lost: tokens not recorded")
        .prints("for 1 agent that leaked");
}

#[test]
fn the_timeline_squeezes_a_long_idle_stretch() {
    history()
        .at_now(&["audit", "--all", "--format", "html"])
        .prints("4h 36m with no event")
        .prints("coder: 5,000 tokens");
}

#[test]
fn the_timeline_keeps_the_time_in_which_an_agent_worked() {
    let agent = |from, to, id| vec![dispatches(from, id, "Work"), completed(to, id, id)];
    let records = [agent(90, 89, "a"), agent(89, 88, "b"), agent(88, 60, "c"), agent(30, 29, "d")].concat();
    let page =
        Project::new().file("sessions/s.jsonl", lines(&records)).at_now(&["check", "--format", "html"]);
    assert!(!page.prints("30m with no event").stdout.contains("28m with no event"));
}

#[test]
fn the_timeline_of_an_audit_collapses_damage() {
    let page = history().at_now(&["audit", "--all", "--format", "html"]).prints("own history: 1.");
    assert!(!page.stdout.contains("malformed-jsonl"));
}
