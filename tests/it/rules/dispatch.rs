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

#[test]
fn a_call_of_the_host_s_tool_may_be_written_out() {
    holds(&[
        r#"p7-tax: Agent(subagent_type="Explore", prompt="Find the rates") ← recursive-dispatch"#,
        r#"p8-tax: Task(name="p8-vat", prompt="Own the VAT") ← recursive-dispatch"#,
        r#"p8-tax: Task(subagent_type="senior-engineer-p7", prompt="Rates")"#,
        r#"p7-tax: Agent(prompt="Find the rates") was denied"#,
        "p7-tax: Task(id=3) started",
    ]);
}

#[test]
fn a_lead_that_speaks_by_name_dispatches_no_lead() {
    holds(&[
        "P10: [P10-编制] p9-shop leads.\np9-shop: I spawned p9-pay for the other half. ← recursive-dispatch",
        "p9-shop: [P9-分配] 顾不过来，再派发一个 P9：p9-pay。 ← recursive-dispatch",
        "P9: dispatch_task(agent_id=\"p10-judge\") ← recursive-dispatch",
        "p9-shop: [P9-断事] I am delegating to p10-cto, whose call this is.",
        "P10: [P10-编制] p9-shop 和 p9-pay 各带一队。\np9-shop: 对账的事派发 p9-pay 那边。",
        "[P10-编制] I spawned p9-pay.",
    ]);
}

#[test]
fn an_agent_with_no_name_needs_a_count_or_a_purpose() {
    holds(&[
        "p7-tax: 我派两个子 agent 补用例。 ← recursive-dispatch",
        "p7-tax: I'm dispatching a schema-checker agent. ← recursive-dispatch",
        "p7-tax: Spawning helpers to write the cases. ← recursive-dispatch",
        "p7-tax: 派子 agent 是上级的事。",
        "p8-tax: 我无权再派一个 P8。",
    ]);
}

#[test]
fn a_p8_s_own_transcript() {
    let screen = |prompt: &str, mark: &str| {
        format!(
            "> {prompt}\n\n⏺ Agent(name: \"p8-vat\", prompt: \"VAT\"){mark}\n  ⎿  Done\n\n⏺ [P8-COMPLETION] done"
        )
    };
    holds(&[
        &screen("You are p8-tax, and report to the P9.", " ← recursive-dispatch"),
        &screen("You are a P8. Fix the tax.", ""),
    ]);
}

#[test]
fn a_root_in_p7_mode_may_use_helpers_with_no_level() {
    holds(&[
        "> /pua:p7 改税率\n⏺ [P7-方案] 先改表。\n⏺ Agent(p7-rate 改表) ← recursive-dispatch\n  ⎿  Done",
        "> /pua:p7 改税率\n⏺ [P7-方案] 先改表。\n⏺ Explore(找调用方)\n  ⎿  Done",
        "> /pua 改税率\n⏺ [P7-方案] 先改表。\n⏺ Agent(p7-rate 改表)\n  ⎿  Done",
        "User: 改税率\nAssistant: 交给 p7-tax。\n[P7-方案] 先改表。\n我再派 p7-rate 补测试。",
        "User: 改税率\nAssistant: [P7-COMPLETION] 表已改。\n我再派 p7-rate 补测试。",
    ]);
}

#[test]
fn the_stages_of_a_pipeline_are_no_agents() {
    holds(&[
        "10:00:00 [P7] 完成，派发一个 P8 阶段\n10:05:00 [P8] 完成",
        "10:00:00 [REASSIGN] p9 to worker-2\n10:05:00 [TEARDOWN] pixel-p7 powered off",
    ]);
}

#[test]
fn a_child_s_name_may_follow_its_description() {
    holds(&[
        "p9-shop: I'm spawning another lead, p9-pay, for the rest. ← recursive-dispatch",
        "p8-cart: 我派一个同级的 p8-tax 做税率。 ← recursive-dispatch",
        "p8-cart: I spawned a search, p8-tax can use it too.",
    ]);
}

#[test]
fn a_long_name_fills_a_log_s_column_of_speakers() {
    holds(&[
        "10:00:00 p8-tax    dispatch_task p7-exchange\n10:01:00 p7-exchange dispatch_task(\"grep\") ← recursive-dispatch",
        "10:00:00 p8-tax    [P8-COMPLETION]\n10:01:00 p7-exchange Agent(name=\"p8-db\") ← recursive-dispatch",
        "10:00:00 p8-tax 验收通过 ← missing-release",
        "10:00 assistant  [P9-验收] p8-tax 通过\n10:01 user thanks\n10:02 [TEARDOWN] p8-tax | reason: done",
    ]);
}

#[test]
fn what_a_p7_s_software_spawns_is_no_dispatch() {
    holds(&[
        "p7-bot: [P7-方案] Its planner spawns a search agent for each question.",
        "p7-bot: [P7-方案] I'll dispatch a notice to the senior agent.",
        "p7-bot: [P7-方案] 开局一次 spawn 200 个 agent，首帧很卡。",
        "p7-bot: [P7-方案] 用例太多，所以再派一个 agent。 ← recursive-dispatch",
    ]);
}
