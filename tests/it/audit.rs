//! `audit`, on sessions in a scratch home.

use std::path::Path;

use serde_json::{Value, json};

use crate::claude_records::lines;
use crate::codex_records::{message, record, tool};
use crate::project::{Project, Run, ago};

/// Saves a Claude Code session, run in `cwd` that many minutes ago, whose agents never return.
pub fn save_session(project: &Project, cwd: &Path, id: &str, minutes: u64, agents: usize) {
    let record = |uuid: String, minutes, role: &str, content: Value| {
        json!({"type": role, "uuid": format!("{id}-{uuid}"), "sessionId": id, "cwd": cwd, "timestamp": ago(minutes),
               "message": {"role": role, "content": content}})
    };
    let mut records =
        vec![record("prompt".into(), minutes, "user", json!("Move the shop to the new database"))];
    for agent in 0..agents {
        let call = format!("call-{id}-{agent}");
        let input = json!({"description": format!("Migrate table {agent}"), "prompt": "Go."});
        let dispatch = json!([{"type": "tool_use", "id": call, "name": "Agent", "input": input}]);
        records.push(record(format!("dispatch-{agent}"), minutes - 1, "assistant", dispatch));
        let result = json!([{"type": "tool_result", "tool_use_id": call, "content": "Launched."}]);
        let mut launch = record(format!("launch-{agent}"), minutes - 1, "user", result);
        launch["toolUseResult"] = json!({"status": "async_launched", "agentId": format!("a{id}{agent}")});
        records.push(launch);
    }
    records.push(record("end".into(), minutes - 60, "assistant", json!([{"type": "text", "text": "Done."}])));
    let folder = cwd.to_string_lossy().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let lines: String = records.iter().map(|record| format!("{record}\n")).collect();
    project.aged(format!("../home/.claude/projects/{folder}/{id}.jsonl"), minutes - 60, lines);
}

/// The output with the scratch home as `~`.
fn scrubbed(project: &Project, run: &Run) -> String {
    let home = project.home.to_string_lossy().replace('\\', "/");
    run.stdout.replace(&home, "~").replace("'~", "~").replace(".jsonl'", ".jsonl")
}

#[test]
fn sessions_are_grouped_with_the_worst_first() {
    let project = Project::new();
    save_session(&project, Path::new("/code/blog"), "s1", 300, 1);
    save_session(&project, Path::new("/code/shop"), "s2", 600, 7);
    save_session(&project, Path::new("/code/shop"), "s3", 900, 0);
    insta::assert_snapshot!(scrubbed(&project, &project.at_now(&["audit", "--all"]).exits(0)));
    project.at_now(&["audit", "--all", "--verbose", "--deny-warnings"]).exits(1).prints("Migrate table 6");
}

#[test]
fn the_project_and_the_date_choose_the_sessions() {
    let project = Project::new();
    save_session(&project, &project.root, "new", 300, 1);
    save_session(&project, &project.root, "old", 20_000, 1);
    save_session(&project, Path::new("/code/other"), "other", 300, 1);
    let read = |args: &[&str]| {
        project.at_now(&[&["audit", "--format", "json"], args].concat()).json()["summary"]["transcripts"]
            .clone()
    };
    assert_eq!(read(&[]), 2);
    assert_eq!(read(&["--all"]), 3);
    assert_eq!(read(&["--since", "7d"]), 1);
    assert_eq!(read(&["--all", "--since", "2026-06-10"]), 2);
    project.at_now(&["audit", "--since", "lately"]).exits(2).complains("`lately`");
}

#[test]
fn many_sessions_are_folded() {
    let project = Project::new();
    (0..40).for_each(|number| save_session(&project, &project.root, &format!("s{number}"), 300, 2));
    project.at_now(&["audit"]).prints("And 50 findings in 25 more sessions").prints("80 abandoned");
}

#[test]
fn with_no_session_it_says_where_it_looked() {
    let project = Project::new();
    project
        .at_now(&["audit"])
        .exits(0)
        .prints(".claude/projects (not there)")
        .prints(".codex/sessions")
        .prints("--all");
    project.at_now(&["audit", "--format", "json"]).exits(0).lists(&[]).complains(".claude/projects");
    project.at_now(&["audit", "--require-input"]).exits(2);
}

#[test]
fn the_timeline_leaves_the_prompt_out() {
    let project = Project::new();
    save_session(&project, &project.root, "s1", 300, 1);
    let page = project
        .at_now(&["audit", "--format", "html"])
        .prints("project · 2026-06-15 07:00")
        .prints("row leaked");
    assert!(!page.stdout.contains("new database"));
}

#[test]
fn other_projects_are_not_held_to_this_ones_data_directory() {
    let project = Project::new();
    project.file("teardown.toml", "data-dir = \"data\"").file("data/active-agents.json", "[]");
    save_session(&project, Path::new("/code/blog"), "s1", 70, 1);
    project.at_now(&["audit", "--all", "--ttl", "2h", "--format", "json"]).finds(&[]);
}

/// Saves a Codex session under `folder`, run in `cwd` that many minutes ago, whose one agent is never closed.
pub fn save_rollout(project: &Project, folder: &str, cwd: &Path, id: &str, minutes: u64) -> String {
    let child = format!("{id}-child");
    let records = [
        vec![record(minutes, "session_meta", json!({"id": id, "source": "cli", "cwd": cwd}))],
        vec![message(minutes, "user", "Resize the photos")],
        tool(minutes, "spawn_agent", json!({"message": "Resize."}), json!({"agent_id": child})),
        tool(minutes - 1, "wait_agent", json!({}), json!({"status": {&child: {"completed": "Done."}}})),
        vec![message(minutes - 60, "assistant", "Done.")],
    ];
    let path = project.home.join(format!("{folder}/rollout-{id}.jsonl"));
    project.aged(&path, minutes - 60, lines(&records.concat()));
    path.to_string_lossy().replace('\\', "/")
}

#[test]
fn the_project_and_the_date_choose_codex_s_sessions() {
    let project = Project::new();
    let day = ".codex/sessions/2026/06/15";
    let paths = [
        save_rollout(&project, ".codex/archived_sessions", &project.root, "old", 20_000),
        save_rollout(&project, day, &project.path("web"), "new", 300),
        save_rollout(&project, day, Path::new("/code/other"), "other", 300),
    ];
    let [old, new, other] = paths.each_ref().map(|path| ("unclosed-agent", path.as_str(), 3));
    let audit = |args: &[&str]| project.at_now(&[&["audit", "--format", "json"], args].concat());
    audit(&[]).finds(&[old, new]);
    audit(&["--all"]).finds(&[old, new, other]);
    audit(&["--since", "7d"]).finds(&[new]);
}

#[test]
fn a_codex_agent_that_worked_elsewhere_belongs_to_its_session() {
    let project = Project::new();
    let root = save_rollout(&project, ".codex/sessions/2026/06/14", &project.root, "root", 900);
    let source = json!({"subagent": {"thread_spawn": {"parent_thread_id": "root"}}});
    let meta =
        record(900, "session_meta", json!({"id": "root-child", "source": source, "cwd": "/code/other"}));
    let child = root.replace("14/rollout-root", "15/rollout-root-child");
    project.file(&child, lines(&[meta, message(899, "assistant", "[TEARDOWN] p7-sizes")]));
    let audit = project.at_now(&["audit", "--format", "json"]);
    audit.finds(&[("unclosed-agent", &root, 3), ("malformed-signal", &child, 2)]);
}

#[test]
fn both_hosts_share_one_report() {
    let project = Project::new();
    save_session(&project, Path::new("/code/blog"), "s1", 300, 2);
    save_rollout(&project, ".codex/sessions/2026/06/15", Path::new("/code/shop"), "s2", 600);
    insta::assert_snapshot!(scrubbed(&project, &project.at_now(&["audit", "--all"]).exits(0)));
}

#[test]
fn an_excluded_session_is_skipped() {
    let project = Project::new();
    save_session(&project, Path::new("/code/blog"), "s1", 300, 1);
    save_session(&project, Path::new("/code/shop"), "s2", 600, 2);
    let report = project.at_now(&["audit", "--all", "--format", "json", "--exclude", "s2.jsonl"]).json();
    assert_eq!((&report["summary"]["transcripts"], &report["summary"]["warnings"]), (&json!(1), &json!(1)));
}

#[test]
fn hooks_are_suggested_until_they_are_installed() {
    let project = Project::new();
    save_session(&project, &project.root, "s1", 300, 1);
    project.at_now(&["audit"]).exits(0).prints("teardown install claude");
    project.run(&["install", "claude"]).exits(0);
    let run = project.at_now(&["audit"]).exits(0).prints("abandoned-agent");
    assert!(!run.stdout.contains("teardown install"), "{}", run.stdout);
}
