//! R5.

use super::{holds, holds_with};

#[test]
fn each_way_of_writing_a_dispatch_is_read() {
    holds(&[
        "p7-tax: dispatch_task(name='rates', task='look up') ← recursive-dispatch",
        "p7-tax: dispatch_task(task=\"ask agent: foo\", agent_id=\"rates\") ← recursive-dispatch",
        "p7-tax: dispatch_task({\"agent_id\": \"rates\"}) ← recursive-dispatch",
        "- p7-tax: `dispatch_task(\"rates\")` ← recursive-dispatch",
        "[p7-tax] dispatch_task rates ← recursive-dispatch",
        "dispatch_task(agent_id=\"rates\", parent=\"p7-tax\") ← recursive-dispatch",
        "[DISPATCH] p7-tax -> rates ← recursive-dispatch",
        "P7-税率 派发 P7-查询 ← recursive-dispatch",
        "p7-tax:\ndispatch_task p7-rates ← recursive-dispatch",
        "p7-tax: I need help\n  dispatch_task p7-rates ← recursive-dispatch",
        "dispatch_task p7-tax\nP7: dispatch_task p7-rates ← recursive-dispatch",
    ]);
}

#[test]
fn talk_of_dispatching_is_none() {
    holds(&[
        "p7-tax: dispatch_task 不允许我调用",
        "p7-tax: dispatch_task denied",
        "p7-tax: dispatch_task: not available at my level",
        "p7-tax: dispatch_task(agent_id=\"<child>\")",
        "p7-tax: dispatch_tasks are for leads",
        "p7-tax dispatches events to the queue",
        "p7-tax: Task: compute the rates",
        "p7-tax:\n```\ndispatch_task p7-rates\n```",
        "## p7-tax\nDone.\n## Next steps\ndispatch_task p8-mail",
    ]);
}

#[test]
fn levels() {
    holds(&[
        "dispatch_task p9-store\np9-store: dispatch_task p9-other ← recursive-dispatch",
        "dispatch_task p8-cart\np8-cart: dispatch_task helper\nhelper: dispatch_task grep ← recursive-dispatch",
        "[P10-战略] 开始\ndispatch_task a\na: dispatch_task b\nb: dispatch_task c",
        "dispatch_task review-p7-plan\nreview-p7-plan: dispatch_task helper",
        "dispatch_task test_p7\ntest_p7: dispatch_task helper ← recursive-dispatch",
        "p7-a: dispatch_task b ← recursive-dispatch\nb: dispatch_task c\nc: dispatch_task d",
        "dispatch_task p8-cart\np8-cart: dispatch_task p7-tax\np7-tax: dispatch_task p8-cart ← recursive-dispatch",
    ]);
    holds_with(
        &["--max-depth", "5"],
        &[
            "dispatch_task a\na: dispatch_task b\nb: dispatch_task c",
            "p7-a: dispatch_task b ← recursive-dispatch",
        ],
    );
}

#[test]
fn parent_links_in_the_registry() {
    holds(&[
        r#"
# data/active-agents.json
[{"id": "c", "dispatched_by": "b", "created_at": "2026-06-15T11:50:00Z"}, ← recursive-dispatch
 {"id": "b", "parent_id": "a", "created_at": "2026-06-15T11:50:00Z"},
 {"id": "d", "parent": "c", "created_at": "2026-06-15T11:50:00Z"},
 {"id": "a", "parent": "main", "created_at": "2026-06-15T11:50:00Z"}]"#,
        r#"
# data/active-agents.json
[{"id": "p10-cto", "created_at": "2026-06-15T11:50:00Z"},
 {"id": "p9-store", "parent": "p10-cto", "created_at": "2026-06-15T11:50:00Z"},
 {"id": "p9-blog", "created_at": "2026-06-15T11:50:00Z"}]"#,
        r#"
# data/active-agents.json
[{"id": "p8-a", "parent": "p8-b", "created_at": "2026-06-15T11:50:00Z"},
 {"id": "p8-b", "parent": "p8-a", "created_at": "2026-06-15T11:50:00Z"}] ← recursive-dispatch"#,
    ]);
}

#[test]
fn a_p7_s_own_transcript() {
    let screen = |prompt: &str, tag: &str, mark: &str| {
        format!("> {prompt}\n\n⏺ [{tag}] 先改表结构。\n\n⏺ Agent(补迁移脚本){mark}\n  ⎿  Done (2 tool uses)")
    };
    holds(&[
        &screen("你是 P7，由 p8-tax 派发，改税率表", "P7-方案", " ← recursive-dispatch"),
        &screen("你是 P7，改税率表", "P7-方案", ""),
        &screen("/pua:p7 改税率表，别动 p8-tax 的文件", "P7-方案", ""),
        &screen("你是 P7，由 p8-tax 派发，改税率表", "P8-方案", ""),
    ]);
}

#[test]
fn a_p7_s_file_is_read_without_its_parent_s() {
    holds(&[r#"
# transcripts/agent-7.jsonl
{"type": "user", "isSidechain": true, "sessionId": "s", "message": {"content": "You are a P7, working for p8-tax."}}
{"type": "assistant", "isSidechain": true, "message": {"content": "[P7-方案] The table comes first."}}
{"type": "assistant", "isSidechain": true, "message": {"content": [{"type": "tool_use", "id": "c", "name": "Agent", "input": {"prompt": "Go."}}]}} ← recursive-dispatch"#]);
}

#[test]
fn a_speaker_may_follow_a_date_with_no_year() {
    holds(&[
        "06-15 10:00:01 p8-tax > dispatch_task p7-rate\n06-15 10:02:00 p7-rate > dispatch_task grep ← recursive-dispatch",
        "6/15/2026, 10:02 p7-rate: dispatch_task grep ← recursive-dispatch",
    ]);
}
