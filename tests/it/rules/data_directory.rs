//! Matching records, log lines and state files with the agents of transcripts.

use super::{holds, lay_out};

const NAME_IN_USE_AGAIN: &str = r#"
dispatch_task p8-cart
[TEARDOWN] p8-cart | reason: done ← unlogged-teardown
dispatch_task p8-cart
# data/active-agents.json
[{"id": "p8-cart", "created_at": "2026-06-15T11:50:00Z"}]"#;

#[test]
fn a_name_in_use_again_belongs_to_the_working_agent() {
    holds(&[NAME_IN_USE_AGAIN]);
    let (project, _) = lay_out(NAME_IN_USE_AGAIN);
    project.check(&["--fix"]).exits(0).finds(&[]);
    assert!(project.read("data/active-agents.json").contains("p8-cart"));
}

#[test]
fn incomplete_cleanup() {
    holds(&[
        r#"
[TEARDOWN] p8-cart | reason: done
# data/active-agents.json
[{"id": "a17", "name": "P8_cart", "created_at": "2026-06-15T11:50:00Z"}] ← incomplete-cleanup"#,
        r#"
# data/teardown.jsonl
{"event": "subagent_stop", "agent_id": "a17", "ts": "2026-06-15T11:55:00Z"}
# data/active-agents.json
[{"id": "a17", "created_at": "2026-06-15T11:50:00Z"}] ← incomplete-cleanup"#,
        r#"
# data/teardown.jsonl
{"agent": "a17", "name": "p8-cart", "session_id": "s1", "reason": "done", "ts": "2026-06-15T11:55:00Z"}
# data/active-agents.json
[{"id": "a18", "name": "p8-cart", "session_id": "s2", "created_at": "2026-06-15T11:50:00Z"}]"#,
        r#"
# data/teardown.jsonl
{"agent": "p8-cart", "reason": "done", "ts": "2026-06-15T11:40:00Z"}
# data/agent-p8-cart.state 5"#,
        r#"
```
[TEARDOWN] p8-cart | reason: done
```
# data/active-agents.json
[{"id": "p8-cart", "created_at": "2026-06-15T11:50:00Z"}]"#,
    ]);
}

#[test]
fn orphans_need_a_transcript_that_should_have_them() {
    holds(&[
        r#"
Nothing was dispatched.
# data/active-agents.json
[{"id": "p8-cart", "session_id": "t", "created_at": "2026-06-15T11:50:00Z"}] ← orphan-agent"#,
        r#"
# transcripts/t.md 20
dispatch_task p8-tax
# data/active-agents.json
[{"id": "p8-cart", "created_at": "2026-06-15T11:50:00Z"}]"#,
    ]);
}

#[test]
fn a_record_made_just_after_the_dispatch_is_that_agents() {
    holds(&[r#"
# transcripts/t.jsonl
{"event": "dispatch", "agent": "p8-cart", "background": true, "ts": "2026-06-15T11:50:00Z"}
# data/active-agents.json
[{"id": "p8-cart", "created_at": "2026-06-15T11:50:02Z"}]"#]);
}

#[test]
fn a_log_that_was_cut_accuses_nobody() {
    let log = |lines: usize| {
        r#"{"agent": "p7-x", "reason": "done", "ts": "2026-06-15T11:30:00Z"}
"#
        .repeat(lines)
    };
    let signal = "2026-06-15T11:00:00Z [TEARDOWN] p8-cart | reason: done";
    holds(&[
        &format!("{signal}\n# data/teardown.jsonl\n{}", log(200)),
        &format!("{signal} ← unlogged-teardown\n# data/teardown.jsonl\n{}", log(199)),
    ]);
}

#[test]
fn a_damaged_registry_silences_the_rules_that_need_it() {
    holds(&[r#"
[TEARDOWN] p8-cart | reason: done
# data/active-agents.json
{"agents": [{"id": ← malformed-registry
# data/agent-p7-x.state 300"#]);
}

#[test]
fn a_cascade_must_log_the_team_and_not_the_session_itself() {
    holds(&[r#"
dispatch_task p8-cart
dispatch_task p8-tax
[TEARDOWN-CASCADE] p9-current | descendants: [p8-*] | reason: p9_rotation ← unlogged-teardown
# data/teardown.jsonl
{"agent": "p8-cart", "reason": "p9_rotation", "ts": "2026-06-15T11:58:00Z"}"#]);
}
