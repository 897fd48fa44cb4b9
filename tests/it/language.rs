//! Chinese, and what stays the same in it.

use crate::project::{NOW, PROGRAM, Project, Run};

fn faulty() -> Project {
    let project = Project::new();
    project.file("transcripts/a.md", "[P9-验收] P8-cart 通过\n");
    project
}

fn in_china(project: &Project, args: &[&str]) -> Run {
    Run::of(project.command(PROGRAM).env("LC_ALL", "zh_CN.UTF-8").args(args))
}

fn has_chinese(text: &str) -> bool {
    text.chars().any(|letter| ('一'..='龥').contains(&letter))
}

#[test]
fn the_flag_outranks_the_setting_and_that_the_locale() {
    let project = faulty();
    in_china(&project, &["check"]).prints("一直没有释放").prints("[TEARDOWN] p8-cart | reason:");
    project.file("teardown.toml", "lang = 'en'");
    in_china(&project, &["check"]).prints("never released");
    project.run(&["check", "--lang=zh"]).prints("一直没有释放");
    project.run(&["check", "--lang", "fr"]).exits(2).complains("`fr` is not a language");
}

#[test]
fn what_scripts_read_changes_only_when_asked() {
    let project = faulty();
    for format in ["json", "concise", "github", "sarif"] {
        let args = ["check", "--now", NOW, "--format", format];
        assert_eq!(in_china(&project, &args).stdout, project.run(&args).stdout, "{format}");
    }
    in_china(&project, &["check", "--format", "json", "--output", "out.json"]).prints("一直没有释放");
    assert!(project.read("out.json").contains("never released"));
    let [english, chinese] =
        ["en", "zh"].map(|lang| project.check(&["--lang", lang]).json()["findings"][0].clone());
    assert_ne!(english["message"], chinese["message"]);
    assert_eq!((&english["fingerprint"], &english["rule"]), (&chinese["fingerprint"], &chinese["rule"]));
}

#[test]
fn every_line_of_help_is_translated() {
    let project = Project::new();
    let top = project.run(&["-h"]).stdout;
    let commands = top.split("\n\n").find_map(|part| part.strip_prefix("Commands:\n")).unwrap().lines();
    let commands =
        commands.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next());
    for command in commands.filter(|command| *command != "help").map(|command| vec![command]).chain([vec![]])
    {
        let help = in_china(&project, &[&command[..], &["-h"]].concat()).exits(0).stdout;
        // An entry goes on over the lines that are indented further.
        for entry in help.replace("\n       ", " ").lines().filter(|entry| !entry.trim().is_empty()) {
            assert!(has_chinese(entry), "{command:?}: {entry}");
        }
    }
}

#[test]
fn every_rule_has_a_whole_chinese_page() {
    let project = Project::new();
    let index = project.run(&["explain"]).stdout;
    for rule in index.lines().take_while(|line| !line.is_empty()).filter_map(|line| line.split(' ').next()) {
        let [english, chinese] =
            ["en", "zh"].map(|lang| project.run(&["explain", rule, "--lang", lang]).stdout);
        let shape = |page: &str| ["\n## ", "```"].map(|mark| page.matches(mark).count());
        assert_eq!(shape(&english), shape(&chinese), "{rule}");
        assert!(chinese.contains("## 为什么重要"));
    }
}

#[test]
fn the_flag_may_stand_before_the_command() {
    let project = faulty();
    project.run(&["--lang", "zh", "explain", "missing-release"]).exits(0).prints("## 为什么重要");
    project.run(&["--lang=zh", "check"]).exits(1).prints("一直没有释放");
    project.run(&["--lang", "zh", "--ttl", "5m"]).exits(1).prints("一直没有释放");
}

#[test]
fn defaults_and_mistaken_arguments_are_in_chinese() {
    let project = faulty();
    let help =
        in_china(&project, &["check", "-h"]).prints("[默认：pretty]").prints("TEARDOWN_DATA_DIR").stdout;
    assert!(!help.contains("[default") && !help.contains("possible"), "{help}");
    for (args, words) in [
        (&["check", "--fixx"][..], "是不是想用 `--fix`"),
        (&["check", "--format", "xml"], "可选值有 pretty"),
        (&["check", "--ttl"], "需要一个值"),
        (&["check", "--ttl", "soon"], "的值无效"),
        (&["check", "--fix", "--fix"], "只能出现一次"),
        (&["check", "--quiet", "--verbose"], "一起用"),
        (&["cleanup"], "缺少"),
    ] {
        in_china(&project, args).exits(2).complains(words);
    }
}
