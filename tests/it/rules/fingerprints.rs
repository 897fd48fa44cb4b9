//! Users keep fingerprints in logs and baselines.

use super::lay_out;
use crate::project::{PROGRAM, Project, Run};

const SCENE: &str = r#"
[P9-验收] P8-cart、P8-tax 通过
p7-tax: dispatch_task p7-rates
# transcripts/s1.jsonl
{"type":"assistant","uuid":"u1","sessionId":"s1","timestamp":"2026-06-15T11:00:00Z","message":{"content":[{"type":"text","text":"[ACCEPT] p8-mail"}]}}
# data/active-agents.json
[{"id": "p8-old", "created_at": "2026-06-15T08:00:00Z"}]
# data/agent-p7-x.state 300
# data/teardown.jsonl
not json"#;

fn fingerprints(run: &Run) -> Vec<String> {
    let report = run.json();
    let mut all: Vec<String> = report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|found| format!("{} {}", found["rule"], found["fingerprint"]).replace('"', ""))
        .collect();
    all.sort();
    all
}

fn scene() -> Project {
    lay_out(SCENE).0
}

#[test]
fn they_never_change() {
    insta::assert_snapshot!(fingerprints(&scene().check(&[])).join("\n"), @"
    malformed-jsonl 5105b04af063f7cd0301a7930ad32df4
    missing-release 949a891c5f8571adafcc21c42c80fcb9
    missing-release b23afbc31663b3c7cb86339269bce989
    missing-release f2f509e16801cfbd1a18116bff81e7a8
    recursive-dispatch fbdd8868be487e4a7ea4c8115dd46ec4
    stale-agent 1a60e02b05cabe9895789942cc8d4c76
    stale-state 29267824fdcafc36712059709dad3678
    ");
}

#[test]
fn they_outlast_the_clock_the_working_directory_and_added_lines() {
    let project = scene();
    let before = fingerprints(&project.check(&[]));
    project.file("transcripts/t.md", format!("Hello.\n\n{}More.\n", project.read("transcripts/t.md")));
    let mut elsewhere = project.command(PROGRAM);
    elsewhere.current_dir(project.path("data")).args([
        "check",
        "..",
        "--format",
        "json",
        "--now",
        "2026-06-15T12:20:00Z",
    ]);
    assert_eq!(fingerprints(&Run::of(&mut elsewhere)), before);
}

#[test]
fn the_same_words_said_twice_are_two_findings() {
    let (project, _) = lay_out("dispatch_task p8-a\n[ACCEPT] p8-a\ndispatch_task p8-a\n[ACCEPT] p8-a");
    let found = fingerprints(&project.check(&[]));
    assert!(found.len() == 2 && found[0] != found[1], "{found:?}");
}
