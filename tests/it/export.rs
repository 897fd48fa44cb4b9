//! `teardown export`.

use crate::claude_records::{completed, dispatches, lines, says};
use crate::project::{Project, ago};
use crate::registry::texts;

fn rules(project: &Project, folder: &str) -> Vec<String> {
    let report = project.check(&[folder]).json();
    let mut rules: Vec<String> =
        texts(report["findings"].as_array().unwrap(), "rule").into_iter().map(Into::into).collect();
    rules.sort();
    rules
}

#[test]
fn an_export_has_the_findings_of_its_transcript() {
    let faults = [
        ("missing-release", "dispatch_task p8-a\n[P9-验收] P8-a 通过"),
        ("recursive-dispatch", "dispatch_task p7-a\np7-a: dispatch_task p7-b"),
        ("malformed-signal", "dispatch_task p8-a\n[TEARDOWN] p8-a"),
        (
            "upward-teardown",
            "dispatch_task p8-a\np8-a: dispatch_task p7-b\np7-b: [TEARDOWN] p8-a | reason: done",
        ),
        (
            "use-after-teardown",
            "dispatch_task p8-a\n[TEARDOWN] p8-a | reason: done\n[REASSIGN] p8-a | next_task: T",
        ),
        ("uncascaded-rotation", "P10: dispatch_task p9-a\np9-a: dispatch_task p8-b\n[P10-换届] p9-a"),
    ];
    for (rule, text) in faults {
        let project = Project::new();
        project.file("sessions/chat.md", text).run(&["export", "sessions"]).exits(0);
        assert_eq!([rules(&project, "sessions"), rules(&project, "transcripts")], [[rule], [rule]]);
    }
}

#[test]
fn an_export_holds_no_words_and_only_grows() {
    let (project, file) = (Project::new(), "../home/.claude/projects/p/s.jsonl");
    let mut records = vec![
        dispatches(9, "c", "P8-api secret plan"),
        completed(8, "c", "a1"),
        says(7, "[P9-ACCEPT] p8-api passed"),
    ];
    let export = |records: &[serde_json::Value]| {
        project.file(file, lines(records)).run(&["export", "--all"]).exits(0);
        project.read(format!("transcripts/{}", project.names_in("transcripts").concat()))
    };
    let first = export(&records);
    project.run(&["export", "--all"]).prints("Unchanged: 1");
    records.push(says(6, "[TEARDOWN] p8-api | reason: the secret is out"));
    let second = export(&records);
    assert!(
        second.starts_with(&first) && second.len() > first.len() && !second.contains("secret"),
        "{second}"
    );
    project.check(&[]).finds(&[]);
}

#[test]
fn every_step_that_an_export_writes_is_read_back() {
    let check = |events: &[&str]| {
        let line = |event: &&str| format!(r#"{{"event":"{event}","agent":"p8-a","ts":"{}"}}"#, ago(300));
        let lines: Vec<String> = ["dispatch"].iter().chain(events).map(line).collect();
        rules(Project::new().file("transcripts/a.jsonl", lines.join("\n")), "transcripts")
    };
    assert_eq!(check(&[]), ["abandoned-agent"]);
    assert_eq!(check(&["stop"]), [""; 0]);
    assert_eq!(check(&["return", "resume"]), ["abandoned-agent"]);
    assert_eq!(check(&["return", "teardown", "instruct"]), ["malformed-signal", "use-after-teardown"]);
    assert_eq!(check(&["return", "accept", "reject"]), [""; 0]);
}

#[test]
fn an_export_of_nothing_says_where_it_looked() {
    Project::new().run(&["export"]).exits(0).complains("Looked in:");
}

#[test]
fn two_files_of_one_session_do_not_overwrite_each_other() {
    let project = Project::new();
    let accepts = |name: &str| lines(&[says(7, &format!("[P9-ACCEPT] {name} passed"))]);
    project.file("sessions/a/s.jsonl", accepts("p8-a")).file("sessions/b/s.jsonl", accepts("p8-b"));
    project.run(&["export", "sessions"]).exits(0);
    assert_eq!(rules(&project, "transcripts"), ["missing-release"; 2]);
}

#[test]
fn an_export_raises_nothing_of_a_working_agent_or_a_quoted_signal() {
    let project = Project::new();
    project.file("sessions/s.jsonl", lines(&[dispatches(45, "c", "Build")]));
    let quoted =
        "dispatch_task p8-a\n```\n[TEARDOWN] p8-a | reason: done\n```\n[REASSIGN] p8-a | next_task: T";
    project.file("sessions/chat.md", quoted).run(&["export", "sessions"]).prints("2 sessions");
    project.check(&["transcripts"]).finds(&[]);
}
