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

#[test]
fn filters_keep_an_agents_ancestors() {
    let project = Project::new();
    let events = [
        ("dispatch", "p8-a", None),
        ("dispatch", "p7-b", Some("p8-a")),
        ("return", "p8-a", None),
        ("dispatch", "p8-c", None),
        ("return", "p8-c", None),
        ("accept", "p8-c", None),
    ];
    let line = |(event, agent, by)| serde_json::json!({"event": event, "agent": agent, "by": by, "ts": crate::project::ago(5)});
    project.file("transcripts/a.jsonl", crate::claude_records::lines(&events.map(line)));
    let names = |filter: &str| {
        let tree = project.at_now(&["tree", "--format", "json", filter]).json();
        crate::registry::texts(tree["sessions"][0]["agents"].as_array().unwrap(), "name").join(" ")
    };
    assert_eq!([names("--state=running"), names("--findings")], ["p8-a p7-b", "p8-c"]);
    project.at_now(&["check", "--write-baseline", "known.json"]).exits(0);
    assert!(
        !project
            .file("teardown.toml", "baseline = 'known.json'")
            .at_now(&["tree"])
            .stdout
            .contains("missing-release")
    );
}
