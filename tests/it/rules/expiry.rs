//! Who has expired, and who only looks it.

use super::{holds, holds_with, lay_out};

const OLD_RECORD: &str =
    "# data/active-agents.json\n[{\"id\": \"p8-cart\", \"created_at\": \"2026-06-15T08:00:00Z\"}]";

#[test]
fn signs_of_life() {
    for life in [
        "2026-06-15T11:45:00Z p8-cart: compiling",
        "2026-06-15T11:45:00Z P9: [REASSIGN] p8-cart | next_task: T-2",
        "dispatch_task p8-cart\np8-cart: dispatch_task p7-tax\n2026-06-15 11:45 p7-tax: compiling",
        "# logs/run.jsonl\n{\"event\": \"activity\", \"agent\": \"p8-cart\", \"ts\": \"2026-06-15T11:45:00Z\"}",
        "# data/agent-p8-cart.state 29",
    ] {
        holds(&[&format!("{life}\n{OLD_RECORD}")]);
    }
    for silence in [
        "[11:45] p8-cart: compiling",
        "[REASSIGN] p8-cart | next_task: T-2",
        "2026-06-15T11:15:00Z p8-cart: compiling",
    ] {
        holds(&[&format!("{silence}\n{OLD_RECORD} ← stale-agent")]);
    }
}

#[test]
fn a_transcript_that_a_record_names_counts_though_it_is_not_checked() {
    holds(&[r#"
# notes/build.txt
2026-06-15T11:45:00Z p8-cart: compiling
[P9-验收] P8-tax 通过
# data/active-agents.json
[{"id": "p8-cart", "created_at": "2026-06-15T08:00:00Z", "transcript_path": "notes/build.txt"}]"#]);
}

#[test]
fn checking_the_data_directory_alone_still_hears_the_transcripts() {
    holds_with(&["data"], &[&format!("2026-06-15T11:45:00Z p8-cart: compiling\n{OLD_RECORD}")]);
}

#[test]
fn the_ceiling_runs_from_the_last_reassignment() {
    let busy = "2026-06-15T11:55:00Z p8-cart: compiling";
    let reassigned = "2026-06-15T11:00:00Z [REASSIGN] p8-cart | next_task: T-2";
    holds_with(
        &["--ceiling", "2h"],
        &[&format!("{busy}\n{OLD_RECORD} ← stale-agent"), &format!("{reassigned}\n{busy}\n{OLD_RECORD}")],
    );
}

#[test]
fn the_first_rule_that_is_on_stands_for_the_rest() {
    let scene = |at_dispatch: &str, at_record: &str| {
        format!(
            "# transcripts/t.jsonl\n{{\"event\": \"dispatch\", \"agent\": \"p8-cart\", \"ts\": \"2026-06-15T08:00:00Z\"}}{at_dispatch}\n{OLD_RECORD}{at_record}"
        )
    };
    holds(&[&scene("", " ← stale-agent")]);
    holds_with(&["--ignore", "stale-agent"], &[&scene(" ← abandoned-agent", "")]);
}

#[test]
fn a_state_file_lives_as_long_as_its_agent() {
    holds(&[
        "2026-06-15T11:45:00Z p7-tax: compiling\n# data/agent-p7-tax.state 120",
        "p7-tax: compiling\n# data/agent-p7-tax.state 120 ← stale-state",
    ]);
}

#[test]
fn a_record_kept_alive_by_its_state_file_alone_is_noted() {
    lay_out(&format!("{OLD_RECORD}\n# data/agent-p8-cart.state 2"))
        .0
        .at_now(&["check"])
        .exits(0)
        .prints("--ceiling 30m");
}

#[test]
fn a_safe_fix_spares_an_agent_that_works_on() {
    for (said, rule) in [
        ("[TEARDOWN] p8-cart | reason: done", "incomplete-cleanup"),
        ("[P9-验收] P8-cart 通过", "missing-release"),
    ] {
        let scene = format!(
            "2026-06-15T11:40:00Z P9: {said}\n2026-06-15T11:55:00Z p8-cart: one more thing\n{OLD_RECORD}"
        );
        let (project, _) = lay_out(&scene);
        let left = project.check(&["--fix"]).exits(1).json();
        assert_eq!(
            (&left["findings"][0]["rule"], &left["findings"][0]["fix"]["safe"]),
            (&rule.into(), &false.into())
        );
        assert!(project.read("data/active-agents.json").contains("p8-cart"));
    }
}

#[test]
fn a_tool_call_in_chat_json_is_activity() {
    let call = r#"# transcripts/t.jsonl
{"role": "assistant", "name": "p8-cart", "tool_calls": [{"id": "c1", "function": {"name": "make"}}], "ts": "2026-06-15T09:00:00Z"}"#;
    let result = |time: &str| {
        format!(r#"{{"role": "tool", "tool_call_id": "c1", "content": "ok", "ts": "2026-06-15T{time}:00Z"}}"#)
    };
    holds(&[
        &format!("{call}\n{OLD_RECORD}"),
        &format!("{call}\n{}\n{OLD_RECORD}", result("11:50")),
        &format!("{call}\n{}\n{OLD_RECORD} ← stale-agent", result("09:01")),
    ]);
}

#[test]
fn a_duplicate_with_the_latest_heartbeat_is_not_dropped_safely() {
    let (project, _) = lay_out(
        r#"
# data/active-agents.json
[{"id": "p8-cart", "created_at": "2026-06-15T08:00:00Z", "heartbeat": "2026-06-15T11:58:00Z"},
 {"id": "p8-cart", "created_at": "2026-06-15T09:00:00Z"}]"#,
    );
    project.check(&["--fix"]).finds(&[("duplicate-agent", "data/active-agents.json", 1)]);
}

#[test]
fn only_fix_writes() {
    let (project, _) = lay_out(OLD_RECORD);
    project.check(&["--unsafe-fixes"]).exits(1).complains("--fix");
    assert!(!project.path("data/teardown.jsonl").exists());
}

#[test]
fn a_log_that_keeps_results_inside_their_calls_shows_no_abandonment() {
    let condensed = r#"{"role": "assistant", "ts": "2026-06-15T08:00:00Z", "content": [{"type": "tool_use", "id": "a", "name": "Agent", "input": {"name": "one"}, "result": {"output": "ok"}}]}"#;
    let open = r#"{"role": "assistant", "ts": "2026-06-15T08:00:00Z", "content": [{"type": "tool_use", "id": "b", "name": "Agent", "input": {"name": "two"}}]}"#;
    // Without a ceiling, a call in flight is silent in any log.
    holds_with(
        &["--ceiling", "1h"],
        &[
            &format!("# transcripts/t.jsonl\n{condensed}\n{open}"),
            &format!("# transcripts/t.jsonl\n{open} ← abandoned-agent"),
        ],
    );
}
