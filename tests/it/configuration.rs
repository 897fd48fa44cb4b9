//! `teardown.toml`, and the flags that override it.

use serde_json::json;

use crate::discovery::{UNRELEASED, registry};
use crate::project::{NOW, PROGRAM, Project, Run};

const STALE: (&str, &str, u64) = ("stale-agent", "data/active-agents.json", 1);

#[test]
fn a_flag_wins_over_the_file() {
    let project = Project::new();
    project.file("data/active-agents.json", registry("p7-db", 45)).file("teardown.toml", "ttl = '1h'");
    project.check(&[]).exits(0);
    project.check(&["--ttl", "40"]).finds(&[STALE]);
}

#[test]
fn the_file_is_read_however_an_editor_saved_it() {
    let text = "# 配置\r\nttl = 60\r\n";
    let marked = format!("\u{feff}{text}");
    let wide: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let project = Project::new();
    project.file("data/active-agents.json", registry("p7-db", 45)).check(&[]).exits(1);
    for bytes in [text.as_bytes(), marked.as_bytes(), &wide, &encoding_rs::GB18030.encode(text).0] {
        project.file("teardown.toml", bytes).check(&[]).exits(0);
    }
}

#[test]
fn the_file_s_globs_start_at_the_file_and_a_flag_s_at_the_working_directory() {
    let project = Project::new();
    project.file("teardown.toml", "include = ['notes/**/*.md']\nexclude = 'notes/old'");
    for path in ["notes/a.md", "notes/old/b.md", "notes/more/c.text"] {
        project.file(path, UNRELEASED);
    }
    let mut command = project.command(PROGRAM);
    command.current_dir(project.path("notes")).args([
        "check",
        "--format",
        "json",
        "--include",
        "more/*.text",
    ]);
    Run::of(&mut command).finds(&[("missing-release", "a.md", 1), ("missing-release", "more/c.text", 1)]);
}

#[test]
fn exclude_never_hides_what_was_named() {
    let project = Project::new();
    project.file("teardown.toml", "exclude = ['fixtures/**']").file("fixtures/transcripts/a.md", UNRELEASED);
    project.check(&[]).exits(0);
    for named in ["fixtures", "fixtures/transcripts", "fixtures/transcripts/a.md"] {
        project.check(&[named]).exits(1);
    }
}

#[test]
fn select_runs_a_rule_that_the_file_switched_off() {
    let project = Project::new();
    project.file("teardown.toml", "[rules]\nstale-agent = 'off'");
    project.file("data/active-agents.json", registry("p7-db", 45)).file("chat.md", UNRELEASED);
    project.check(&[]).finds(&[("missing-release", "chat.md", 1)]);
    project.check(&["--select", "stale-agent"]).finds(&[STALE]);
    project.check(&["--select", "stale-agent", "--ignore", "stale-agent"]).finds(&[]);
}

#[test]
fn a_data_directory_must_exist_unless_the_file_names_it() {
    let project = Project::new();
    project.file("teardown.toml", "data-dir = 'state'").check(&[]).exits(0);
    project.check(&["--data-dir", "dta"]).exits(2).complains("dta");
    let with_variable =
        |value| Run::of(project.command(PROGRAM).env("TEARDOWN_DATA_DIR", value).args(["--now", NOW]));
    with_variable("dta").exits(2).complains("dta");
    with_variable("").exits(0);
}

#[test]
fn a_bad_setting_says_where_and_what() {
    let project = Project::new();
    project.check(&["--config", "gone.toml"]).exits(2).complains("cannot read gone.toml");
    project.check(&["--ignore", "stale-agnet"]).exits(2).complains("did you mean `stale-agent`?");
    project.check(&["--exclude", "a["]).exits(2).complains("--exclude: `a[` is not a glob");
    project.run(&["check", "--now", "noon"]).exits(2).complains("`noon` is not a time");
    project
        .file("teardown.toml", "ttl = '5m'\nceilng = 'off'")
        .check(&[])
        .exits(2)
        .complains("teardown.toml:2: ");
}

#[test]
fn the_documented_example_loads() {
    let page = include_str!("../../docs/configuration.md");
    let example = page.split("```toml").nth(1).unwrap().split("```").next().unwrap();
    let project = Project::new();
    project.file("teardown.toml", example).file("notes/a.md", "[REVIEW-OK] p8-api\n");
    project.check(&[]).finds(&[("missing-release", "notes/a.md", 1)]);
}

#[test]
fn dispatch_tools_are_read_in_transcripts() {
    let call = |speaker: &str, child: &str| {
        let call = json!({"type": "tool_use", "id": child, "name": "delegate", "input": {"name": child}});
        format!("{}\n", json!({"role": "assistant", "name": speaker, "content": [call]}))
    };
    let project = Project::new();
    project.file("transcripts/a.jsonl", call("p8-cart", "p7-tax") + &call("p7-tax", "rates"));
    project.file("transcripts/b.md", "p7-tax: delegate(name=\"rates\")\n").check(&[]).finds(&[]);
    project.file("teardown.toml", "[protocol]\ndispatch-tools = ['delegate']").check(&[]).finds(&[
        ("recursive-dispatch", "transcripts/a.jsonl", 2),
        ("recursive-dispatch", "transcripts/b.md", 1),
    ]);
}
