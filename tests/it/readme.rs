//! The commands and links of the manual.

use std::fs;
use std::path::Path;

use crate::project::Project;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn commands(page: &str) -> Vec<String> {
    let text = fs::read_to_string(Path::new(ROOT).join(page)).unwrap();
    let blocks = text.split("```sh\n").skip(1).map(|block| block.split_once("```").unwrap().0);
    blocks.flat_map(str::lines).map(|line| line.split(" #").next().unwrap().trim().to_owned()).collect()
}

#[test]
fn both_languages_show_the_same_commands() {
    assert_eq!(commands("README.md"), commands("README.zh-CN.md"));
}

#[test]
fn the_commands_work_in_order_on_a_faulty_project() {
    let project = Project::copy_of("examples/faulty");
    project.init_git().commit_all(1);
    let session = r#"{"type":"user","uuid":"u1","sessionId":"s1","cwd":CWD,"timestamp":"2026-06-15T11:00:00Z","message":{"content":"Tidy the cart."}}
{"type":"assistant","uuid":"u2","sessionId":"s1","timestamp":"2026-06-15T11:00:05Z","message":{"content":[{"type":"tool_use","id":"t1","name":"Agent","input":{"description":"Find dead code"}}]}}
"#;
    let root = project.root.to_str().unwrap();
    let folder = root.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    project.file(
        format!("../home/.claude/projects/{folder}/s1.jsonl"),
        session.replace("CWD", &serde_json::to_string(root).unwrap()),
    );

    let example = Path::new(ROOT).join("examples/faulty");
    let mut ran = 0;
    for command in commands("README.md") {
        let words: Vec<&str> = command.split_whitespace().collect();
        let (args, status) = match words[..] {
            ["cargo", "test"] | ["cargo", "install", ..] => continue,
            ["cargo", "run", "--", "check", "examples/faulty"] => {
                (vec!["check", example.to_str().unwrap()], 1)
            }
            ["teardown", "check" | "audit", ..] => {
                (words[1..].to_vec(), i32::from(!command.ends_with("--fix")))
            }
            ["teardown", ..] => (words[1..].to_vec(), 0),
            _ => panic!("no test runs `{command}`"),
        };
        assert!(!project.run(&args).exits(status).stdout.is_empty(), "{command}");
        ran += 1;
    }
    assert_eq!(ran, 13);
    assert!(project.read("timeline.html").contains("Find dead code"));
    assert!(project.read("teardown.sarif").contains("missing-release"));
}

#[test]
fn every_link_leads_somewhere() {
    let pages = [Path::new(ROOT).to_owned(), Path::new(ROOT).join("docs")]
        .map(|folder| fs::read_dir(folder).unwrap());
    let pages = pages.into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut links = 0;
    for page in pages.filter(|page| page.extension().is_some_and(|extension| extension == "md")) {
        let text = fs::read_to_string(&page).unwrap();
        for link in text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split(')').next())
            .filter(|link| !link.contains("://"))
        {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.exists(), "{}: {link}", page.display());
            let is_heading = |line: &str| {
                let title = line
                    .trim_start_matches('#')
                    .trim()
                    .to_lowercase()
                    .replace(' ', "-")
                    .replace(['`', '.', ','], "");
                line.starts_with('#') && title == anchor
            };
            assert!(
                anchor.is_empty() || fs::read_to_string(target).unwrap().lines().any(is_heading),
                "{}: {link}",
                page.display()
            );
            links += 1;
        }
    }
    assert!(links > 30);
}
