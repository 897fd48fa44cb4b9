//! The commands that `install` writes.

use serde_json::{Value, json};

use crate::project::{PROGRAM, Project, Run};

const SETTINGS: &str = ".claude/settings.json";

fn settings(project: &Project) -> Value {
    project.read(SETTINGS).parse().unwrap()
}

fn with_command(event: &str, command: &str) -> String {
    json!({"hooks": {event: [{"hooks": [{"type": "command", "command": command, "timeout": 42}]}]}})
        .to_string()
}

#[cfg(unix)]
#[test]
fn no_command_fails_without_the_program_and_only_the_first_says_so() {
    for (host, file) in [
        ("claude", SETTINGS),
        ("codex", ".codex/hooks.json"),
        ("codebuddy", ".codebuddy/settings.json"),
        ("qwen", ".qwen/settings.json"),
        ("copilot", ".github/hooks/teardown.json"),
        ("gemini", ".gemini/settings.json"),
    ] {
        let project = Project::new();
        project.run(&["install", host]).exits(0);
        let written: Value = project.read(file).parse().unwrap();
        for (event, entries) in written["hooks"].as_object().unwrap() {
            let command = entries[0]["bash"].as_str().or(entries[0]["hooks"][0]["command"].as_str()).unwrap();
            let run =
                Run::of(project.command("/bin/sh").env("PATH", "/nowhere").args(["-c", command])).exits(0);
            assert_eq!(
                run.stdout.contains("not installed"),
                event.eq_ignore_ascii_case("SessionStart"),
                "{command}"
            );
            assert!(run.stdout.is_empty() || run.json().is_object());
        }
    }
}

#[cfg(unix)]
#[test]
fn the_plugin_has_the_commands_that_install_writes() {
    let project = Project::new();
    project.run(&["install", "claude"]).exits(0);
    let mut plugin: Value = include_str!("../../../hooks/hooks.json").parse().unwrap();
    // Other hosts load the plugin too, so its matcher has their tools.
    let matcher = plugin["hooks"]["PreToolUse"][0]["matcher"].take();
    let matcher = regex::Regex::new(matcher.as_str().unwrap()).unwrap();
    assert!(
        matcher.is_match("Agent")
            && matcher.is_match("collaborationspawn_agent")
            && !matcher.is_match("TaskList")
    );
    plugin["hooks"]["PreToolUse"][0]["matcher"] = "Agent|Task".into();
    assert_eq!(settings(&project), plugin);
}

#[test]
fn the_first_release_s_hooks_are_brought_up_to_date() {
    let project = Project::new();
    let events =
        ["SessionStart", "PreToolUse", "PostToolUse", "SubagentStart", "SubagentStop", "Stop", "SessionEnd"];
    let group = json!([{"hooks": [{"type": "command", "command": "teardown hook claude", "timeout": 42}]}]);
    project.file(
        SETTINGS,
        json!({"hooks": Value::from_iter(events.map(|event| (event, group.clone())))}).to_string(),
    );
    project.run(&["doctor"]).exits(0).prints("fail where");
    project.run(&["install", "claude"]).exits(0).prints("Installed");
    let handler = json!({"type": "command", "command": "teardown hook claude ; exit 0", "timeout": 42});
    assert_eq!(settings(&project)["hooks"]["Stop"], json!([{"hooks": [handler]}]));
    project.run(&["doctor"]).exits(0).prints("runs `teardown hook claude`");
}

#[test]
fn a_user_s_wrapper_outlives_install_and_uninstall() {
    let (project, theirs) = (Project::new(), with_command("Stop", "./teardown-with-logging.sh hook claude"));
    project.file(SETTINGS, &theirs).run(&["install", "claude"]).exits(0);
    project.run(&["uninstall", "claude"]).exits(0);
    assert_eq!(settings(&project), theirs.parse::<Value>().unwrap());
}

#[test]
fn configured_dispatch_tools_reach_the_matcher() {
    let project = Project::new();
    project.run(&["install", "claude"]).exits(0);
    project.file("teardown.toml", r#"protocol.dispatch-tools = ["mcp__crew__hire"]"#);
    project.run(&["doctor"]).exits(0).prints("leaves out mcp__crew__hire");
    project.run(&["install", "claude"]).exits(0);
    project.run(&["install", "claude"]).exits(0).prints("Already installed");
    assert_eq!(settings(&project)["hooks"]["PreToolUse"][0]["matcher"], "Agent|Task|mcp__crew__hire");
}

#[test]
fn a_sub_folder_is_told_that_the_project_s_hooks_will_not_run_there() {
    let project = Project::new();
    project.init_git().file("pkg/a", "");
    let below = |args: &[&str]| {
        Run::of(project.command(PROGRAM).current_dir(project.path("pkg")).args(args)).exits(0)
    };
    below(&["install", "claude"]).prints("not in this folder");
    below(&["doctor"]).prints("not in this folder");
    below(&["install", "claude", "--user"]);
    assert!(!below(&["doctor"]).stdout.contains("not in this folder"));
}
