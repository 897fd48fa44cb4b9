//! Which files a run reads, and which data directory and time each gets.

use std::fs;
use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::project::{NOW, PROGRAM, Project, Run, ago};

pub const UNRELEASED: &str = "[P9-ACCEPT] p8-api passed\n";
pub const RELEASED: &str = "[P9-ACCEPT] p8-api passed\n[TEARDOWN] p8-api | reason: done\n";

pub fn registry(id: &str, minutes: u64) -> String {
    json!({"agents": [{"agent_id": id, "dispatch_time": ago(minutes)}]}).to_string()
}

/// A Claude Code session, run in `cwd`, that accepts an agent and never releases it.
fn claude_session(id: &str, cwd: &std::path::Path) -> String {
    let message = json!({"role": "assistant", "content": [{"type": "text", "text": UNRELEASED}]});
    let record = json!({"type": "assistant", "sessionId": id, "uuid": id, "cwd": cwd, "timestamp": ago(5), "message": message});
    format!("{record}\n")
}

fn paths_of(run: &Run) -> Vec<String> {
    let report = run.json();
    let findings = report["findings"].as_array().unwrap();
    findings.iter().map(|finding| finding["path"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn the_walk_reads_transcripts_and_nothing_else() {
    let project = Project::new();
    let read = [".specstory/history/a.md", "a/b/Transcripts/c/记录 1.txt", "chat-june.md", "logs/run.log"];
    let skipped = [
        "docs/protocol.md",
        "transcripts/README.md",
        "node_modules/x/transcripts/a.md",
        ".claude/worktrees/x/transcripts/a.md",
        "env/lib/transcripts/a.md",
        "build/transcripts/a.md",
        "sessions/0a1b2c3d-0000-4000-8000-0123456789ab/tool-results/a.txt",
    ];
    for path in read.iter().chain(&skipped) {
        project.file(path, UNRELEASED);
    }
    project.file("env/pyvenv.cfg", "").file("build/CACHEDIR.TAG", "");
    assert_eq!(paths_of(&project.check(&[]).exits(1)), read);
    assert_eq!(
        paths_of(&project.check(&["build", "docs/protocol.md"])),
        ["build/transcripts/a.md", "docs/protocol.md"]
    );
}

#[test]
fn a_transcript_folder_above_the_project_does_not_count() {
    let project = Project::new();
    project.file("sessions/shop/teardown.toml", "").file("sessions/shop/docs/a.md", UNRELEASED);
    project.file("sessions/shop/transcripts/june/a.md", UNRELEASED);
    let found = [("missing-release", "sessions/shop/transcripts/june/a.md", 1)];
    project.check(&["sessions/shop"]).finds(&found);
    project.check(&["sessions/shop/transcripts/june"]).finds(&found);
}

#[test]
fn a_missing_path_hides_no_finding_and_a_repeated_one_adds_none() {
    let project = Project::new();
    project.file("transcripts/a.md", UNRELEASED);
    project
        .check(&["trancsripts", ".", "transcripts/../transcripts/a.md"])
        .exits(2)
        .complains("did you mean transcripts?")
        .lists(&[("missing-release", "transcripts/a.md", 1)]);
}

#[test]
fn standard_input_is_a_transcript() {
    let run = Project::new().run_with_input(&["check", "--format", "json", "-"], UNRELEASED);
    run.exits(1).finds(&[("missing-release", "<stdin>", 1)]);
}

#[test]
fn a_named_data_file_means_its_directory() {
    let project = Project::new();
    project.file("data/teardown.jsonl", "").aged("data/agent-p7-x.state", 90, "");
    project.file("data/teardown.jsonl.rejected", b"\0\0{");
    project.check(&["data/teardown.jsonl", "data/teardown.jsonl.rejected"]).exits(1).finds(&[(
        "stale-state",
        "data/agent-p7-x.state",
        0,
    )]);
}

#[cfg(unix)]
#[test]
fn links_and_pipes_neither_repeat_a_file_nor_stall_the_walk() {
    use std::os::unix::fs::symlink;
    let project = Project::new();
    project.file("transcripts/a.md", UNRELEASED).file("../outside.md", UNRELEASED);
    for (target, link) in
        [("a.md", "latest.md"), ("../../outside.md", "b.md"), ("..", "loop"), ("gone", "c.md")]
    {
        symlink(target, project.path("transcripts").join(link)).unwrap();
    }
    Run::of(project.command("mkfifo").arg("transcripts/pipe.md")).exits(0);
    assert_eq!(paths_of(&project.check(&[]).exits(1)), ["transcripts/a.md", "transcripts/b.md"]);
}

#[cfg(unix)]
#[test]
fn a_link_that_is_named_lends_its_name_to_its_folder() {
    let project = Project::new();
    project.file("store/a.md", UNRELEASED);
    std::os::unix::fs::symlink("store", project.path("transcripts")).unwrap();
    project.check(&["transcripts"]).finds(&[("missing-release", "store/a.md", 1)]);
}

#[test]
fn a_transcript_is_paired_within_its_project_only() {
    let project = Project::new();
    project.file("data/active-agents.json", registry("p8-api", 10)).file("shop/transcripts/a.md", RELEASED);
    project.check(&["shop/transcripts/a.md"]).finds(&[("incomplete-cleanup", "data/active-agents.json", 1)]);
    project.file("shop/teardown.toml", "");
    project.check(&["shop/transcripts/a.md"]).exits(0).finds(&[]);
}

#[test]
fn one_file_does_not_make_an_agent_stale_that_another_shows_at_work() {
    let project = Project::new();
    let event =
        |event: &str, minutes| format!("{}\n", json!({"event": event, "agent": "p7-db", "ts": ago(minutes)}));
    project.file("data/active-agents.json", registry("p7-db", 90)).file("transcripts/a.md", "Hello.\n");
    project.check(&["transcripts/a.md"]).finds(&[("stale-agent", "data/active-agents.json", 1)]);
    project.file("transcripts/b.jsonl", event("dispatch", 90) + &event("activity", 2));
    project.check(&["transcripts/a.md"]).exits(0).finds(&[]);
}

#[test]
fn a_fingerprint_is_the_same_from_every_working_directory() {
    let project = Project::new();
    project.file("transcripts/june/a.md", UNRELEASED);
    let from = |folder: &str, path: &str| {
        let mut command = project.command(PROGRAM);
        command.current_dir(project.path(folder)).args(["check", "--format", "json", path]);
        Run::of(&mut command).exits(1).json()["findings"][0]["fingerprint"].clone()
    };
    assert_eq!(from(".", "."), from("transcripts/june", "a.md"));
    assert_eq!(from(".", "."), from("..", "project"));
}

#[test]
fn stale_state_shows_in_a_fresh_clone() {
    let project = Project::new();
    project
        .init_git()
        .file("data/agent-p7-old.state", "1")
        .file("data/agent-p7-后端.state", "2")
        .commit_all(120);
    project.file("data/agent-p7-new.state", "3").commit_all(5);
    project.git(&["clone", "--quiet", ".", "clone"]);
    let stale = |name| ("stale-state", name, 0);
    project
        .check(&["clone"])
        .finds(&[stale("clone/data/agent-p7-old.state"), stale("clone/data/agent-p7-后端.state")]);

    project.file("clone/data/agent-p7-old.state", "changed");
    project.git(&["-C", "clone", "update-index", "--index-version", "4"]);
    project.check(&["clone"]).finds(&[stale("clone/data/agent-p7-后端.state")]);

    let mut without_git = project.command(PROGRAM);
    Run::of(without_git.env("PATH", "").args(["check", "clone", "--now", NOW])).exits(0);
}

#[test]
fn touching_a_tracked_state_file_is_a_heartbeat_where_files_have_a_birth_time() {
    let project = Project::new();
    project.init_git().file("data/agent-p7-x.state", "").commit_all(120);
    let file = fs::File::options().append(true).open(project.path("data/agent-p7-x.state")).unwrap();
    let created = || file.metadata().unwrap().created().ok().filter(|born| *born > SystemTime::UNIX_EPOCH);
    let first = created();
    file.set_modified(SystemTime::now() + Duration::from_hours(1)).unwrap();
    // Wine gives the time of the last write in its place.
    let born = first.filter(|_| created() == first);
    let written = born.unwrap_or_else(SystemTime::now);
    let check_with_mtime = |mtime| {
        file.set_modified(mtime).unwrap();
        project.run(&["check", "--format", "json"])
    };
    let stale = [("stale-state", "data/agent-p7-x.state", 0)];
    check_with_mtime(written).finds(&stale);
    check_with_mtime(written + Duration::from_hours(1)).finds(&stale);

    // Without a birth time a touch looks like a checkout, so the commit's time stands.
    let Some(born) = born else {
        check_with_mtime(SystemTime::now()).finds(&stale);
        return;
    };
    // A touch counts from two seconds after the birth, which Linux cannot backdate, and not in the future.
    let touched = born + Duration::from_secs(2);
    while let Ok(left) = touched.duration_since(SystemTime::now()) {
        std::thread::sleep(left);
    }
    check_with_mtime(touched).finds(&[]);
}

#[test]
fn audit_takes_this_project_s_sessions_by_their_working_directory() {
    let project = Project::new();
    project.init_git().file("a", "").commit_all(5);
    project.git(&["worktree", "add", "--quiet", "../linked"]);
    let beside = |name: &str| project.root.with_file_name(name);
    for (id, cwd, minutes) in [
        ("own", project.root.clone(), 1),
        ("old", project.root.clone(), 3000),
        ("sub", project.path("2"), 1),
        ("linked", beside("linked"), 1),
        ("namesake", beside("project-2"), 1),
        ("chinese", beside("project商店"), 1),
    ] {
        let folder = cwd.to_str().unwrap().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        project.aged(
            format!("../home/.claude/projects/{folder}/{id}.jsonl"),
            minutes,
            claude_session(id, &cwd),
        );
    }
    let audited = |flags: &[&str]| {
        let paths = paths_of(&project.at_now(&[&["audit", "--format", "json"], flags].concat()));
        let mut ids: Vec<String> =
            paths.iter().map(|path| path.rsplit(['/', '.']).nth(1).unwrap().to_owned()).collect();
        ids.sort();
        ids
    };
    assert_eq!(audited(&[]), ["linked", "old", "own", "sub"]);
    assert_eq!(audited(&["--since", "1d"]), ["linked", "own", "sub"]);
    assert_eq!(audited(&["--all"]).len(), 6);
}

#[test]
fn a_named_session_is_cleared_by_its_fork_and_not_blamed_for_its_neighbour() {
    let project = Project::new();
    let original = claude_session("first", &project.root);
    project.file("s/first.jsonl", &original).file("s/other.jsonl", claude_session("other", &project.root));
    project.check(&["s/first.jsonl"]).finds(&[("missing-release", "s/first.jsonl", 1)]);

    let copied = original.replace(r#""sessionId":"first""#, r#""sessionId":"fork""#);
    let signal = claude_session("fork", &project.root)
        .replace("[P9-ACCEPT] p8-api passed", "[TEARDOWN] p8-api | reason: done");
    project.file("s/fork.jsonl", copied + &signal);
    project.check(&["s/first.jsonl"]).exits(0).finds(&[]);
}

#[test]
fn the_registry_commands_find_the_project_s_directory_from_a_sub_folder() {
    let project = Project::new();
    project.init_git().file("src/deep/a", "");
    Run::of(project.command(PROGRAM).current_dir(project.path("src/deep")).args(["register", "p8-api"]))
        .exits(0);
    assert!(project.read("data/active-agents.json").contains("p8-api"));
}

#[test]
fn what_was_skipped_in_a_transcript_folder_is_noted() {
    let project = Project::new();
    let unmarked: Vec<u8> = "[P9-ACCEPT] p8-a passed\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    project.file("transcripts/a.md", unmarked).at_now(&["check"]).prints("transcripts/a.md was skipped");
    let events = "{\"event\":\"dispatch\",\"agent\":\"a\"}\n{\"event\":\"acept\",\"agent\":\"a\"}\n";
    project.file("transcripts/b.jsonl", events).at_now(&["check"]).prints("such as `acept`");
}
