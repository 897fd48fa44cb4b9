//! The hooks leave a working agent its record, however its session goes on.

use serde_json::json;

use super::{Session, is_silent, logged, project_with_registry, registered};
use crate::claude_records::{hears, lines, with};

#[test]
fn a_background_agent_outlives_its_session_and_moves_to_the_next() {
    let project = project_with_registry();
    let first = Session::new(&project, "s1");
    first.launch("a1", "P8-api build");
    first.launch("a2", "P8-web build");
    first.finish("a2");
    is_silent(first.send("SessionEnd", json!({"reason": "clear"})));
    assert_eq!(
        (registered(&project), logged(&project)),
        (vec!["a1".into()], vec!["a2 session_ended".into()])
    );

    let second = Session::new(&project, "s2");
    is_silent(second.send("PostToolUse", json!({"agent_id": "a1", "tool_name": "Bash"})));
    assert_eq!(
        (&project.records()[0]["session_id"], &project.records()[0]["name"]),
        (&json!("s2"), &json!("p8-api"))
    );
}

#[test]
fn an_agent_that_was_taken_for_dead_is_registered_again_and_one_that_was_released_is_not() {
    let project = project_with_registry();
    let session = Session::new(&project, "s1");
    session.age.set(60);
    session.launch("a1", "Build");
    session.says(Some("a1"), "Thinking.");
    session.launch("a2", "Test");
    project.run(&["cleanup", "a2", "not_needed", "--now", &crate::project::ago(50)]).exits(0);
    assert_eq!(project.at_now(&["reap"]).json()["released"], 1);
    session.age.set(0);
    for agent in ["a1", "a2", "never-started"] {
        is_silent(session.send("PostToolUse", json!({"agent_id": agent, "tool_name": "Bash"})));
    }
    assert_eq!(registered(&project), ["a1"]);
}

#[test]
fn an_agent_that_is_logged_as_ended_stays_abandoned() {
    let project = project_with_registry();
    let session = Session::new(&project, "s1");
    session.launch("a1", "Build");
    session.send("SessionEnd", json!({"reason": "other"})).exits(1).complains("abandoned-agent");
    assert_eq!(logged(&project), ["a1 session_ended"]);
    let path = session.file(None);
    project.check(&[path.to_str().unwrap(), "--data-dir", "data"]).prints("abandoned-agent");
}

#[test]
fn a_teammate_in_a_pane_is_an_agent_to_the_hooks() {
    let project = project_with_registry();
    let (lead, pane) = (Session::new(&project, "s1"), Session::new(&project, "s2"));
    lead.age.set(60);
    is_silent(lead.post_dispatch("p7-api@shop", "API", "teammate_spawned"));
    let first =
        with(hears(60, "Build."), json!({"sessionId": "s2", "teamName": "shop", "agentName": "p7-api"}));
    project.file(pane.file(None), lines(&[first]));

    is_silent(pane.send("PostToolUse", json!({"agent_type": "general-purpose", "tool_name": "Read"})));
    assert_eq!(project.at_now(&["reap"]).json()["released"], 0);
    let dispatch =
        json!({"agent_type": "general-purpose", "tool_name": "Agent", "tool_input": {"description": "Help"}});
    pane.send("PreToolUse", dispatch).prints("deny");
    is_silent(pane.send("Stop", json!({"agent_type": "general-purpose"})));
    assert_eq!(logged(&project), ["p7-api@shop returned"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_teammate_is_known_by_its_command_line_before_its_transcript_is_written() {
    let project = project_with_registry();
    let pane = Session::new(&project, "s2");
    let dispatch =
        json!({"agent_type": "general-purpose", "tool_name": "Agent", "tool_input": {"description": "Help"}});
    project.file("call.json", pane.payload("PreToolUse", dispatch));
    std::os::unix::fs::symlink("/bin/sh", project.path("claude")).unwrap();
    let is_denied = |name: &str| {
        let mut host = project.command(project.path("claude"));
        host.args([
            "-c",
            "teardown hook claude <call.json; exit",
            "--agent-name",
            name,
            "--team-name",
            "shop",
        ]);
        String::from_utf8(host.output().unwrap().stdout).unwrap().contains("deny")
    };

    project.file(pane.file(None), lines(&[json!({"type": "mode", "sessionId": "s2"})]));
    assert_eq!(["p7-api", "p8-api", "team-lead"].map(is_denied), [true, false, false]);
    std::fs::remove_file(pane.file(None)).unwrap();
    assert!(is_denied("p7-api"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_live_host_keeps_its_agents_from_another_terminals_end_and_from_the_ttl() {
    use std::io::BufRead;
    use std::process::Stdio;
    let project = project_with_registry();
    let session = Session::new(&project, "s1");
    project.file("start.json", session.payload("SubagentStart", json!({"agent_id": "a1"})));
    std::os::unix::fs::symlink("/bin/sh", project.path("claude")).unwrap();
    let script =
        format!("teardown hook claude --now {} <start.json; echo; read line", crate::project::ago(90));
    let mut host = project.command(project.path("claude"));
    let mut host = host.args(["-c", &script]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    std::io::BufReader::new(host.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();

    is_silent(session.send("SessionEnd", json!({"reason": "other"})));
    // It has no transcript, so nothing shows that it is idle.
    assert_eq!(project.at_now(&["reap"]).json()["released"], 0);
    drop(host.stdin.take());
    host.wait().unwrap();
    project.at_now(&["reap"]).exits(0);
    assert_eq!(logged(&project), ["a1 host_gone"]);
}
