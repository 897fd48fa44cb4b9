//! Agents' worktrees, and what a fix may do to them.

use serde_json::json;

use crate::claude_records::{dispatches, gets, lines};
use crate::project::Project;
use crate::registry::{LOG, texts};

/// A repository in which each of these agents returned that many minutes ago and left a worktree.
fn with_worktrees(agents: &[String], minutes: u64) -> Project {
    let project = Project::new();
    project
        .file(".gitignore", ".claude\nsessions\ndata\n*.o\n")
        .file("a.txt", "old")
        .file(LOG, "")
        .init_git()
        .commit_all(900);
    let records = agents.iter().flat_map(|id| {
        project.git(&["worktree", "add", "-b", &format!("worktree-agent-{id}"), &folder(id)]);
        let result = json!({"status": "completed", "agentId": id, "worktreePath": project.path(folder(id))});
        [dispatches(minutes, id, "Build"), gets(minutes, id, "Done.", result)]
    });
    project.file("sessions/s.jsonl", lines(&records.collect::<Vec<_>>()));
    project
}

fn folder(id: &str) -> String {
    format!(".claude/worktrees/agent-{id}")
}

#[test]
fn a_merged_worktree_is_removed_and_logged_once_its_agent_has_expired() {
    with_worktrees(&["a".into()], 5).check(&[]).finds(&[]);
    let project = with_worktrees(&["a".into()], 90);
    project.git(&["worktree", "add", ".claude/worktrees/mine"]);
    project
        .check(&[])
        .finds(&[("leftover-worktree", "sessions/s.jsonl", 1)])
        .prints("clean and merged")
        .prints("61ba207c98aea5fea7ee3f59038825d7");
    project.check(&["--fix"]).finds(&[]);
    assert_eq!(project.names_in(".claude/worktrees"), ["mine"]);
    assert_eq!(texts(&project.log_lines(), "branch"), ["worktree-agent-a"]);
}

#[test]
fn a_path_that_git_does_not_list_or_that_is_locked_is_left_alone() {
    let project = with_worktrees(&["a".into(), "b".into()], 90);
    project.git(&["worktree", "lock", &folder("a")]);
    project.git(&["worktree", "remove", &folder("b")]);
    project.file(folder("b") + "/mine.txt", "").check(&["--fix", "--unsafe-fixes"]).finds(&[]);
    assert_eq!(project.names_in(".claude/worktrees"), ["agent-a", "agent-b"]);
}

#[test]
fn audit_finds_a_worktree_by_its_dead_lock_alone() {
    let project = with_worktrees(&["a".into()], 1);
    project.git(&[
        "worktree",
        "lock",
        "--reason",
        "claude agent agent-a (pid 4194304 start 1)",
        &folder("a"),
    ]);
    project.at_now(&["audit", "--format", "concise"]).prints("leftover-worktree");
    project.at_now(&["audit", "--fix"]).exits(0).prints("held back");
    let link = folder("a") + "/.git";
    let text = project.read(&link);
    std::fs::remove_file(project.path(&link)).unwrap();
    project.aged(&link, 2000, text).at_now(&["audit", "--diff"]).prints("git worktree remove");
    project.at_now(&["audit", "--fix"]).exits(0);
    assert!(project.names_in(".claude/worktrees").is_empty());
}

#[test]
fn no_fix_loses_a_commit_a_change_or_an_untracked_file() {
    let (mut random, agents) =
        (fastrand::Rng::with_seed(7), (0..24).map(|number| format!("a{number}")).collect::<Vec<_>>());
    let project = with_worktrees(&agents, 90);
    project.git(&["config", "status.showUntrackedFiles", "no"]);
    let (mut files, mut commits, mut ignored) = (Vec::new(), Vec::new(), Vec::new());
    for id in &agents {
        let git = |args: &[&str]| project.git(&[&["-C", &folder(id)], args].concat()).stdout;
        let write = |name: &str| {
            let path = format!("{}/{name}", folder(id));
            project.file(&path, id);
            path
        };
        let mut sometimes = || random.u8(..5) == 0;
        if sometimes() {
            git(&["checkout", "--detach"]);
        }
        if sometimes() {
            git(&["commit", "--allow-empty", "-m", id]);
            commits.push(git(&["rev-parse", "HEAD"]));
        }
        if sometimes() {
            git(&["update-index", "--assume-unchanged", "a.txt"]);
        }
        files.extend(["a.txt", "new/b.txt"].into_iter().filter(|_| sometimes()).map(write));
        ignored.extend(sometimes().then(|| write("c.o")));
    }
    assert!(files.len().min(commits.len()).min(ignored.len()) > 0);
    for flags in [&["--fix"][..], &["--fix", "--unsafe-fixes"]] {
        let before = project.names_in(".claude/worktrees").len();
        project.check(flags).exits(0);
        assert!(project.names_in(".claude/worktrees").len() < before);
        let reachable = project.git(&["rev-list", "--all"]).stdout;
        assert!(commits.iter().all(|commit| reachable.contains(commit)));
        assert!(files.iter().chain(&std::mem::take(&mut ignored)).all(|file| project.path(file).is_file()));
    }
}
