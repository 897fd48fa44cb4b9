//! Every rule, firing and silent.
//!
//! A scene is a project written as one text. `# path` or `# path 90` starts a file, with its age in minutes, and
//! a line that ends in `← rule` is where that rule must fire. Text before any `# path` is `transcripts/t.md`.

mod acceptance;
mod data_directory;
mod dispatch;
mod expiry;
mod fingerprints;
mod nicknames;
mod pages;
mod rotation;
mod scored;
mod screens;
mod signals;

use crate::project::{Project, Run};

/// Lays a scene out, and returns the findings that it marks.
pub fn lay_out(scene: &str) -> (Project, Vec<(String, String, u64)>) {
    let (mut files, mut expected) = (vec![("transcripts/t.md", 1, String::new())], Vec::new());
    for line in scene.strip_prefix('\n').unwrap_or(scene).lines() {
        let (text, rules) = line.split_once(" ← ").unwrap_or((line, ""));
        let header = text.strip_prefix("# ").filter(|header| header.contains(['/', '.']));
        if let Some(header) = header {
            let (path, age) = header.split_once(' ').unwrap_or((header, "1"));
            files.push((path, age.parse().unwrap(), String::new()));
        }
        let (path, _, content) = files.last_mut().unwrap();
        if header.is_none() {
            *content += &format!("{text}\n");
        }
        let number = content.lines().count() as u64;
        expected.extend(rules.split_whitespace().map(|rule| (rule.to_owned(), (*path).to_owned(), number)));
    }
    let project = Project::new();
    for (path, age, content) in files.iter().skip(usize::from(files[0].2.is_empty())) {
        project.aged(path, *age, content);
    }
    (project, expected)
}

fn findings(run: &Run) -> Vec<(String, String, u64)> {
    let report = run.json();
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    let findings = report["findings"].as_array().unwrap().iter();
    findings
        .map(|found| (text(&found["rule"]), text(&found["path"]), found["line"].as_u64().unwrap_or(0)))
        .collect()
}

/// How many transcripts and data directories a check of the scene must read.
fn inputs(project: &Project, args: &[&str]) -> [usize; 2] {
    let files = |folder| project.path(folder).read_dir().map_or(0, Iterator::count);
    let transcripts = if args == ["data"] { 0 } else { files("transcripts") + files("logs") };
    [transcripts, files("data").min(1)]
}

#[track_caller]
fn holds(scenes: &[&str]) {
    holds_with(&[], scenes);
}

/// A scene holds if it was read in full and gave its marked findings. Reports every scene that fails.
#[track_caller]
fn holds_with(args: &[&str], scenes: &[&str]) {
    let failures = scenes.iter().filter_map(|scene| {
        let (project, mut expected) = lay_out(scene);
        let run = project.check(args);
        let mut found = findings(&run);
        found.sort();
        expected.sort();
        let summary = &run.json()["summary"];
        let read = ["transcripts", "data_dirs"].map(|count| summary[count].as_u64().unwrap() as usize);
        let (got, wanted) =
            ((found, read, run.status), (expected, inputs(&project, args), run.status_for_findings()));
        (got != wanted).then(|| format!("{scene}\n=> {got:?}\nnot {wanted:?}\n{}", run.stderr))
    });
    let failures: Vec<String> = failures.collect();
    assert!(failures.is_empty(), "\n{}\n", failures.join("\n\n"));
}
