//! `install`, `uninstall` and `doctor`, and the other files that users install.

use std::fs;

use serde_json::Value;

use crate::discovery::{RELEASED, UNRELEASED};
use crate::project::{PROGRAM, Project, Run};
use crate::staged::{commit, guarded};

const HOOK: &str = ".git/hooks/pre-commit";
const SETTINGS: &str = ".claude/settings.json";

fn script(project: &Project, path: &str, text: &str) {
    project.file(path, text);
    #[cfg(unix)]
    fs::set_permissions(project.path(path), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
}

fn off_path(project: &Project, args: &[&str]) -> Run {
    Run::of(project.command(PROGRAM).env("PATH", "").args(args))
}

#[test]
fn a_shell_hook_that_is_there_still_runs_and_is_given_back() {
    let project = Project::new();
    let theirs = "#!/bin/sh\nset -eu\nexec echo \"their $(basename \"$0\") ran\"\n";
    script(project.init_git(), HOOK, theirs);
    project.run(&["install", "git"]).exits(0).prints("Installed");
    let once = project.read(HOOK);
    project.run(&["install", "git"]).exits(0).prints("Already installed");
    assert_eq!(project.read(HOOK), once);

    project.file("chat.md", UNRELEASED).git(&["add", "."]);
    commit(&project, &[]).exits(1).complains("missing-release");
    commit(project.file("chat.md", RELEASED), &["--all"]).exits(0).complains("their pre-commit ran");
    project.run(&["uninstall", "git"]).exits(0);
    assert_eq!(project.read(HOOK), theirs);
}

#[cfg(unix)]
#[test]
fn a_linked_hook_is_called_and_its_target_is_not_edited() {
    let project = Project::new();
    let theirs = "#!/bin/sh\necho their hook refuses\nexit 1\n";
    script(project.init_git(), "tools/check", theirs);
    std::os::unix::fs::symlink("../../tools/check", project.path(HOOK)).unwrap();
    project.run(&["install", "git"]).exits(0).prints("pre-commit.before-teardown");
    project.run(&["install", "git"]).exits(0).prints("Already installed");
    assert_eq!(project.read("tools/check"), theirs);
    commit(&project, &["--allow-empty"]).exits(1).complains("their hook refuses");
    project.run(&["uninstall", "git"]).exits(0);
    assert!(project.path(HOOK).is_symlink());
}

#[test]
fn the_hooks_path_is_honoured_and_gets_no_path_of_this_machine() {
    let project = Project::new();
    project.init_git().git(&["config", "core.hooksPath", "githooks"]);
    project.file("sub/chat.md", UNRELEASED).git(&["add", "."]);
    Run::of(project.command(PROGRAM).current_dir(project.path("sub")).args(["install", "git"])).exits(0);
    assert_eq!(project.read("githooks/pre-commit"), include_str!("../../hooks/pre-commit"));
    commit(&project, &[]).exits(1).complains("missing-release");
    project.run(&["uninstall", "git"]).exits(0).prints("Removed");
    project.run(&["uninstall", "git"]).exits(0).prints("Nothing to remove");
    assert!(!project.path("githooks/pre-commit").exists());
}

#[cfg(unix)]
#[test]
fn the_scripts_say_how_to_get_a_missing_program() {
    let project = Project::copy_of("hooks");
    for arguments in [&["pre-commit"][..], &["session-end", "chat.md"]] {
        Run::of(project.command("/bin/sh").env("PATH", "/nowhere").args(arguments))
            .exits(1)
            .complains("cargo install");
    }
}

#[cfg(unix)]
#[test]
fn the_session_end_script_audits_a_transcript_and_never_exits_2() {
    let project = Project::copy_of("hooks");
    let end = |path| Run::of(project.command("sh").args(["session-end", path, "--format", "concise"]));
    project.file("bad one.txt", UNRELEASED).file("good.txt", RELEASED);
    end("bad one.txt").exits(1).complains("missing-release");
    end("good.txt").exits(0);
    end("gone.txt").exits(1).complains("gone.txt");
}

#[test]
fn git_hooks_need_a_repository() {
    let project = Project::new();
    project.run(&["install", "git"]).exits(2).complains("needs a git repository");
    project.init_git().run(&["install", "git", "--user"]).exits(2).complains("--user");
}

#[test]
fn agent_hooks_come_and_go_without_a_trace() {
    for (args, file) in [
        (&["claude"][..], SETTINGS),
        (&["claude", "--user"], "../home/.claude/settings.json"),
        (&["codex"], ".codex/hooks.json"),
        (&["codex", "--user"], "../home/.codex/hooks.json"),
        (&["codebuddy"], ".codebuddy/settings.json"),
        (&["qwen"], ".qwen/settings.json"),
        (&["copilot"], ".github/hooks/teardown.json"),
        (&["copilot", "--user"], "../home/.copilot/hooks/teardown.json"),
        (&["gemini", "--user"], "../home/.gemini/settings.json"),
    ] {
        let project = Project::new();
        project.run(&[&["install"], args].concat()).exits(0).prints("Installed");
        project.run(&[&["install"], args].concat()).exits(0).prints("Already installed");
        project.run(&["doctor"]).exits(0).prints(file.trim_start_matches("../home/"));
        project.run(&[&["uninstall"], args].concat()).exits(0);
        assert!(!project.path(file).parent().unwrap().exists());
    }
}

#[test]
fn codex_hooks_go_where_a_linked_worktree_reads_them() {
    let project = Project::new();
    project.init_git().file("a", "").commit_all(5).git(&["worktree", "add", "--quiet", "../linked"]);
    let there =
        |args: &[&str]| Run::of(project.command(PROGRAM).current_dir(project.path("../linked")).args(args));
    project.run(&["install", "codex"]).exits(0);
    there(&["doctor"]).exits(1).prints("no .codex folder");
    there(&["install", "codex"]).exits(0).prints("project/.codex/hooks.json");
    there(&["doctor"]).exits(0);
}

#[test]
fn the_user_s_settings_keep_every_byte() {
    let theirs = "\u{feff}{\r\n\t\"limit\": 1.50,\r\n\t// 我的\r\n\t\"hooks\": {\r\n\t\t\"Stop\": [\r\n\
                  \t\t\t{ \"hooks\": [{ \"type\": \"command\", \"command\": \"say teardown\" }] }\r\n\t\t]\r\n\t}\r\n}";
    let project = Project::new();
    project.file(SETTINGS, theirs).run(&["install", "claude"]).exits(0);
    let installed = project.read(SETTINGS);
    assert_eq!(installed.matches("teardown hook claude").count(), 7);
    assert_eq!(installed.matches('\n').count(), installed.matches("\r\n").count());
    project.run(&["uninstall", "claude"]).exits(0);
    assert_eq!(project.read(SETTINGS), theirs);
}

#[test]
fn settings_that_cannot_be_understood_are_left_alone() {
    let project = Project::new();
    for theirs in [r#"{"model": "#, "[]", r#"{"hooks": []}"#, r#"{"hooks": {"Stop": "x"}}"#] {
        project.file(SETTINGS, theirs).run(&["install", "claude"]).exits(2).complains(SETTINGS);
        assert_eq!(project.read(SETTINGS), theirs);
    }
}

#[cfg(unix)]
#[test]
fn linked_settings_stay_linked_and_private() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = Project::new();
    project.file("dotfiles/claude.json", r#"{"model": "x"}"#).file(".claude/other", "");
    fs::set_permissions(project.path("dotfiles/claude.json"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("../dotfiles/claude.json", project.path(SETTINGS)).unwrap();
    project.run(&["install", "claude"]).exits(0);
    assert!(project.read("dotfiles/claude.json").contains("teardown hook claude"));
    assert_eq!(project.path(SETTINGS).metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_program_that_is_not_on_the_path_is_named_in_full_until_it_is() {
    let project = Project::new();
    off_path(&project, &["install", "claude"]).exits(0).prints("not on PATH");
    assert!(!project.read(SETTINGS).contains("\"teardown hook claude"));
    off_path(&project, &["doctor"]).exits(0);
    project.run(&["install", "claude"]).exits(0);
    assert_eq!(project.read(SETTINGS).matches("\"teardown hook claude").count(), 7);
    off_path(&project, &["doctor"]).exits(1).prints("`teardown` is not on PATH");
}

#[test]
fn doctor_shows_what_is_in_use() {
    let project = guarded();
    project.run(&["doctor"]).exits(0).prints("`teardown install claude` adds them");
    project.file("teardown.toml", "ttl = 45").file("data/active-agents.json", "[]");
    project.run(&["install", "claude"]).exits(0);
    project.run(&["install", "codex"]).exits(0);
    project
        .run(&["doctor"])
        .exits(0)
        .prints("teardown.toml: ttl 45m")
        .prints("the log is writable")
        .prints("pre-commit runs `teardown check --staged --sessions`")
        .prints("settings.json runs `teardown hook claude`")
        .prints("only once you trust");
}

#[test]
fn doctor_shows_every_fault_at_once() {
    let project = Project::new();
    project.run(&["install", "claude"]).exits(0);
    project
        .file(".claude/settings.local.json", r#"{"disableAllHooks": true}"#)
        .file("teardown.toml", "tll = 5");
    fs::create_dir_all(project.path("data/teardown.jsonl")).unwrap();
    project
        .run(&["doctor"])
        .exits(1)
        .prints("disableAllHooks")
        .prints("teardown.toml:1")
        .prints("not writable");
}

#[test]
fn completions_and_the_man_page_cover_the_commands() {
    let project = Project::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        project.run(&["completions", shell]).exits(0).prints("unsafe-fixes");
    }
    project.run(&["man"]).exits(0).prints(".SH \"TEARDOWN CHECK\"").prints(r"\-\-staged");
}

#[test]
fn the_plugin_has_the_program_s_version() {
    let manifest: Value = include_str!("../../.claude-plugin/plugin.json").parse().unwrap();
    assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
}
