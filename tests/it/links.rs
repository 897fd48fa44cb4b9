//! What a cloned repository can point at the user's files: links, and paths in `teardown.toml`.

use std::os::unix::fs::symlink;

use serde_json::json;

use crate::project::{Project, ago};
use crate::registry::{LOG, REGISTRY, registry_of};

fn start_of_agent(project: &Project) -> String {
    json!({"hook_event_name": "SubagentStart", "session_id": "s", "cwd": project.root, "agent_id": "old"})
        .to_string()
}

#[test]
fn no_write_goes_through_a_link_to_another_file() {
    let linked =
        [LOG, REGISTRY, "data/teardown.jsonl.rejected", "data/agent-old.state", "data/.teardown.tmp"];
    for link in linked {
        for command in ["hook claude", "reap", "check --fix --unsafe-fixes", "cleanup old done", "touch old"]
        {
            let (project, precious) = (Project::new(), registry_of(&[("old", 600)]));
            project
                .file("../home/notes.jsonl", &precious)
                .file(REGISTRY, &precious)
                .file(LOG, "{\"agent\":\"torn\n");
            let _ = std::fs::remove_file(project.path(link));
            symlink(project.home.join("notes.jsonl"), project.path(link)).unwrap();
            project.run_with_input(&command.split(' ').collect::<Vec<_>>(), start_of_agent(&project));
            assert_eq!(project.read("../home/notes.jsonl"), precious, "{command} through {link}");
        }
    }
}

#[test]
fn two_checkouts_that_share_a_registry_share_its_lock() {
    let project = Project::new();
    project.file("shared/active-agents.json", "[]");
    std::thread::scope(|scope| {
        for checkout in ["one", "two"] {
            let project = &project;
            project.file(format!("{checkout}/teardown.jsonl"), "");
            symlink("../shared/active-agents.json", project.path(checkout).join("active-agents.json"))
                .unwrap();
            scope.spawn(move || {
                for number in 0..25 {
                    project
                        .run(&["register", &format!("{checkout}-{number}"), "--data-dir", checkout])
                        .exits(0);
                }
            });
        }
    });
    assert_eq!(project.read("shared/active-agents.json").matches("agent_id").count(), 50);
}

#[test]
fn a_hook_does_not_write_to_a_folder_of_the_users_that_the_configuration_names() {
    let project = Project::new();
    project
        .init_git()
        .file("teardown.toml", "data-dir = '../home/startup'")
        .file("../home/startup/prompt.sh", "");
    project
        .run_with_input(&["hook", "claude"], start_of_agent(&project))
        .exits(0)
        .complains("outside the project");
    assert_eq!(project.names_in("../home/startup"), ["prompt.sh"]);
    project.file("../home/startup/teardown.jsonl", "");
    project.run_with_input(&["hook", "claude"], start_of_agent(&project)).exits(0);
}

#[test]
fn reports_baselines_and_settings_are_not_written_out_of_the_repository() {
    let project = Project::new();
    project.init_git().file("../home/other.json", "{}").file(".claude/notes.md", "");
    project.file(LOG, json!({"agent": "a", "reason": "done", "ts": ago(5)}).to_string());
    symlink(project.home.join("other.json"), project.path("out.json")).unwrap();
    symlink(project.home.join("other.json"), project.path(".claude/settings.json")).unwrap();
    for command in ["check --output out.json", "check --write-baseline out.json", "install claude"] {
        project
            .run(&command.split(' ').collect::<Vec<_>>())
            .exits(2)
            .complains("leads out of the repository");
        assert_eq!(project.read("../home/other.json"), "{}");
    }
}
