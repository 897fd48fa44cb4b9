//! Input that is damaged or too large is refused, and hides nothing else.

use crate::encodings::{gzip, zstd};
use crate::project::{Project, Run, ago};

const FAULT: [(&str, &str, u64); 1] = [("missing-release", "transcripts/good.md", 1)];
const MESSAGE: &str = "{\"role\":\"assistant\",\"content\":\"Working.\"}\n";

fn beside_a_fault() -> Project {
    let project = Project::new();
    project.file("transcripts/good.md", "[P9-ACCEPT] p8-cart passed.\n");
    project
}

#[track_caller]
fn refusal(name: &str, bytes: impl AsRef<[u8]>) -> Run {
    beside_a_fault()
        .file(format!("transcripts/{name}"), bytes)
        .check(&[])
        .exits(2)
        .complains(name)
        .lists(&FAULT)
}

#[test]
fn a_damaged_archive_is_refused() {
    let text: String = (0..5000).map(|step| MESSAGE.replace("Working", &format!("Step {step}"))).collect();
    for (name, mut packed) in [("a.jsonl.gz", gzip(text.as_bytes())), ("a.jsonl.zst", zstd(text.as_bytes()))]
    {
        refusal(name, &packed[..packed.len() / 2]).complains("archive is damaged");
        refusal(name, &packed[..7]).complains("archive is damaged");
        let checksum = packed.len() - if name.ends_with("gz") { 6 } else { 2 };
        packed[checksum] ^= 0xff;
        refusal(name, packed).complains("archive is damaged");
    }
}

#[test]
fn an_archive_that_unpacks_without_end_is_refused() {
    let mebibyte = gzip(&vec![b'x'; 1 << 20]);
    for name in ["a.jsonl.gz", "a.md.gz"] {
        refusal(name, mebibyte.repeat(4096)).complains("which is the limit");
    }
}

#[test]
fn a_line_or_a_document_past_the_limit_is_refused() {
    for (name, start) in
        [("transcripts/a.jsonl", MESSAGE.to_owned()), ("transcripts/a.json", format!("[{MESSAGE}"))]
    {
        let project = beside_a_fault();
        project.file(name, start);
        std::fs::File::options().write(true).open(project.path(name)).unwrap().set_len(257 << 20).unwrap();
        project.check(&[]).exits(2).complains(name).complains("256 MiB").lists(&FAULT);
    }
}

#[test]
fn deep_nesting_is_valid_json() {
    let deep = format!("{{\"role\":\"user\",\"content\":{}{}}}\n", "[".repeat(100_000), "]".repeat(100_000));
    beside_a_fault().file("transcripts/a.jsonl", deep).check(&[]).exits(1).finds(&FAULT);
}

#[test]
fn a_marker_at_the_end_of_a_long_line_is_found() {
    let line =
        MESSAGE.replace("Working.", &format!("{}\\n[P9-ACCEPT] p8-menu passed.", "word ".repeat(200_000)));
    let project = Project::new();
    project.file("chat.jsonl", line).check(&[]).finds(&[("missing-release", "chat.jsonl", 1)]);
    assert!(project.at_now(&["check"]).stdout.len() < 2000);
}

#[test]
fn an_unfinished_last_line_is_forgiven_only_while_it_is_fresh() {
    let (project, text) = (Project::new(), format!("{MESSAGE}{{\"role\":\"assis"));
    project.aged("chat.jsonl", 0, &text).check(&[]).finds(&[]);
    project.aged("chat.jsonl", 1, &text).check(&[]).finds(&[("malformed-jsonl", "chat.jsonl", 2)]);
}

/// The text follows an acceptance that nothing answers, which must not be reported from a file that is refused.
#[track_caller]
fn refused_text(text: &str, limit: &str) {
    refusal("a.md", format!("[P9-ACCEPT] p8-menu passed.\n{text}\n")).complains(limit);
}

#[test]
fn a_marker_past_a_limit_is_refused() {
    let names = "p8-cart, ".repeat(8000);
    refused_text(&format!("[TEARDOWN] {names}p8-menu | reason: done"), "longer than 65536 bytes");
    refused_text(&format!("[P9-ACCEPT] {names}p8-menu failed"), "longer than 65536 bytes");
    refused_text(&"[TEARDOWN] p8-cart | reason: done ".repeat(10_001), "more than 10000 signals");
    refused_text(&format!("[P9-ACCEPT]\n{}", "- a\n".repeat(10_001)), "more than 10000 rows");
}

#[test]
fn a_long_reason_is_not_refused() {
    let text =
        format!("[P9-ACCEPT] p8-menu passed.\n[TEARDOWN] p8-menu | reason: {}\n", "done ".repeat(20_000));
    beside_a_fault().file("transcripts/a.md", text).check(&[]).finds(&FAULT);
}

#[test]
#[ignore = "takes half a minute in a debug build"]
fn rows_count_as_events() {
    refused_text(&format!("[P9-ACCEPT]\n{}", "- a\n".repeat(10_000)).repeat(50), "more than 500000 events");
}

#[test]
fn too_many_agents_are_refused() {
    let event = |number| format!("{{\"event\":\"dispatch\",\"agent\":\"{number}\"}}\n");
    refusal("a.jsonl", (0..=100_000).map(event).collect::<String>()).complains("more than 100000 agents");
}

#[test]
fn too_many_steps_are_refused() {
    let team: String =
        (0..1000).map(|number| format!("dispatch_task(agent_id=\"p8-w{number}\")\n")).collect();
    let rounds = "[REASSIGN] p8-* | next_task: a\n[REASSIGN] * | next_task: b\n".repeat(250);
    refused_text(&(team + &rounds), "more than 500000 steps");
}

#[test]
fn too_many_comparisons_are_refused() {
    let link = |number| format!("dispatch_task(agent_id=\"w{}\", parent=\"w{number}\")\n", number + 1);
    let chain: String = (0..4000).map(link).collect();
    let cascade = "[TEARDOWN-CASCADE] p9-current | descendants: [*] | reason: done";
    refused_text(&(chain + cascade), "more than 10000000 comparisons");
}

#[test]
fn a_registry_of_too_many_records_is_refused() {
    let project = beside_a_fault();
    project.file("data/active-agents.json", format!("[{}0]", "0,".repeat(200_000)));
    project.check(&[]).exits(2).complains("more than 200000 records").lists(&FAULT);
}

#[test]
fn an_agent_is_not_reaped_while_a_refused_transcript_may_show_it_at_work() {
    let project = Project::new();
    let registry = format!(r#"[{{"agent_id":"p8-cart","registered_at":"{}"}}]"#, ago(60));
    project.file("data/active-agents.json", &registry);
    assert!(project.check(&[]).stdout.contains("\"stale-agent\""));
    project.file("transcripts/a.md", format!("[TEARDOWN] {}", "p8-menu, ".repeat(8000)));
    project.check(&["--fix"]).exits(2).lists(&[]);
    assert_eq!(project.read("data/active-agents.json"), registry);
}

#[test]
fn a_file_older_than_the_history_that_is_read_takes_the_time_where_it_stops() {
    let project = Project::new();
    let commit = |minutes: u64, file: &str| {
        let time = ago(minutes).parse::<jiff::Timestamp>().unwrap().as_second();
        let header =
            format!("commit refs/heads/main\ncommitter Test <test@example.com> {time} +0000\ndata 0\n");
        format!("{header}M 644 inline data/agent-{file}.state\ndata <<END\n{minutes}\nEND\n")
    };
    let later: String = (0..1100).rev().map(|minutes| commit(minutes, "busy")).collect();
    let mut import = project.init_git().command("git");
    Run::with_input(import.args(["fast-import", "--quiet"]), (commit(9000, "old") + &later).as_bytes())
        .exits(0);
    project.git(&["reset", "--quiet", "--hard"]);
    let is_stale = |ttl| project.check(&["--ttl", ttl]).stdout.contains("\"stale-state\"");
    assert!(is_stale("990m") && !is_stale("1010m"));
}
