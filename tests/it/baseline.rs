//! Adopting the tool in a project with old findings.

use crate::project::{NOW, PROGRAM, Project, Run};
use crate::reports::UNRELEASED;

fn adopted() -> Project {
    let project = Project::copy_of("examples/faulty");
    project.at_now(&["--write-baseline", "old.json"]).exits(0).complains("Wrote 5 findings to old.json");
    project
}

#[test]
fn the_file_is_sorted_and_the_same_each_time() {
    let project = adopted();
    let written = project.read("old.json");
    insta::assert_snapshot!(written);
    project.file("teardown.toml", "baseline = \"old.json\"\n");
    project.run(&["--write-baseline", "old.json", "--now", "2031-01-01"]).exits(0);
    assert_eq!(project.read("old.json"), written);
}

#[test]
fn only_new_findings_fail_however_lines_move() {
    let project = adopted();
    project.at_now(&["--baseline", "old.json"]).exits(0).prints("5 in the baseline.");
    let login = project.read("transcripts/login.md");
    project.file("transcripts/login.md", format!("{UNRELEASED}\n{login}"));
    project.check(&["--baseline", "old.json"]).exits(1).finds(&[(
        "missing-release",
        "transcripts/login.md",
        1,
    )]);
}

#[test]
fn a_copy_of_an_old_fault_is_new() {
    let project = adopted();
    project.file("transcripts/second.md", project.read("transcripts/login.md"));
    project.check(&["--baseline", "old.json"]).finds(&[("missing-release", "transcripts/second.md", 14)]);
}

#[test]
fn a_configured_baseline_holds_in_a_subfolder() {
    let project = adopted();
    project.file("teardown.toml", "baseline = \"old.json\"\n");
    let mut command = project.command(PROGRAM);
    Run::of(command.current_dir(project.path("transcripts")).args(["..", "--now", NOW])).exits(0);
}

#[test]
fn a_baseline_saved_on_windows_is_read() {
    let project = adopted();
    let text = format!("\u{feff}{}", project.read("old.json").replace('\n', "\r\n"));
    for bytes in [text.clone().into_bytes(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        project.file("old.json", bytes).at_now(&["--baseline", "old.json"]).exits(0);
    }
}

#[test]
fn a_bad_baseline_stops_the_run_before_any_fix() {
    let project = Project::copy_of("examples/faulty");
    let registry = project.read("data/active-agents.json");
    let run = || project.at_now(&["--baseline", "old.json", "--fix"]).exits(2).complains("old.json");
    run().complains("--write-baseline");
    for (content, cause) in [
        ("<<<<<<< ours", "not a baseline"),
        (r#"{"version": 2, "entries": {}}"#, "newer"),
        (r#"{"version": 1, "findings": [{"fingerprint": "x"}]}"#, "`x` is not a fingerprint"),
    ] {
        project.file("old.json", content);
        run().complains(cause);
    }
    assert_eq!(project.read("data/active-agents.json"), registry);
}

#[test]
fn an_unfinished_run_keeps_the_old_baseline() {
    let project = adopted();
    let written = project.read("old.json");
    project.file("picture.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0");
    project.at_now(&["picture.png", "--write-baseline", "old.json"]).exits(2).complains("not written");
    assert_eq!(project.read("old.json"), written);
}
