//! From an agent's start to its session's end.

use serde_json::json;

use super::{Session, is_silent, logged, project_with_registry, registered};
use crate::project::Project;

#[test]
fn an_agent_is_registered_and_cleaned_up_and_a_p8_waits() {
    let project = project_with_registry();
    let session = Session::new(&project, "s1");
    session.launch("a1", "Count the files");
    session.launch("a2", "P8-api endpoints");
    let record = &project.records()[1];
    assert_eq!([&record["name"], &record["session_id"]], ["p8-api", "s1"]);
    assert_eq!(std::path::Path::new(record["transcript_path"].as_str().unwrap()), session.file(Some("a2")));
    session.finish("a1");
    session.finish("a2");
    is_silent(session.send("SubagentStop", json!({"agent_id": "never-started"})));
    assert_eq!((registered(&project), logged(&project)), (vec!["a2".into()], vec!["a1 returned".into()]));
    assert_eq!(project.names_in("data"), ["active-agents.json", "agent-a2.state", "teardown.jsonl"]);
}

#[test]
fn a_late_dispatch_event_registers_nobody_and_a_resume_does() {
    let project = project_with_registry();
    let session = Session::new(&project, "s1");
    session.age.set(5);
    session.launch("a1", "Count the files");
    session.finish("a1");
    for status in ["completed", "async_launched"] {
        is_silent(session.post_dispatch("a1", "Count the files", status));
    }
    assert!(registered(&project).is_empty());
    session.age.set(1);
    is_silent(session.send("SubagentStart", json!({"agent_id": "a1"})));
    assert_eq!(project.records()[0]["description"], "Count the files");
    project.check(&[]).finds(&[]);
}

#[test]
fn a_heartbeat_keeps_an_agent_and_the_lead_hears_once_of_a_silent_one() {
    let project = project_with_registry();
    let session = Session::new(&project, "s1");
    session.age.set(45);
    for (id, description) in [("a1", "P8-beating"), ("a2", "P8-silent"), ("a3", "P8-in-a-call")] {
        session.launch(id, description);
    }
    session.finish("a1");
    session.finish("a2");
    session.write(
        Some("a3"),
        "assistant",
        json!([{"type": "tool_use", "id": "c", "name": "Bash"}]),
        json!(null),
    );
    session.age.set(0);
    let tool_call =
        |caller: Option<&str>| session.send("PostToolUse", json!({"agent_id": caller, "tool_name": "Read"}));
    is_silent(tool_call(Some("a1")));
    is_silent(tool_call(Some("../../unknown")));
    tool_call(None).exits(0).prints("additionalContext").prints("1 agent has gone stale: p8-silent.");
    is_silent(tool_call(None));
}

#[test]
fn the_end_of_a_session_is_audited_and_releases_only_its_own() {
    let project = project_with_registry();
    let (ours, theirs) = (Session::new(&project, "s1"), Session::new(&project, "s2"));
    ours.launch("a1", "P8-api endpoints");
    ours.launch("a2", "Build the index");
    theirs.launch("b1", "P8-api endpoints");
    ours.finish("a1");
    ours.says(None, "[P9-ACCEPT] P8-api passed.");
    ours.send("SessionEnd", json!({}))
        .exits(1)
        .complains("[missing-release] p8-api")
        .complains("[abandoned-agent]");
    assert_eq!(logged(&project), ["a1 session_ended", "a2 session_ended"]);
    is_silent(Session::new(&project, "s3").send("SessionStart", json!({})));
    is_silent(theirs.stop("Waiting."));
    assert_eq!(registered(&project), ["b1"]);
    project.check(&[]).finds(&[]);
}

#[test]
fn nothing_is_written_into_a_repository_or_for_a_user_with_no_agents() {
    let project = Project::new();
    let session = Session::new(&project, "s1");
    for event in ["SessionStart", "PostToolUse", "SubagentStop", "Stop", "SessionEnd"] {
        is_silent(session.send(event, json!({"tool_name": "Read", "last_assistant_message": "Done."})));
    }
    assert_eq!(project.names_in("../home"), [".claude"]);
    session.launch("a1", "Count the files");
    assert!(project.names_in(".").is_empty());
    assert_eq!(project.at_now(&["status"]).json()["active_agents"][0]["agent_id"], "a1");
}

#[cfg(target_os = "linux")]
#[test]
fn a_killed_session_is_reaped_by_the_next_and_a_living_one_is_not() {
    use std::io::BufRead;
    use std::process::Stdio;

    let project = project_with_registry();
    project
        .file("start.json", Session::new(&project, "s1").payload("SubagentStart", json!({"agent_id": "a1"})));
    let claude = project.home.join("claude");
    std::os::unix::fs::symlink("/bin/bash", &claude).unwrap();
    let mut host = project.command(claude);
    host.args(["-c", "teardown hook claude < start.json; echo started; read -r line"]);
    let mut host = host.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    std::io::BufReader::new(host.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    assert_eq!(project.records()[0]["host"]["pid"], host.id());

    let next = Session::new(&project, "s2").payload("SessionStart", json!({}));
    is_silent(project.run_with_input(&["hook", "claude"], &next));
    assert_eq!(registered(&project), ["a1"]);
    host.kill().and_then(|()| host.wait()).unwrap();
    is_silent(project.run_with_input(&["hook", "claude"], &next));
    assert_eq!(logged(&project), ["a1 host_gone"]);
    assert_eq!(project.names_in("data"), ["active-agents.json", "teardown.jsonl"]);
}
