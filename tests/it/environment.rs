//! The variables that move a host's files, the project or the user's state folder.

use std::ffi::OsStr;
use std::fs;

use serde_json::json;

use crate::audit::{save_rollout, save_session};
use crate::project::{NOW, PROGRAM, Project, Run};
use crate::registry::{REGISTRY, texts};

fn run_with(project: &Project, variable: (&str, impl AsRef<OsStr>), args: &[&str], input: &str) -> Run {
    let mut command = project.command(PROGRAM);
    Run::with_input(command.env(variable.0, variable.1).args(args), input.as_bytes())
}

#[test]
fn audit_reads_a_host_s_sessions_where_its_variable_says() {
    for (variable, folder) in [("CLAUDE_CONFIG_DIR", ".claude"), ("CODEX_HOME", ".codex")] {
        let project = Project::new();
        let save = |id| match folder {
            ".claude" => save_session(&project, &project.root, id, 300, 1),
            _ => drop(save_rollout(&project, ".codex/sessions/2026/06/15", &project.root, id, 300)),
        };
        let elsewhere = project.home.join("elsewhere");
        save("moved");
        fs::rename(project.home.join(folder), &elsewhere).unwrap();
        save("usual");
        for (value, file) in [(elsewhere.as_os_str(), "moved.jsonl"), (OsStr::new(""), "usual.jsonl")] {
            let args = ["audit", "--format", "json", "--now", NOW];
            let report = run_with(&project, (variable, value), &args, "").exits(0).json();
            let paths = texts(report["findings"].as_array().unwrap(), "path");
            assert!(matches!(paths[..], [only] if only.ends_with(file)), "{variable}={value:?}: {paths:?}");
        }
    }
}

#[test]
fn install_writes_the_user_s_hooks_where_the_host_s_variable_says() {
    for (host, variable, file) in
        [("claude", "CLAUDE_CONFIG_DIR", "settings.json"), ("codex", "CODEX_HOME", "hooks.json")]
    {
        let project = Project::new();
        let elsewhere = project.home.join("elsewhere");
        run_with(&project, (variable, &elsewhere), &["install", host, "--user"], "").exits(0);
        assert!(project.read(elsewhere.join(file)).contains(&format!("hook {host}")));
        assert_eq!(project.names_in("../home"), ["elsewhere"]);
    }
}

#[test]
fn claude_project_dir_keeps_the_registry_in_place_for_claude_code_alone() {
    let project = Project::new();
    let other = format!("../other/{REGISTRY}");
    project.file(REGISTRY, r#"{"agents": []}"#).file(&other, r#"{"agents": []}"#);
    let root = project.root.as_os_str();
    for (host, id, value) in [("claude", "a1", root), ("claude", "a2", OsStr::new("")), ("codex", "a3", root)]
    {
        let cwd = project.root.with_file_name("other");
        let payload =
            json!({"hook_event_name": "SubagentStart", "session_id": "s", "agent_id": id, "cwd": cwd});
        run_with(&project, ("CLAUDE_PROJECT_DIR", value), &["hook", host], &payload.to_string()).exits(0);
    }
    assert_eq!(texts(&project.records(), "agent_id"), ["a1"]);
    let other: serde_json::Value = serde_json::from_str(&project.read(other)).unwrap();
    assert_eq!(texts(other["agents"].as_array().unwrap(), "agent_id"), ["a2", "a3"]);
}

#[cfg(unix)]
#[test]
fn xdg_state_home_holds_the_registry_and_the_markers() {
    let project = Project::new();
    let state = project.home.join("elsewhere");
    let run =
        |args: &[&str], input: &str| run_with(&project, ("XDG_STATE_HOME", &state), args, input).exits(0);
    let start = json!({"hook_event_name": "SubagentStart", "session_id": "s", "agent_id": "a1"});
    run(&["hook", "claude", "--now", "2026-06-15T11:00:00Z"], &start.to_string());
    let tool_call = json!({"hook_event_name": "PostToolUse", "session_id": "s"});
    run(&["hook", "claude", "--now", NOW], &tool_call.to_string()).prints("gone stale");
    assert_eq!(project.names_in("../home"), ["elsewhere"]);
    assert_eq!(project.names_in("../home/elsewhere/teardown"), ["markers", "projects"]);
    run(&["status", "--now", "2026-06-15T11:05:00Z"], "").prints("\"a1\"");
    assert_eq!(project.at_now(&["status"]).json()["active_agents"], json!([]));
}
