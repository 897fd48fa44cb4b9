//! `demo` and `explain`, which need no input.

use std::fs;

use crate::project::{PROGRAM, Project, Run};

#[test]
fn the_demo_shows_five_faults_and_its_fix_command_mends_them() {
    let project = Project::new();
    let mut demo = project.command(PROGRAM);
    let demo = Run::of(demo.arg("demo").envs(["TMPDIR", "TMP"].map(|name| (name, &project.home)))).exits(0);
    for rule in
        ["missing-release", "recursive-dispatch", "stale-agent", "malformed-jsonl", "uncascaded-rotation"]
    {
        assert_eq!(demo.stdout.matches(&format!("teardown::{rule}")).count(), 1, "{}", demo.stdout);
    }
    let folder = fs::read_dir(&project.home).unwrap().next().unwrap().unwrap();
    let fix = demo.stdout.lines().rfind(|line| line.ends_with(" --fix")).unwrap();
    assert!(fix.contains(folder.file_name().to_str().unwrap()), "{fix}");
    let (shell, flag) = if cfg!(windows) { ("cmd", "/c") } else { ("sh", "-c") };
    Run::of(project.command(shell).args([flag, fix])).exits(0).prints("2 fixed. 3 settled");
    assert_eq!(fs::read_dir(&project.root).unwrap().count(), 0);
}

#[test]
fn explain_lists_the_rules_and_prints_a_page() {
    let project = Project::new();
    insta::assert_snapshot!(project.run(&["explain"]).exits(0).stdout);
    let page = project.run(&["explain", "teardown::stale-agent"]).exits(0).stdout;
    assert_eq!(page, include_str!("../../rules/stale-agent.md"));
    project.run(&["explain", "stale-agnet"]).exits(2).complains("did you mean `stale-agent`?");
}
