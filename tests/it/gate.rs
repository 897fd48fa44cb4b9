//! The commit and CI gates, on repositories as they are.

use serde_json::json;

use crate::claude_records::{calls, completed, dispatches, hears, lines, says, with};
use crate::project::{Project, Run};
use crate::registry::{LOG, REGISTRY, registry_of};

const FAULT: &str = "[P9-ACCEPT] p8-api passed.\n";

#[test]
fn a_session_stops_a_commit_once_its_turn_is_over() {
    let project = Project::new();
    project.file("a.txt", "").init_git().commit_all(60);
    let folder = project.root.to_string_lossy().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let check = |last: &[serde_json::Value], minutes: u64, flag: &str| {
        let start =
            [hears(9, "Go."), dispatches(9, "c", "P8-api build"), completed(8, "c", "a1"), says(7, FAULT)];
        let records: Vec<_> = start
            .iter()
            .chain(last)
            .map(|record| with(record.clone(), json!({"cwd": project.root})))
            .collect();
        project.aged(format!("../home/.claude/projects/{folder}/s.jsonl"), minutes, lines(&records));
        project.check(&["--staged", flag]).status
    };
    let commits = calls(5, "g", "Bash", json!({"command": "git commit"}));
    assert_eq!(check(&[], 1, "--quiet"), 0);
    assert_eq!(check(&[], 1, "--sessions"), 1);
    assert_eq!(check(&[], 90, "--sessions"), 0);
    assert_eq!(check(std::slice::from_ref(&commits), 1, "--sessions"), 0);
    assert_eq!(check(&[hears(6, "Commit."), commits], 1, "--sessions"), 1);
    project.file("teardown.toml", "sessions = true");
    assert_eq!(check(&[], 1, "--quiet"), 1);
    project.check(&["--staged", "--quiet"]).complains("teardown audit --fix");
}

#[test]
fn a_merge_commit_is_checked() {
    let project = Project::new();
    project.file("a.txt", "").init_git().commit_all(60).git(&["checkout", "-b", "side"]);
    project.file("transcripts/a.md", FAULT).commit_all(50).git(&["checkout", "-"]);
    project.run(&["install", "git"]).exits(0).prints("nothing to check yet");
    Run::of(project.command("git").args(["merge", "--no-ff", "-m", "Merge", "side"]))
        .exits(1)
        .complains("never released");
}

#[test]
fn a_hook_manager_keeps_its_hook() {
    let project = Project::new();
    project.init_git().file(".git/hooks/pre-commit", "#!/bin/sh\n# https://pre-commit.com\n");
    project
        .file(".pre-commit-config.yaml", "- id: teardown\n")
        .run(&["install", "git"])
        .exits(0)
        .prints("no second check");
    project.git(&["config", "core.hooksPath", ".husky/_"]);
    project.run(&["install", "git"]).exits(2).complains(".husky/pre-commit");
}

#[test]
fn the_index_is_read_through_its_filter_and_outside_a_sparse_checkout() {
    let project = Project::new();
    project
        .init_git()
        .file(".gitattributes", "data/* filter=turn\n")
        .file(REGISTRY, registry_of(&[("p8-old", 600)]));
    for side in ["filter.turn.clean", "filter.turn.smudge"] {
        project.git(&["config", side, "tr a-z n-za-m"]);
    }
    project.commit_all(5).git(&["sparse-checkout", "set", "src"]);
    project.check(&["--staged"]).lists(&[("stale-agent", REGISTRY, 1)]);
}

#[test]
fn live_records_in_git_are_warned_of() {
    let project = Project::new();
    let record = json!([{"agent_id": "a", "registered_at": crate::project::ago(1), "host": null}]);
    project.init_git().file(REGISTRY, record.to_string()).file(LOG, "").git(&["add", "."]);
    project.check(&["--staged", "--quiet"]).exits(0).complains("data/agent-*.state").complains("merge=union");
    project.run(&["install", "claude"]).prints("merge=union");
    project.file(".gitignore", "data\n").git(&["rm", "-r", "--cached", "data"]);
    assert!(!project.run(&["doctor"]).stdout.contains(".git"));
}

#[test]
fn one_registrys_baseline_does_not_hide_anothers_damage() {
    let project = Project::new();
    project.aged("a/data/active-agents.json", 5, "{").check(&["--write-baseline", "known.json"]);
    project.check(&["--baseline", "known.json"]).exits(0);
    project.file("a/data/active-agents.json", "[]").aged("b/data/active-agents.json", 5, "{");
    project.check(&["--baseline", "known.json"]).exits(1);
}

#[cfg(unix)]
#[test]
fn control_characters_stay_text_and_a_suggested_command_means_its_agent() {
    let project = Project::new();
    project.file(REGISTRY, registry_of(&[("a\t\u{9b}##[b", 99), ("a b", 1)]));
    let report = project.check(&[]);
    assert!(!report.stdout.contains('\u{9b}') && !project.at_now(&["check"]).stdout.contains("##["));
    let command = report.json()["findings"][0]["help"].as_str().unwrap().lines().last().unwrap().to_owned();
    Run::of(project.command("sh").args(["-c", &command])).exits(0);
    assert_eq!(crate::registry::texts(&project.records(), "agent_id"), ["a b"]);
}

#[test]
fn doubtful_words_are_refused() {
    let project = Project::new();
    project.run(&["init"]).exits(2).complains("is no command, file or folder");
    project.run(&["check", "--ttl", "1M"]).exits(2).complains("not a duration");
    project.run(&["register", "a", r#"{"dispatch_time": null}"#]).exits(2).complains("cannot be read");
    assert_ne!(project.run(&["--ttl", "5m", "hook", "claude"]).status, 2);
}

#[test]
fn sarif_keeps_what_github_accepts_and_the_errors_first() {
    let project = Project::new();
    project.file("transcripts/a.md", "[TEARDOWN] p8-api\n").file("transcripts/b.jsonl", "{\n".repeat(25_000));
    let log = project.at_now(&["check", "--format", "sarif"]).exits(1).json();
    let results = log["runs"][0]["results"].as_array().unwrap();
    assert_eq!(results.len(), 25_000);
    assert!(results.iter().all(|result| result["level"] == "error"));
    assert!(log["runs"][0]["invocations"].to_string().contains("25000"));
}

#[test]
fn a_repository_that_git_refuses_is_noted() {
    let project = Project::new();
    project.file(REGISTRY, "[]").file("data/agent-a.state", "").init_git().commit_all(600);
    let mut check = project.command(crate::project::PROGRAM);
    Run::of(check.arg("check").env("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")).prints("dubious ownership");
}

#[cfg(any(windows, target_os = "macos"))]
#[test]
fn letter_case_does_not_hide_or_double_a_file() {
    let project = Project::new();
    project.file("DATA/Active-Agents.json", registry_of(&[("p8-old", 600)])).file("transcripts/a.md", FAULT);
    let count = |args: &[&str]| project.check(args).json()["findings"].as_array().unwrap().len();
    assert_eq!(count(&[]), 2);
    assert_eq!(count(&["DATA/Active-Agents.json"]), 1);
    #[cfg(windows)]
    assert_eq!(count(&["transcripts/a.md", "TRANSCRIPTS/A.MD"]), count(&["transcripts/a.md"]));
}

#[cfg(windows)]
#[test]
fn wildcards_and_the_home_folder_are_expanded() {
    let project = Project::new();
    project.file("transcripts/a.md", FAULT).file("../home/b.md", FAULT);
    project.check(&[r"transcripts\*.md"]).finds(&[("missing-release", "transcripts/a.md", 1)]);
    project.check(&[r"~\b.md"]).exits(1).prints("missing-release");
}
