//! Which agent a line of the log releases, and what the log keeps.

use serde_json::{Value, json};

use crate::claude_records::lines;
use crate::project::{Project, ago};
use crate::registry::{LOG, REGISTRY, registry_of, texts};

const TOMORROW: &str = "2026-06-16T12:00:00Z";

fn release(agent: &str, time: &str) -> Value {
    json!({"agent": agent, "reason": "done", "ts": time})
}

#[test]
fn a_line_from_the_future_releases_nobody() {
    let project = Project::new();
    project.file(LOG, lines(&[release("p8-a", TOMORROW)])).file(REGISTRY, registry_of(&[("p8-a", 5)]));
    project.file("data/agent-p8-a.state", "").check(&["--fix"]).finds(&[]);
    assert_eq!(project.records().len(), 1);
}

#[test]
fn a_line_that_holds_a_record_releases_no_other() {
    let project = Project::new();
    // The clock was fast for the first agent of this name.
    project.run(&["register", "p8-a", "--now", &ago(4)]).exits(0);
    project.run(&["cleanup", "p8-a", "done", "--now", &ago(3)]).exits(0);
    project.run(&["register", "p8-a", "--now", &ago(10)]).exits(0);
    project.check(&["--fix"]).finds(&[]);
    assert_eq!(project.records().len(), 1);
}

#[test]
fn a_heartbeat_after_the_release_makes_the_fix_unsafe() {
    let project = Project::new();
    project.file(LOG, lines(&[release("p8-a", &ago(10))])).file(REGISTRY, registry_of(&[("p8-a", 20)]));
    project.aged("data/agent-p8-a.state", 1, "").check(&["--fix"]).exits(1).prints("incomplete-cleanup");
    project.aged("data/agent-p8-a.state", 10, "").check(&["--fix"]).exits(0);
    assert!(project.records().is_empty());
}

#[test]
fn a_record_is_logged_whole_though_its_release_is_there_already() {
    let (project, record) =
        (Project::new(), json!({"agent_id": "p8-a", "registered_at": ago(20), "branch": "x"}));
    project.file(LOG, lines(&[release("p8-a", &ago(10))]));
    for _ in 0..2 {
        project.file(REGISTRY, json!({"agents": [record]}).to_string()).check(&["--fix"]).exits(0);
        let log = project.log_lines();
        assert_eq!((log.len(), &log[1]["event"], &log[1]["record"]), (2, &json!("record_removed"), &record));
    }
}

#[test]
fn a_log_saved_as_an_array_keeps_its_releases() {
    let array = json!([release("p8-a", &ago(9)), release("p8-b", &ago(8))]);
    for text in [format!("{array:#}\n"), format!("{array}\n")] {
        let project = Project::new();
        project.aged(LOG, 5, text).file(REGISTRY, registry_of(&[("p8-b", 20)]));
        project.check(&[]).exits(1).prints("incomplete-cleanup");
        project.check(&["--fix", "--unsafe-fixes"]).exits(0);
        assert_eq!(texts(&project.log_lines(), "agent"), ["p8-a", "p8-b"]);
    }
}

#[test]
fn a_release_far_from_the_end_of_a_long_log_is_found() {
    let project = Project::new();
    let others = |minutes| (0..3000).map(move |number| release(&format!("p7-{number}"), &ago(minutes)));
    let log: Vec<Value> = others(900).chain([release("p8-a", &ago(80))]).chain(others(70)).collect();
    project.file(LOG, lines(&log)).file(REGISTRY, registry_of(&[("p8-a", 90)]));
    assert_eq!(project.at_now(&["reap"]).exits(0).json()["released"], 1);
    assert_eq!(project.log_lines().len(), log.len());
}

#[cfg(unix)]
#[test]
fn a_state_folder_that_cannot_be_written_is_no_finding_and_the_error_names_the_remedy() {
    use std::os::unix::fs::PermissionsExt;
    let project = Project::new();
    let start =
        json!({"hook_event_name": "SubagentStart", "session_id": "s", "cwd": project.root, "agent_id": "a"});
    project.run_with_input(&["hook", "claude"], start.to_string()).exits(0);
    let projects = "../home/.local/state/teardown/projects";
    let log = project.path(projects).join(&project.names_in(projects)[0]).join("teardown.jsonl");
    project.file(&log, "");
    std::fs::set_permissions(&log, PermissionsExt::from_mode(0o444)).unwrap();
    let audit = project.run(&["audit", "--format", "json"]).exits(0).json();
    assert_eq!((&audit["findings"], &audit["summary"]["data_dirs"]), (&json!([]), &json!(1)));
    project.run(&["cleanup", "a", "done"]).exits(2).complains("writable_roots");
}

#[test]
fn a_byte_order_mark_in_the_middle_of_the_log_costs_no_line() {
    let old = |count| lines(&vec![release("p7-old", &ago(900)); count]);
    let utf16 = format!("\u{feff}{}", old(150)).encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    // The 64 KiB that are read first start at the line end just before the mark.
    let end = [utf16, vec![b'\n'; 64 << 10]].concat();
    let log = [old(2000).as_bytes(), &end[..(64 << 10) - 1]].concat();
    let project = Project::new();
    project.file(LOG, &log).file(REGISTRY, registry_of(&[("p8-a", 90)])).at_now(&["reap"]).exits(0);
    assert!(std::fs::read(project.path(LOG)).unwrap().starts_with(&log));
}
