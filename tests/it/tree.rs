//! `tree`.

use insta::assert_snapshot;
use serde_json::json;

use crate::audit::save_session;
use crate::project::Project;

#[test]
fn text_and_json() {
    let project = Project::copy_of("examples/faulty");
    assert_snapshot!("text", project.at_now(&["tree"]).exits(0).stdout);
    assert_snapshot!("json", project.at_now(&["tree", "--format", "json"]).exits(0).stdout);
}

#[test]
fn with_no_transcript_here_it_shows_what_audit_finds() {
    let project = Project::new();
    project.at_now(&["tree"]).exits(0).prints("no transcript in this folder").prints(".claude/projects");
    save_session(&project, &project.root, "s1", 300, 1);
    project.at_now(&["tree"]).prints("“Move the shop").prints("└─ Migrate table 0").prints("abandoned-agent");

    project.file("transcripts/a.md", "dispatch_task -> p8-here\n");
    assert!(!project.at_now(&["tree"]).prints("p8-here").stdout.contains("Migrate"));
    assert!(!project.at_now(&["tree", "--since", "1d"]).prints("Migrate").stdout.contains("p8-here"));
}

#[test]
fn a_very_deep_chain_stays_narrow() {
    let link = |n: u32| {
        format!("{}\n", json!({"event": "dispatch", "agent": format!("a{n}"), "by": format!("a{}", n - 1)}))
    };
    let project = Project::new();
    project.file("transcripts/a.jsonl", (1..2000).map(link).collect::<String>());
    let run = project.at_now(&["tree"]).exits(0).prints("a1999");
    assert!(run.stdout.lines().all(|line| line.chars().count() < 120));
}
