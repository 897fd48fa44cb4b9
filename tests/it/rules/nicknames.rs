//! A host's own session: whether the protocol runs, who is who, and `unreleased-agent`.

use serde_json::{Value, json};

use super::findings;
use crate::claude_records::{calls, completed, gets, hears, launched, lines, own, says};
use crate::project::Project;

const P8: &str = "Do the task.\n## PUA 行为注入\n按 P8 行为协议执行。";
const P7: &str = "Do the task. Read references/p7-protocol.md first.";

fn call(id: &str, description: &str, prompt: &str) -> Value {
    calls(120, &format!("c{id}"), "Agent", json!({"description": description, "prompt": prompt}))
}

/// An agent that is dispatched and returns.
fn worker(id: &str, description: &str, prompt: &str) -> Vec<Value> {
    vec![call(id, description, prompt), completed(120, &format!("c{id}"), id)]
}

fn said(text: &str) -> Vec<Value> {
    vec![says(120, text)]
}

fn session(first_prompt: &str, parts: &[Vec<Value>]) -> Project {
    let project = Project::new();
    project.file("sessions/s.jsonl", lines(&[vec![hears(121, first_prompt)], parts.concat()].concat()));
    project
}

/// Each finding's rule and agent.
fn found(project: &Project, args: &[&str]) -> Vec<String> {
    let report = project.check(args).json();
    let describe = |it: &Value| format!("{} {}", it["rule"], it["agent"]).replace('"', "");
    report["findings"].as_array().unwrap().iter().map(describe).collect()
}

#[track_caller]
fn lead_gives(parts: &[Vec<Value>], expected: &[&str]) {
    assert_eq!(found(&session("/pua:p9 做评论", parts), &[]), expected);
}

fn two_workers() -> Vec<Value> {
    [said("[P9-分配] P8-api、P8-web 并行。"), worker("a1", "实现接口", P8), worker("a2", "实现页面", P8)]
        .concat()
}

#[test]
fn a_nickname_and_its_dispatch_are_one_agent() {
    let ending =
        said("[P9-验收] 两位均通过。\n[TEARDOWN] p8-web | reason: done\n[TEARDOWN] p8-api | reason: done");
    let project = session("/pua:p9 做评论", &[two_workers(), ending]);
    assert_eq!(found(&project, &[]), [""; 0]);
    let tree = project.at_now(&["tree", "--format", "json"]).json();
    let agents = tree["sessions"][0]["agents"].as_array().unwrap();
    let names: Vec<_> = agents.iter().map(|agent| [&agent["id"], &agent["name"]]).collect();
    assert_eq!(names, [["a1", "p8-api"], ["a2", "p8-web"]]);
}

#[test]
fn a_signal_may_use_the_hosts_id_even_where_the_order_misleads() {
    let accepted = said("[P9-验收] P8-api 通过，P8-web 打回。");
    lead_gives(&[two_workers(), accepted.clone(), said("[TEARDOWN] a1 | reason: done")], &[]);
    lead_gives(&[two_workers(), accepted.clone(), said("[TEARDOWN] a2 | reason: done")], &[]);
    lead_gives(&[two_workers(), accepted], &["missing-release p8-api"]);
}

#[test]
fn a_guess_releases_one_that_is_back_before_one_at_work() {
    let parts = [
        said("[P9-分配] P8-api、P8-web 并行。"),
        vec![call("a1", "实现页面", P8), launched(120, "ca1", "a1")],
        worker("a2", "实现接口", P8),
        said("[TEARDOWN] p8-api | reason: done"),
    ];
    let tree = session("/pua:p9 做评论", &parts).at_now(&["tree", "--format", "json"]).json();
    let agents = &tree["sessions"][0]["agents"];
    assert_eq!([&agents[0]["state"], &agents[1]["state"]], ["running", "released"]);
}

#[test]
fn an_agent_is_known_by_its_prompt_and_by_its_own_report() {
    let parts = [
        worker("a1", "One", "You are p8-left. Go."),
        worker("a2", "Two", P8),
        worker("a3", "Three", P8),
        said("[TEARDOWN] p8-right | reason: done\n[TEARDOWN] p8-left | reason: done"),
    ];
    let project = session("/pua:p9 go", &parts);
    project.file(
        "sessions/s/subagents/agent-a3.jsonl",
        own("a3", &[says(120, "[P8-COMPLETION]\nfrom: p8-right")]),
    );
    let tree = project.at_now(&["tree", "--format", "json"]).json();
    let states: Vec<_> =
        tree["sessions"][0]["agents"].as_array().unwrap().iter().map(|it| &it["state"]).collect();
    assert_eq!(states, ["released", "returned", "released"]);
}

#[test]
fn a_p8_that_came_back_and_was_left() {
    let left = [worker("a1", "实现接口", P8), said("接口可以用了。")];
    lead_gives(&left, &["unreleased-agent 实现接口"]);
    lead_gives(&[two_workers(), said("[TEARDOWN] p8-api | reason: done")], &["unreleased-agent 实现页面"]);
    assert_eq!(found(&session("/pua:p9 做评论", &left), &["--ttl", "3h"]), [""; 0]);
    assert_eq!(found(&session("/pua 做评论", &left), &[]), [""; 0]);

    let accepted = session("/pua:p9 做评论", &[worker("a1", "实现接口", P8), said("[P9-验收] P8-api 通过")]);
    assert_eq!(found(&accepted, &[]), ["missing-release p8-api"]);
    accepted.file("teardown.toml", "[rules]\nmissing-release = \"off\"");
    assert_eq!(found(&accepted, &[]), ["unreleased-agent p8-api"]);
}

#[test]
fn these_were_not_left() {
    let first = || worker("a1", "实现接口", P8);
    let (rejected, again) = (said("[P9-验收] P8-api 打回。"), || worker("a2", "修复接口", P8));
    lead_gives(&[first(), rejected.clone()], &[]);
    lead_gives(&[first(), rejected.clone(), again()], &[]);
    lead_gives(
        &[first(), rejected, again(), said("[P9-验收] P8-api 通过\n[TEARDOWN] p8-api | reason: done")],
        &[],
    );
    lead_gives(&[first(), said("还得再改。"), again(), said("[TEARDOWN] p8-api | reason: done")], &[]);
    lead_gives(&[first(), said("[P9-验收] P8-api 等数据库起来，通过了再说。")], &[]);
    lead_gives(&[first(), said("[PUA TEARDOWN-ALL] 全员下场")], &[]);
    lead_gives(&[first(), said("[TEAM-HIBERNATE] shop | reason: next_sprint_continues")], &[]);
    lead_gives(&[worker("a1", "调研现状", "只读。"), said("[P9-验收] 子任务 1 通过")], &[]);
}

fn nested(first_prompt: &str, description: &str, prompt: &str, own_words: &str) -> Project {
    let project = session(first_prompt, &[worker("a1", description, prompt)]);
    let records = [said(own_words), worker("a2", "Look it up", "Look."), said("Done.")].concat();
    project.file("sessions/s/subagents/agent-a1.jsonl", own("a1", &records));
    project
}

#[test]
fn a_level_shows_in_the_prompt_or_the_tags_where_the_protocol_runs() {
    let breach = ["recursive-dispatch Look it up"];
    assert_eq!(found(&nested("/pua go", "Add an index", P7, "Starting."), &[]), breach);
    assert_eq!(found(&nested("go", "Add an index", "Add it.", "[P7-方案] 两个索引。"), &[]), breach);
    assert_eq!(found(&nested("/pua go", "P7: index", "Add it.", "Starting."), &[]), breach);
    assert_eq!(found(&nested("go", "P7: permissions", "You are doing phase P7.", "Starting."), &[]), [""; 0]);
    assert_eq!(found(&nested("/pua go", "Add an index", "建议用 P7 模式拆分。", "Starting."), &[]), [""; 0]);
}

#[test]
fn a_percentile_is_no_director_and_the_plugins_director_may_be_started() {
    for first_prompt in ["Why is it slow?", "/pua:p9 speed it up"] {
        let project = session(first_prompt, &[worker("a1", "P10 latency regression", "Profile it.")]);
        assert_eq!(found(&project, &[]), [""; 0]);
    }
    let director = calls(120, "c1", "Agent", json!({"description": "Plan", "subagent_type": "pua:cto-p10"}));
    assert_eq!(found(&session("go", &[vec![director, completed(120, "c1", "a1")]]), &[]), [""; 0]);
}

#[test]
fn people_see_levels_only_where_the_protocol_runs() {
    for (first_prompt, is_shown) in [("/pua:p9 go", true), ("go", false)] {
        let project = session(first_prompt, &[worker("a1", "Read the docs", "Read.")]);
        assert_eq!(project.at_now(&["tree"]).stdout.contains("P8"), is_shown);
        assert_eq!(project.at_now(&["check", "--format", "html"]).stdout.contains("<small>P8"), is_shown);
        assert_eq!(
            project.at_now(&["tree", "--format", "json"]).json()["sessions"][0]["agents"][0]["level"],
            8
        );
    }
}

#[test]
fn only_a_lead_may_create_a_team() {
    let project = session("/pua go", &[worker("a1", "Add an index", P7)]);
    let records =
        [calls(120, "t", "TeamCreate", json!({})), gets(120, "t", "ok", Value::Null), says(120, "Done.")];
    project.file("sessions/s/subagents/agent-a1.jsonl", own("a1", &records));
    let expected = ("recursive-dispatch".to_owned(), "sessions/s/subagents/agent-a1.jsonl".to_owned(), 1);
    assert_eq!(findings(&project.check(&[])), [expected]);
    lead_gives(&[records.to_vec()], &[]);
}

#[test]
fn a_new_lead_that_is_told_to_replace_the_old_one_rotates_it() {
    for (prompt, expected) in
        [("你是 P9，接替前任。", vec!["uncascaded-rotation a1"]), ("你是 P9，负责前端。", vec![])]
    {
        let project =
            session("/pua:p10 go", &[worker("a1", "Lead", "你是 P9。"), worker("a3", "Lead on", prompt)]);
        let team = [worker("a2", "实现网关", P8), said("先这样。")].concat();
        project.file("sessions/s/subagents/agent-a1.jsonl", own("a1", &team));
        assert_eq!(found(&project, &["--ttl", "3h"]), expected);
    }
}
