//! Input that is damaged or too large is refused, and hides nothing else.

use crate::encodings::{gzip, zstd};
use crate::project::{Project, Run};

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
