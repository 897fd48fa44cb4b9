//! The data that the protocol's plugins keep outside the project.

use serde_json::json;

use crate::claude_records::{dispatches, lines, says, with};
use crate::project::Project;
use crate::registry::{registry_of, texts};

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
