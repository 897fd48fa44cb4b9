//! The examples on the rules' pages, so that a page cannot lie.

use std::fs;

use super::findings;
use crate::project::Project;

const HEADINGS: [&str; 6] = ["What it does", "Why it matters", "Example", "Use instead", "Fix", "Options"];

/// Each code block is a file, named on the line above it as `` `path`: `` or `` `path`, 2h old: ``.
fn project_of(section: &str) -> Project {
    let project = Project::new();
    let parts: Vec<&str> = section.split("```").collect();
    for [prose, block] in parts.as_chunks::<2>().0 {
        let caption = prose.trim_end().lines().last().unwrap();
        let (path, note) = caption.strip_prefix('`').unwrap().split_once('`').unwrap();
        let minutes = match note.trim_matches([',', ' ', ':']).strip_suffix(" old") {
            Some(age) => age.parse::<jiff::SignedDuration>().unwrap().as_mins() as u64,
            None => 1,
        };
        project.aged(path, minutes, block.split_once('\n').unwrap().1);
        if note.contains("read-only") {
            let mut permissions = project.path(path).metadata().unwrap().permissions();
            permissions.set_readonly(true);
            fs::set_permissions(project.path(path), permissions).unwrap();
        }
    }
    project
}

#[test]
fn each_example_breaks_its_rule_alone_and_its_remedy_is_clean() {
    let mut pages = 0;
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/rules")).unwrap() {
        let name = entry.as_ref().unwrap().file_name().into_string().unwrap();
        let Some(rule) = name.strip_suffix(".md") else { continue };
        let page = fs::read_to_string(entry.unwrap().path()).unwrap();
        let sections: Vec<(&str, &str)> =
            page.split("\n## ").skip(1).map(|part| part.split_once('\n').unwrap()).collect();
        assert_eq!(sections.iter().map(|(heading, _)| *heading).collect::<Vec<_>>(), HEADINGS, "{rule}");

        // Its example needs a repository, so `worktrees.rs` tests it.
        if rule == "leftover-worktree" {
            continue;
        }
        let rules_of = |project: &Project, args| {
            findings(&project.check(args)).into_iter().map(|(rule, ..)| rule).collect::<Vec<_>>()
        };
        let faulty = project_of(sections[2].1);
        assert_eq!(rules_of(&faulty, &[]), [rule], "the example of {rule}");
        assert_eq!(rules_of(&project_of(sections[3].1), &[]), [""; 0], "the remedy of {rule}");
        faulty.run(&["explain", rule]).exits(0).prints("Why it matters");

        fs::create_dir_all(faulty.path("data")).unwrap();
        let is_left = rules_of(&faulty, &["--fix", "--unsafe-fixes"]).iter().any(|left| left == rule);
        assert_eq!(is_left, sections[4].1.trim_start().starts_with("None"), "the fix of {rule}");
        pages += 1;
    }
    assert_eq!(pages, 24);
}
