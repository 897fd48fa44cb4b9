//! `check --staged`, through real commits.

use std::fs;

use crate::discovery::{RELEASED, UNRELEASED, registry};
use crate::project::{Project, Run};

pub fn guarded() -> Project {
    let project = Project::new();
    project.init_git().run(&["install", "git"]).exits(0);
    project
}

/// Git sends all of a hook's output to standard error.
pub fn commit(project: &Project, flags: &[&str]) -> Run {
    Run::of(project.command("git").args(["commit", "--message=Work"]).args(flags))
}

#[test]
fn a_first_commit_is_refused_until_the_mend_is_staged() {
    let project = guarded();
    project.file("transcripts/登录 页.md", UNRELEASED).git(&["add", "."]);
    commit(&project, &[]).exits(1).complains("missing-release").complains("登录 页.md");
    project.file("transcripts/登录 页.md", RELEASED);
    commit(&project, &[]).exits(1).complains("missing-release");
    project.git(&["add", "."]);
    commit(&project, &[]).exits(0);
}

#[test]
fn only_what_the_commit_holds_is_judged() {
    let project = guarded();
    project.file("transcripts/old.md", UNRELEASED).file("transcripts/a.md", "Hello.\n").commit_all(5);
    project.file("transcripts/a.md", RELEASED).git(&["add", "."]);
    project.file("transcripts/a.md", UNRELEASED).file("transcripts/untracked.md", UNRELEASED);
    commit(&project, &["--all"]).exits(1).complains("transcripts/a.md");
    commit(&project, &["transcripts/a.md"]).exits(1).complains("transcripts/a.md");
    commit(&project, &[]).exits(0);
}

#[test]
fn renamed_and_deleted_files() {
    let project = guarded();
    project.file("transcripts/a.md", UNRELEASED).commit_all(5);
    project.git(&["mv", "transcripts/a.md", "transcripts/b.md"]);
    fs::remove_file(project.path("transcripts/b.md")).unwrap();
    project.check(&["--staged"]).finds(&[("missing-release", "transcripts/b.md", 1)]);
    commit(&project, &["--all"]).exits(0);
}

#[test]
fn a_linked_worktree_is_guarded_too() {
    let project = guarded();
    project.file("a", "").commit_all(5).git(&["worktree", "add", "--quiet", "../linked"]);
    let commit_there = |text| {
        project.file("../linked/transcripts/a.md", text).git(&["-C", "../linked", "add", "."]);
        Run::of(project.command("git").args(["-C", "../linked", "commit", "--message=Work"]))
    };
    commit_there(UNRELEASED).exits(1).complains("missing-release");
    commit_there(RELEASED).exits(0);
}

#[test]
fn an_ignored_data_directory_is_checked_on_every_commit() {
    let project = guarded();
    project
        .file(".gitignore", "data/")
        .file("data/active-agents.json", registry("p7-db", 90))
        .git(&["add", "."]);
    commit(&project, &[]).exits(1).complains("stale-agent");
}

#[test]
fn a_tracked_data_directory_comes_from_the_index() {
    let project = guarded();
    project.file("data/active-agents.json", registry("p7-db", 90)).git(&["add", "."]);
    let stale = [("stale-agent", "data/active-agents.json", 1)];
    project.file("data/active-agents.json", "[]").check(&["--staged"]).finds(&stale);
    fs::remove_dir_all(project.path("data")).unwrap();
    project.check(&["--staged"]).finds(&stale);
}

#[test]
fn what_the_walk_skips_is_skipped() {
    let project = guarded();
    project.file("teardown.toml", "exclude = ['fixtures']").file("env/pyvenv.cfg", "");
    for folder in ["fixtures", "node_modules/x", "env"] {
        project.file(format!("{folder}/transcripts/a.md"), UNRELEASED);
        project.file(format!("{folder}/data/active-agents.json"), "{");
    }
    project.file("docs/a.md", UNRELEASED).git(&["add", "."]);
    commit(&project, &[]).exits(0);
}

#[test]
fn the_hook_honours_the_configured_baseline() {
    let project = guarded();
    project.file("transcripts/a.md", UNRELEASED).run(&["check", "--write-baseline", "known.json"]).exits(0);
    project.file("teardown.toml", "baseline = 'known.json'").git(&["add", "."]);
    commit(&project, &[]).exits(0);
    project.file("transcripts/a.md", format!("Hello.\n{UNRELEASED}[P9-ACCEPT] p8-web passed\n"));
    let refused = commit(&project, &["--all"]).exits(1).complains("p8-web was");
    assert!(!refused.stderr.contains("p8-api was"), "{}", refused.stderr);
}

#[test]
fn it_needs_a_repository_and_fixes_nothing() {
    let project = Project::new();
    project.check(&["--staged"]).exits(2).complains("--staged needs a git repository");
    project.init_git().check(&["--staged", "--fix"]).exits(2).complains("--fix");
}
