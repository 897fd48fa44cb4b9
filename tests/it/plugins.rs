//! The data that the protocol's plugins keep outside the project.

use serde_json::json;

use crate::claude_records::{dispatches, hears, lines, says, with};
use crate::project::Project;
use crate::registry::{REGISTRY, registry_of, texts};

const SKILL: &str = "../home/.claude/skills/xuanzang-skill";
const ELSEWHERE: &str = "../home/.claude/projects/-srv-other/s.jsonl";

fn with_skill(agents: &[(&str, u64)]) -> Project {
    let project = Project::new();
    project.file(format!("{SKILL}/scripts/harness-engine.py"), "");
    project.file(format!("{SKILL}/data/active-agents.json"), registry_of(agents));
    project
}

#[test]
fn the_commands_find_the_skills_registry_and_check_does_not() {
    let project = with_skill(&[("p8-old", 600), ("p8-new", 1)]);
    project.check(&[]).lists(&[]);
    project.at_now(&["audit", "--format", "concise"]).exits(1).prints("stale-agent");
    project.at_now(&["doctor"]).prints("xuanzang-skill");
    project.at_now(&["register", "p8-third"]).exits(0).prints("xuanzang-skill");
    assert_eq!(project.at_now(&["reap"]).json()["released"], 1);
    project.at_now(&["cleanup", "p8-new", "all", "done"]).exits(0).prints("all done");
    let status = project.at_now(&["status"]).json();
    assert_eq!(texts(status["active_agents"].as_array().unwrap(), "agent_id"), ["p8-third"]);
    assert!(!project.path("data").exists());
}

#[test]
fn what_another_project_has_at_work_is_spared() {
    let project = with_skill(&[("p8-far", 60), ("p8-near", 5)]);
    let records =
        [dispatches(60, "c", "P8-far build")].map(|record| with(record, json!({"cwd": "/srv/other"})));
    project.file(ELSEWHERE, lines(&records));
    assert_eq!(project.at_now(&["reap"]).json()["released"], 0);
    let released = project.at_now(&["teardown-all"]).json();
    assert_eq!(texts(released["results"].as_array().unwrap(), "agent_id"), ["p8-near"]);
}

#[test]
fn a_loop_is_stale_only_if_its_session_is_idle_too() {
    let (project, file) = (Project::new(), "../home/.claude/pua/loop-shop.md");
    project
        .aged(file, 180, "---\nactive: true\nsession_id: s\n---\n")
        .file(ELSEWHERE, lines(&[says(2, "Still on it.")]));
    assert_eq!(project.at_now(&["reap"]).json()["released"], 0);
    project.file(ELSEWHERE, lines(&[says(170, "Still on it.")]));
    assert_eq!(project.at_now(&["reap"]).json()["released"], 1);
    assert!(!project.path(file).exists());
}

#[test]
fn the_projects_loop_file_needs_no_fence() {
    let project = Project::new();
    project.aged(".claude/pua-loop.local.md", 180, "active: true\n").aged(
        "docs/loop-design.md",
        180,
        "active: voice\n",
    );
    project.check(&[]).finds(&[("stale-state", ".claude/pua-loop.local.md", 0)]);
}

#[test]
fn the_scripts_other_commands_say_where_they_are() {
    Project::new()
        .run(&["scan-risk", "contract.json", "--files=[]"])
        .exits(2)
        .complains("harness-engine.py scan-risk");
}

#[test]
fn a_fix_spares_a_loop_and_an_agent_that_the_hosts_history_shows_at_work() {
    let project = Project::new();
    let folder = project.root.to_string_lossy().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let session = format!("../home/.claude/projects/{folder}/s.jsonl");
    project.aged(".claude/pua-loop.local.md", 45, "---\nactive: true\nsession_id: s\n---\n");
    project.file(REGISTRY, registry_of(&[("p8-api", 45)])).file("teardown.toml", "");
    assert_eq!(project.check(&[]).json()["summary"]["errors"], 2);
    let records = [dispatches(45, "c", "P8-api build"), hears(1, "Still there?")];
    project.file(session, lines(&records.map(|record| with(record, json!({"cwd": project.root})))));
    project.check(&["--fix"]).lists(&[]);
    assert_eq!(project.at_now(&["reap"]).json()["released"], 0);
    assert!(project.path(".claude/pua-loop.local.md").exists() && project.records().len() == 1);
}

#[test]
fn another_programs_state_file_is_not_deleted() {
    for content in [vec![0; 1000], vec![b'x'; 100_000]] {
        for file in ["checkpoints/agent-1.state", "data/agent-1.state"] {
            let project = Project::new();
            project.file(REGISTRY, "[]").aged(file, 600, &content).check(&["--fix"]).finds(&[]);
            assert!(project.path(file).exists() && !project.path("checkpoints/teardown.jsonl").exists());
        }
    }
}

#[test]
fn of_two_state_files_of_one_name_the_newer_keeps_the_record() {
    let project = Project::new();
    project.file(REGISTRY, registry_of(&[("p8_api", 60)])).aged("data/agent-p8-api.state", 45, "");
    project.file("data/agent-p8_api.state", "").check(&["--fix"]);
    assert!(project.path("data/agent-p8_api.state").exists() && project.records().len() == 1);
}
