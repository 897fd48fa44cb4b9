//! `check --fix`: what it writes, and that it can be cut short and run again.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::project::{Project, ago};
use crate::registry::{LOG, REGISTRY, registry_of, texts};

fn data_files(project: &Project) -> BTreeMap<String, Vec<u8>> {
    let read = |name: String| (name.clone(), std::fs::read(project.path("data").join(name)).unwrap());
    project.names_in("data").into_iter().map(read).collect()
}

fn two_stale_and_one_busy() -> Project {
    let project = Project::new();
    project.file(REGISTRY, registry_of(&[("a", 90), ("b", 90), ("busy", 90)]));
    project
        .aged("data/agent-a.state", 80, "")
        .aged("data/agent-b.state", 80, "")
        .file("data/agent-busy.state", "");
    project.aged("data/loop-1.md", 80, "---\nactive: true\n---\n");
    project
}

#[test]
fn a_fix_that_is_cut_short_after_any_step_is_finished_by_the_next() {
    let whole = two_stale_and_one_busy();
    whole.check(&["--fix"]).exits(0);
    let (log, registry) = (whole.read(LOG), whole.read(REGISTRY));
    let first_line = log.split_inclusive('\n').next().unwrap();
    let remove =
        |project: &Project, name: &str| std::fs::remove_file(project.path("data").join(name)).unwrap();
    // What is on the disk after each of the writer's steps, and in the middle of those that take time.
    let steps: [&dyn Fn(&Project); 8] = [
        &|project| _ = project.file("data/.teardown.tmp", &registry[..9]),
        &|project| _ = project.file("data/.teardown.tmp", &registry),
        &|project| _ = project.aged(LOG, 0, first_line),
        &|project| _ = project.aged(LOG, 0, &log),
        &|project| std::fs::rename(project.path("data/.teardown.tmp"), project.path(REGISTRY)).unwrap(),
        &|project| remove(project, "agent-a.state"),
        &|project| remove(project, "agent-b.state"),
        &|project| remove(project, "loop-1.md"),
    ];
    for taken in 1..=steps.len() {
        let project = two_stale_and_one_busy();
        steps[..taken].iter().for_each(|step| step(&project));
        project.check(&["--fix"]).exits(0);
        assert_eq!(data_files(&project), data_files(&whole), "after step {taken}");
    }
    let lines = whole.log_lines();
    assert_eq!((texts(&lines, "agent"), texts(&lines, "reaped")), (vec!["a", "b"], vec!["loop-1.md"]));
}

#[test]
fn diff_shows_the_change_and_makes_none() {
    let project = two_stale_and_one_busy();
    let before = data_files(&project);
    let run =
        project.at_now(&["check", "--diff"]).prints("+++ data/teardown.jsonl").prints("+{\"agent\":\"a\"");
    run.prints("--- data/active-agents.json").prints("--- data/agent-a.state\n+++ /dev/null");
    assert_eq!(data_files(&project), before);
}

#[test]
fn a_dropped_duplicate_is_kept_in_the_log_and_releases_nobody() {
    let project = Project::new();
    project.file(REGISTRY, registry_of(&[("a", 20), ("a", 10)]));
    project.check(&["--fix"]).exits(0);
    assert_eq!(project.log_lines()[0]["record"]["dispatch_time"], ago(20));
    assert_eq!(texts(&project.records(), "dispatch_time"), [ago(10)]);
    project.check(&[]).finds(&[]);
}

#[test]
fn an_epoch_time_is_converted_in_place() {
    let project = Project::new();
    project.file(LOG, "{\"agent\": \"a\", \"ts\": 1781524800, \"reason\": \"done\"}\r\n");
    project.check(&["--fix"]).exits(0);
    assert_eq!(
        project.read(LOG),
        "{\"agent\": \"a\", \"ts\": \"2026-06-15T12:00:00+00:00\", \"reason\": \"done\"}\r\n"
    );
}

#[test]
fn salvaging_twice_keeps_both_backups() {
    let project = Project::new();
    let whole = registry_of(&[("a", 5), ("b", 5)]);
    for (damaged, backup, kept) in
        [(&whole[..whole.len() - 9], "bak", 1), (&format!("{whole}]}}"), "bak.2", 2)]
    {
        project.file(REGISTRY, damaged).check(&["--fix", "--unsafe-fixes"]).exits(0);
        assert_eq!(project.read(format!("{REGISTRY}.{backup}")), damaged);
        assert_eq!(project.records().len(), kept);
    }
}

#[cfg(unix)]
#[test]
fn mending_does_not_take_apart_what_a_link_points_to() {
    let project = Project::new();
    project.file("notes.txt", "precious\n").file(REGISTRY, "[]");
    std::os::unix::fs::symlink("../notes.txt", project.path(LOG)).unwrap();
    project.check(&["--fix"]).exits(1).prints("a link to a file of another name");
    assert_eq!(project.read("notes.txt"), "precious\n");
}

#[test]
fn status_and_reap_tell_the_idle_from_the_working() {
    let project = two_stale_and_one_busy();
    let status = project.at_now(&["status"]).exits(0).json();
    let busy = json!({"agent_id": "busy", "dispatch_time": ago(90), "age_minutes": 90.0, "idle_minutes": 1.0, "stale": false});
    assert_eq!(status["active_agents"], json!([busy]));
    assert_eq!(texts(status["stale_agents"].as_array().unwrap(), "agent_id"), ["a", "b"]);
    assert_eq!([&status["total"], &status["stale_count"], &status["ttl_minutes"]], [3, 2, 30]);

    let before = data_files(&project);
    assert_eq!(project.at_now(&["reap", "--dry-run"]).exits(0).json()["released"], 3);
    assert_eq!(data_files(&project), before);
    assert_eq!(project.at_now(&["reap"]).exits(0).json()["released"], 3);
    assert_eq!(texts(&project.records(), "agent_id"), ["busy"]);
    assert_eq!(project.at_now(&["reap"]).exits(0).json()["released"], 0);
}

#[test]
fn looking_makes_nothing() {
    let project = Project::new();
    assert_eq!(project.run(&["status"]).exits(0).json()["total"], 0);
    project.run(&["reap"]).exits(0);
    assert!(project.names_in(".").is_empty() && project.names_in("../home").is_empty());
}

/// An agent's age, how it last showed life, how long ago, its parent, and whether it is registered twice.
fn agent() -> impl Strategy<Value = (u64, u8, u64, Option<usize>, bool)> {
    (0..1400_u64, 0..3_u8, 0..60_u64, prop::option::of(0..6_usize), prop::bool::weighted(0.2))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_safe_fix_spares_the_working_and_a_second_changes_nothing(agents in prop::collection::vec(agent(), 1..7)) {
        let project = Project::new();
        let id = |number: usize| format!("p{}-n{number}", 9 - number % 3);
        let (mut records, mut events, mut working) = (Vec::new(), String::new(), Vec::new());
        for (number, &(age, sign, idle, parent, is_twice)) in agents.iter().enumerate() {
            let (name, idle) = (id(number), idle.min(age));
            let mut record = json!({"agent_id": name, "dispatch_time": ago(age), "parent": parent.map(id)});
            events += &format!("{}\n", json!({"event": "dispatch", "agent": name, "ts": ago(age)}));
            match sign {
                0 => record["heartbeat"] = ago(idle).into(),
                1 => _ = project.aged(format!("data/agent-{name}.state"), idle, ""),
                _ => events += &format!("{}\n", json!({"event": "activity", "agent": name, "ts": ago(idle)})),
            }
            records.extend(is_twice.then(|| json!({"agent_id": name, "dispatch_time": ago(age + 99)})));
            records.push(record);
            working.extend((idle <= 30).then_some(name));
        }
        project.file(REGISTRY, json!({"agents": records}).to_string()).file("transcripts/a.jsonl", events);
        prop_assert!(project.check(&["--fix"]).status < 2);
        let (left, once) = (project.records(), data_files(&project));
        prop_assert!(working.iter().all(|name| texts(&left, "agent_id").contains(&name.as_str())));
        project.check(&["--fix"]);
        prop_assert_eq!(data_files(&project), once);
    }
}
