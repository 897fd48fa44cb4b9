//! Files as people save them give the same findings as the clean file.

use std::io::Write;

use ruzstd::encoding::{CompressionLevel, compress_to_vec};

use crate::project::Project;

const TEXT: &str = "开始检查。\n[P9-验收] P8-购物车 交付通过。\n";
const LINES: &str = concat!(
    "{\"role\":\"user\",\"content\":\"开始检查。\"}\n",
    "{\"role\":\"assistant\",\"content\":\"[P9-验收] P8-购物车 交付通过。\"}\n"
);
const DOCUMENT: &str = "[\n{\"role\":\"assistant\",\"content\":\"[P9-验收] P8-购物车 交付通过。\"}\n]\n";

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

pub fn zstd(bytes: &[u8]) -> Vec<u8> {
    compress_to_vec(bytes, CompressionLevel::Fastest)
}

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(order).collect()
}

/// Each way to save `text`, with what it adds to the file's name.
fn savings(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let (first, rest) = text.as_bytes().split_at(9);
    vec![
        ("", text.into()),
        ("", format!("\u{feff}{}", text.replace('\n', "\r\n")).into()),
        ("", text.trim_end().into()),
        ("", format!("{text}\n  \n").into()),
        ("", utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes)),
        ("", utf16(text, u16::to_be_bytes)),
        (".gz", gzip(text.as_bytes())),
        (".gz", [gzip(first), gzip(rest)].concat()),
        (".gz", gzip(&utf16(text, u16::to_le_bytes))),
        (".zst", zstd(text.as_bytes())),
        (".zst", [zstd(first), zstd(rest)].concat()),
    ]
}

#[track_caller]
fn assert_read(name: &str, bytes: &[u8]) {
    let (project, path) = (Project::new(), format!("transcripts/会话 {name}"));
    project.file(&path, bytes).check(&[]).exits(1).finds(&[("missing-release", &path, 2)]).prints("购物车");
    let piped = project.run_with_input(&["check", "--format", "json", "-"], bytes);
    piped.exits(1).finds(&[("missing-release", "<stdin>", 2)]).prints("购物车");
}

#[test]
fn every_saving_of_every_layout_reads_the_same() {
    for (name, text) in [("a.md", TEXT), ("a.jsonl", LINES), ("a.json", DOCUMENT)] {
        for (suffix, bytes) in savings(text) {
            assert_read(&format!("{name}{suffix}"), &bytes);
        }
    }
}

#[test]
fn text_may_be_gb18030_or_coloured() {
    assert_read("a.txt", &encoding_rs::GB18030.encode(TEXT).0);
    assert_read("a.log", TEXT.replace('[', "\x1b[1;32m[").replace(']', "]\x1b[0m").as_bytes());
}

#[test]
fn a_named_file_is_read_by_what_it_holds() {
    for text in [TEXT, LINES, DOCUMENT] {
        for name in ["saved", "saved.txt", "saved.dat"] {
            Project::new().file(name, text).check(&[name]).finds(&[("missing-release", name, 2)]);
        }
    }
}

#[test]
fn only_a_newline_ends_a_line_and_half_an_emoji_is_json() {
    assert_read("a.jsonl", LINES.replace("开始", "\u{2028}\u{85}\\ud83d").as_bytes());
}

#[test]
fn an_empty_file_is_clean() {
    for name in ["chat.md", "chat.jsonl", "chat.json"] {
        let project = Project::new();
        project.file(name, "").check(&[]).exits(0).lists(&[]);
        project.check(&[name]).exits(0).finds(&[]);
    }
}

#[test]
fn a_binary_file_is_an_error_only_if_it_is_named() {
    let bytes: Vec<u8> = (0..=255).cycle().take(4000).collect();
    for name in ["transcripts/a.txt", "transcripts/a.jsonl"] {
        let project = Project::new();
        project.file(name, &bytes).check(&[]).exits(0);
        project.check(&[name]).exits(2).complains(name).complains("binary");
    }
}

#[test]
fn a_stray_nul_does_not_make_text_binary() {
    assert_read("a.txt", format!("{TEXT}{}\0\n", "More words. ".repeat(20)).as_bytes());
}

#[test]
fn text_with_carriage_returns_alone_is_one_line_that_is_still_read() {
    let project = Project::new();
    project.file("chat.txt", TEXT.replace('\n', "\r")).check(&[]).finds(&[(
        "missing-release",
        "chat.txt",
        1,
    )]);
}

#[test]
fn a_guessed_encoding_is_noted() {
    let project = Project::new();
    project.file("chat.txt", encoding_rs::GB18030.encode(TEXT).0);
    project.at_now(&["check"]).exits(1).prints("chat.txt is not UTF-8, and was read as GBK");
}

#[test]
fn short_gb18030_lines_are_read_rightly() {
    for name in ["后端", "支付", "前端", "测试", "数据库", "登录✅"] {
        let text = format!("[ACCEPT] p8-{name}\n");
        let project = Project::new();
        project.file("chat.txt", encoding_rs::GB18030.encode(&text).0);
        project.check(&[]).exits(1).prints(&format!("p8-{}", name.trim_end_matches('✅')));
    }
}

#[test]
fn a_data_file_in_another_encoding_is_converted_whole_by_its_first_write() {
    let registry = r#"[{"id": "p8-后端", "task": "实现登录接口", "created_at": "2026-06-15T11:59:00Z"}]"#;
    let log = "{\"agent\":\"p8-旧\",\"reason\":\"完成\",\"ts\":\"2026-06-15T10:00:00Z\"}\n";
    for saved in [utf16(registry, u16::to_le_bytes), encoding_rs::GB18030.encode(registry).0.into_owned()] {
        let project = Project::new();
        project
            .file("data/active-agents.json", &saved)
            .file("data/teardown.jsonl", utf16(log, u16::to_be_bytes));
        project.at_now(&["register", "p8-前端"]).exits(0);
        assert!(project.read("data/active-agents.json").starts_with(registry.trim_end_matches(']')));
        project.at_now(&["cleanup", "p8-前端", "完成"]).exits(0);
        let written = project.read("data/teardown.jsonl");
        assert!(written.starts_with(log) && written.contains("p8-前端"), "{written}");
        // A guess could be wrong, so only then are the old bytes kept.
        let backup = std::fs::read(project.path("data/active-agents.json.bak")).ok();
        assert_eq!(backup, Some(saved).filter(|saved| saved[0] == b'['));
    }
}

#[test]
fn a_latin_1_registry_is_not_taken_for_chinese() {
    let project = Project::new();
    let registry =
        b"[{\"id\": \"a\", \"task\": \"r\xe9sum\xe9 du caf\xe9\", \"created_at\": \"2026-06-15T11:59:00Z\"}]";
    project.file("data/active-agents.json", registry).at_now(&["register", "p8-后端"]).exits(0);
    let written = project.read("data/active-agents.json");
    assert!(written.contains("résumé du café") && written.contains("p8-后端"), "{written}");
}
