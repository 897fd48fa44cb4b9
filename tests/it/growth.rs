//! Large teams are checked in full. The limit on comparisons refuses a search that grows with their square.

use crate::project::{Project, Run, ago};

fn dispatch(name: &str) -> String {
    format!("dispatch_task(agent_id=\"{name}\")\n")
}

fn check(text: String) -> Run {
    Project::new().file("transcripts/a.md", text).check(&[])
}

#[test]
fn all_passed_after_each_dispatch_accepts_each_agent() {
    let round = |number| dispatch(&format!("p8-w{number}")) + "[P9-验收] 全部通过\n";
    let expected: Vec<_> =
        (1..=1100).map(|round| ("missing-release", "transcripts/a.md", round * 2)).collect();
    check((0..1100).map(round).collect()).finds(&expected);
}

#[test]
fn a_repeated_glob_answers_a_new_acceptance_of_an_old_agent() {
    let reassign = "[REASSIGN] p8-* | next_task: T-1 | keep_agent: true\n";
    let rounds: String = (0..1100).map(|number| dispatch(&format!("p8-w{number}")) + reassign).collect();
    check(format!("{rounds}[P9-ACCEPT] p8-w1 passed\n{reassign}[P9-ACCEPT] p8-w2 passed\n")).finds(&[(
        "missing-release",
        "transcripts/a.md",
        2203,
    )]);
}

#[test]
fn a_repeated_glob_keeps_every_agent_at_work() {
    let reassign =
        |minutes| format!("[{}] [REASSIGN] p8-* | next_task: T-1 | keep_agent: true\n", ago(minutes));
    let team: String =
        (0..100).map(|n| format!("[{}] {}", ago(100), dispatch(&format!("p8-w{n}")))).collect();
    let project = Project::new();
    project.file(
        "data/active-agents.json",
        format!(r#"[{{"agent_id":"p8-w0","registered_at":"{}"}}]"#, ago(100)),
    );
    let is_stale =
        |text: String| project.file("transcripts/a.md", text).check(&[]).stdout.contains("\"stale-agent\"");
    assert!(is_stale(format!("{team}{}", reassign(90))));
    assert!(!is_stale(format!("{team}{}{}", reassign(90), reassign(1))));
}

#[test]
fn a_glob_releases_only_the_names_with_its_prefix() {
    let round = |number| {
        let team = dispatch(&format!("p7-keep{number}")) + &dispatch(&format!("p8-b{number}-x"));
        format!("{team}[TEARDOWN] p8-b{number}-* | reason: done\n")
    };
    let rounds: String = (0..1600).map(round).collect();
    check(format!("{rounds}[P9-ACCEPT] p8-b7-x passed\n[P9-ACCEPT] p7-keep7 passed\n")).finds(&[(
        "missing-release",
        "transcripts/a.md",
        4802,
    )]);
}

#[test]
fn a_long_signal_releases_every_agent_that_it_names() {
    let names: Vec<_> = (0..2100).map(|number| format!("p8-w{number}")).collect();
    let accepted: String =
        names.iter().map(|name| format!("{}[P9-ACCEPT] {name} passed\n", dispatch(name))).collect();
    let (listed, each) = (names[..1100].join(", "), &names[1100..]);
    let each: String = each.iter().map(|name| format!("[TEARDOWN] {name} | reason: done ")).collect();
    check(format!("{accepted}[TEARDOWN] {listed}\n| reason: done\n{each}\n")).finds(&[]);
}
