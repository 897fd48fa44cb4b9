//! Every report, and the flags that shape one.

use std::process::Stdio;

use insta::assert_snapshot;
use serde_json::json;

use crate::project::{NOW, PROGRAM, Project, Run, ago};

const FORMATS: [&str; 8] = ["pretty", "concise", "json", "sarif", "github", "gitlab", "junit", "html"];
pub const UNRELEASED: &str = "[P9-ACCEPT] p8-api passed\n";

fn faulty(args: &[&str]) -> Run {
    Project::copy_of("examples/faulty").at_now(args)
}

fn with_transcript(text: &str) -> Project {
    let project = Project::new();
    project.file("transcripts/a.md", text);
    project
}

#[test]
fn the_examples_give_the_same_results_on_any_day() {
    for now in [NOW, "2040-01-01T00:00:00Z"] {
        let args = ["--format", "json", "--now", now];
        Project::copy_of("examples/clean").run(&args).exits(0).finds(&[]);
        Project::copy_of("examples/faulty").run(&args).exits(1).finds(&[
            ("stale-agent", "data/active-agents.json", 4),
            ("malformed-jsonl", "data/teardown.jsonl", 3),
            ("recursive-dispatch", "transcripts/billing.jsonl", 5),
            ("uncascaded-rotation", "transcripts/billing.jsonl", 13),
            ("missing-release", "transcripts/login.md", 14),
        ]);
    }
}

#[test]
fn formats() {
    for format in ["pretty", "concise", "json", "github", "gitlab", "junit"] {
        assert_snapshot!(format, faulty(&["--format", format]).exits(1).stdout);
    }
}

#[test]
fn sarif() {
    let mut log = faulty(&["--format", "sarif"]).exits(1).json();
    let driver = log["runs"][0]["tool"]["driver"].take();
    for result in log["runs"][0]["results"].as_array_mut().unwrap() {
        let rule = &driver["rules"][result["ruleIndex"].take().as_u64().unwrap() as usize];
        assert_eq!(rule["id"], result["ruleId"]);
        assert!(rule["help"]["markdown"].as_str().unwrap().starts_with('#'));
    }
    assert_snapshot!(serde_json::to_string_pretty(&log).unwrap());
}

#[test]
fn html() {
    let page = faulty(&["--format", "html"]).exits(1).stdout;
    assert!(!page.contains("http:") && !page.contains("https:"));
    assert!(!page.contains("登录页已上线"), "it holds words that no finding quotes");
    for link in page.split("href=\"#").skip(1).filter_map(|rest| rest.split('"').next()) {
        assert_eq!(page.matches(&format!("id=\"{link}\"")).count(), 1, "{link}");
    }
    assert_snapshot!(&page[page.find("<header>").unwrap()..page.find("<script>").unwrap()]);
}

#[test]
fn a_clean_run_says_what_it_read() {
    let project = Project::copy_of("examples/clean");
    assert_eq!(project.at_now(&[]).exits(0).stdout, "No findings in 2 transcripts and 1 data directory.\n");
    assert_eq!(project.at_now(&["--quiet"]).exits(0).stdout, "");
    project.at_now(&["--verbose"]).prints("transcripts/billing.jsonl: ").prints("event lines");
    project.at_now(&["--format", "junit"]).exits(0).prints(r#"tests="1" failures="0""#);
}

#[test]
fn nothing_to_check_is_said_and_can_fail() {
    let project = Project::new();
    project.file("notes/a.md", UNRELEASED);
    project.at_now(&[]).exits(0).prints("Skipped 1 text file").prints("--include");
    project.check(&[]).exits(0).lists(&[]).complains("Nothing to check");
    project.at_now(&["--require-input"]).exits(2).complains("--require-input");
    project.at_now(&["--require-input", "--include", "notes/*.md"]).exits(1);
}

#[test]
fn notes_of_one_kind_are_folded() {
    let project = Project::new();
    for number in 0..6 {
        project.file(format!("transcripts/{number}.md"), format!("```\n{UNRELEASED}```\n"));
    }
    let notes = |text: &str| text.matches("note: ").count();
    assert_eq!(notes(&project.at_now(&[]).exits(0).prints("5 more like it").stdout), 1);
    assert_eq!(notes(&project.at_now(&["--verbose"]).stdout), 6);
    assert_eq!(notes(&project.check(&[]).finds(&[]).stderr), 1);
}

#[test]
fn fixing_lists_what_was_done_and_what_is_settled() {
    let project = Project::copy_of("examples/faulty");
    assert_snapshot!("fixed", project.at_now(&["--fix"]).stdout);
    project.at_now(&["--fix", "--unsafe-fixes"]).exits(0);
    project.at_now(&[]).exits(0).prints("3 settled in the log.");
}

#[test]
fn an_unsafe_fix_says_why_it_is_held_back() {
    let project = Project::new();
    let record = |id, parent| json!({"agent_id": id, "parent": parent, "dispatch_time": ago(2)});
    project
        .file("data/active-agents.json", json!([record("p7-a", "p8-a"), record("p7-b", "p7-a")]).to_string());
    project
        .at_now(&[])
        .exits(1)
        .prints("--fix alone will not, because")
        .prints("1 can be fixed only with --fix --unsafe-fixes");
    project.at_now(&["--fix"]).exits(1).prints("1 held back");
    project.at_now(&["--fix", "--unsafe-fixes"]).exits(0).prints("1 fixed.");
}

#[test]
fn a_diff_is_alone_on_standard_output_and_changes_nothing() {
    let project = Project::copy_of("examples/faulty");
    let before = project.read("data/teardown.jsonl");
    let run = project.at_now(&["--diff", "--fix"]).exits(1).complains("5 errors");
    assert!(run.stdout.starts_with("--- "), "{}", run.stdout);
    assert_eq!(project.check(&["--diff"]).complains("+++ ").json()["summary"]["errors"], 5);
    assert_eq!(project.read("data/teardown.jsonl"), before);
    project.at_now(&["--staged", "--fix"]).exits(2).complains("--staged");
}

#[test]
fn output_goes_to_the_file_and_pretty_stays() {
    let project = with_transcript(UNRELEASED);
    let args = ["--format", "concise", "--color", "always", "--output", "out/report.txt"];
    project.at_now(&args).exits(1).prints("teardown::missing-release").prints("\x1b[");
    assert_eq!(project.read("out/report.txt"), project.at_now(&["--format", "concise"]).stdout);
    project
        .at_now(&["--output", "out"])
        .exits(2)
        .complains("cannot write the report to out")
        .prints("p8-api");
}

#[test]
fn warnings_fail_only_when_denied() {
    let project = with_transcript(UNRELEASED);
    project.file("teardown.toml", "[rules]\nmissing-release = \"warning\"\n");
    project.at_now(&[]).exits(0).prints("1 warning in");
    project.at_now(&["--deny-warnings"]).exits(1);
}

#[test]
fn a_file_that_cannot_be_read_hides_no_finding() {
    let project = with_transcript(UNRELEASED);
    project.file("picture.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0");
    let run = |format| project.at_now(&["transcripts", "picture.png", "--format", format]).exits(2);
    run("pretty").complains("picture.png").prints("missing-release").prints("1 problem");
    run("junit").prints("<error message=");
    assert_eq!(run("sarif").json()["runs"][0]["invocations"][0]["executionSuccessful"], false);
}

#[test]
fn a_huge_line_is_quoted_in_short() {
    let text = format!("{}\n{}{}", "前".repeat(90_000), UNRELEASED, "后".repeat(90_000));
    let project = Project::new();
    project.file("transcripts/a.jsonl", format!("{}\n", json!({"role": "assistant", "content": text})));
    let run = project.at_now(&[]).exits(1).prints("transcripts/a.jsonl:1:1").prints(UNRELEASED);
    assert!(run.stdout.len() < 2000);
}

#[test]
fn a_whole_file_is_named() {
    let project = Project::new();
    project.aged("data/agent-x.state", 45, "");
    assert_snapshot!(project.at_now(&[]).exits(1).stdout);
    assert_eq!(project.check(&[]).json()["findings"][0]["line"], json!(null));
}

#[test]
fn names_stay_text_in_every_format() {
    // A name is cut at its first line feed, so whatever must be escaped comes before it.
    let name = "p8-\x1b[2J\r::error::x\r<img src=x>&\"]]>\u{202e}\n::error::y";
    let events = ["dispatch", "accept"].map(|event| format!("{}\n", json!({"event": event, "agent": name})));
    let project = Project::new();
    project.file("transcripts/a.jsonl", events.concat());
    for format in FORMATS {
        let run = project.at_now(&["--format", format]).exits(1);
        let said = run.stdout + &run.stderr;
        assert!(said.contains("::error::x") && said.contains("img"), "{format} lost the name: {said}");
        assert!(!said.contains(['\x1b', '\r']), "{format}: {said}");
        assert!(!said.lines().any(|line| line.trim_start().starts_with("::error::")), "{format}: {said}");
        assert!(!["junit", "html"].contains(&format) || !said.contains("<img"), "{format}: {said}");
    }
    assert!(
        !project.at_now(&["tree"]).exits(0).prints("::error::x").stdout.contains(['\x1b', '\r', '\u{202e}'])
    );
}

#[test]
fn a_closed_pipe_is_quiet_and_keeps_the_status() {
    let project =
        with_transcript(&(0..1000).map(|n| format!("[P9-ACCEPT] p8-a{n} passed\n")).collect::<String>());
    for format in FORMATS {
        let mut command = project.command(PROGRAM);
        command.args(["--quiet", "--format", format]).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(1), vec![]), "{format}");
    }
}
