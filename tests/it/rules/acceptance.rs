//! What is an acceptance, and what only looks like one.

use super::holds;

#[test]
fn a_tagged_verdict_accepts() {
    holds(&[
        "[P9-验收] P8-cart 合格 ← missing-release",
        "[P9-验收] P8-cart：达标，可以合并 ← missing-release",
        "[P9-验收] P8-cart ✅ ← missing-release",
        "[P9-验收] ✅ P8-cart ← missing-release",
        "[P9-验收] 通过：P8-cart ← missing-release",
        "[P9-验收] P8-cart LGTM ← missing-release",
        "[P9-验收] P8-cart 已通过全部测试 ← missing-release",
        "[P9-验收] P8-cart 通过了代码审查 ← missing-release",
        "[P9-验收] P8-cart 通过 CI ← missing-release",
        "[P9-验收] P8-cart 待办列表功能通过 ← missing-release",
        "[P9-验收] P8-cart 通过（两个小问题待下轮处理） ← missing-release",
        "[P9-验收] P8-cart 通过，上次打回的问题已修复 ← missing-release",
        "[P9-验收] P8-cart 没有问题，通过 ← missing-release",
        "[P9-验收] P8-购物车交付通过 ← missing-release",
        "[P9-验收] cart-owner-p8 通过 ← missing-release",
        "[P9-ACCEPT] p8-cart ← missing-release",
        "[P9-ACCEPT] p8-cart: PASS ← missing-release",
        "[P9-ACCEPT] p8-cart approved with no changes ← missing-release",
        "[P9-ACCEPT] p8-cart: 14 passed, 0 failed ← missing-release",
        "[P9-ACCEPT] p8-cart (reviewed by p7-lint) passed ← missing-release",
        "[P9-ACCEPT] p8-cart, p8-tax and p8-mail passed ← missing-release missing-release missing-release",
        "[ACCEPTED] p8-cart | task: 待定 | score: 90 ← missing-release",
        "[P9-验收] P8-cart 通过 P8-tax 未通过 ← missing-release",
        "[P9-验收] 通过：P8-cart；打回：P8-tax ← missing-release",
        "[P9-验收] P8-cart ✅ P8-tax ❌ ← missing-release",
    ]);
}

#[test]
fn a_tag_with_another_verdict_or_none_does_not() {
    holds(&[
        "[P9-验收] P8-cart 没通过",
        "[P9-验收] P8-cart 并非合格",
        "[P9-验收] P8-cart 通过：否",
        "[P9-验收] P8-cart 补上测试才能通过",
        "[P9-验收] P8-cart 部分通过",
        "[P9-验收] 验收标准：\n- 单测通过",
        "[ACCEPT] p8-cart | passed: false",
        "[P9-ACCEPT] Neither p8-cart nor p8-tax passed.",
        "[P9-ACCEPT] OK, starting the review of p8-cart",
        "[P9-验收] P8-cart 尚未完全通过",
        "[P9-验收] P8-cart 不予通过",
        "[P9-验收] P8-cart 通过不了",
        "[P9-验收] P8-cart 是否通过？",
        "[P9-验收] 如果 P8-cart 通过，就合并",
        "[P9-验收] 打回 P8-cart，lint 通过而已",
        "[P9-验收] P8-cart 单测通过，集成测试未通过，打回",
        "[P9-验收] P8-cart 通过修改配置跳过了检查",
        "[P9-验收] P8-cart 合格率 70%",
        "[P9-验收] P8-cart 待验收",
        "[P9-验收] 正在检查 P8-cart",
        "[P9-验收] 标准：测试通过后才算完成",
        "[P9-ACCEPT] p8-cart isn't approved",
        "[P9-ACCEPT] p8-cart has not yet passed",
        "[P9-ACCEPT] p8-cart: 10 passed, 2 failed",
        "[P9-ACCEPT] p8-cart will be accepted once CI is green",
        "[ACCEPT] p8-cart | result: failed",
        "[ACCEPT] connection from 10.0.0.7 ok",
        "[验收] p8-cart",
        "[P9-ACCEPT] <agent> passed? see docs/p8-cart.md",
        "The format is `[P9-验收] P8-cart 通过`.",
    ]);
}

#[test]
fn lists_and_tables_belong_to_the_tag_above() {
    holds(&[
        "[P9-验收] 结果如下\n- P8-cart：通过 ← missing-release\n- P8-tax：返工",
        "[P9-验收] 以下均通过：\n1. P8-cart ← missing-release\n2. P8-tax ← missing-release",
        "[P9-ACCEPT]\n- ✅ p8-cart ← missing-release\n- ❌ p8-tax",
        "[P9-验收] P8-cart ← missing-release\n- 测试：通过\n- 文档：合格",
        "[P9-验收] P8-cart\n- 测试：通过\n- 文档：未通过",
        "[P9-验收] 本轮\n\n| agent | 任务 | 结论 |\n|--|--|--|\n| P8-cart | 结算 | 通过 | ← missing-release\n| P8-tax | 税率 | 进行中 |",
        "[P9-验收] 本轮\n- P8-cart 通过\n- [TEARDOWN] p8-cart | reason: done",
        "[P9-验收] 稍后进行。\n另外：\n- P8-cart 的 lint 通过",
        "[P9-验收] P8-cart 通过 ← missing-release\n- 下一步交给 P8-tax，要求全部达标",
    ]);
}

#[test]
fn an_acceptance_that_names_nobody() {
    holds(&[
        "dispatch_task p8-cart\ndispatch_task p8-tax\n[P9-ACCEPT] Both passed. ← missing-release missing-release",
        "dispatch_task p8-cart\n[TEARDOWN] p8-cart | reason: done\n[P9-验收] 全部通过",
        "dispatch_task p8-cart\n[TEARDOWN] p8-cart | reason: done\n[P9-验收] 交付通过",
        "[P9-验收] 交付通过 ← missing-release\n[P9-验收] 交付通过",
        "[P9-验收] 交付通过\n[P9-验收] 复查不合格",
        "dispatch_task p8-cart\ndispatch_task p8-tax\n[P9-验收] 除 P8-tax 外全部通过 ← missing-release",
        "dispatch_task p8-cart\ndispatch_task p8-tax\n[P9-ACCEPT] All passed except p8-tax.\n[TEARDOWN] p8-cart | reason: done",
        "dispatch_task p8-cart\n[P8-COMPLETION]\nfrom: p8-cart\n[P9-验收] 通过\n[REASSIGN] p8-cart | next_task: T-3",
        "Assistant: 功能已经做完。\n验收通过",
    ]);
}

#[test]
fn plain_words() {
    holds(&[
        "P8-cart 通过验收 ← missing-release",
        "P8-cart 已验收通过，开始下一项 ← missing-release",
        "**P8-cart** 验收通过 ← missing-release",
        "`p8-cart` 验收通过 ← missing-release",
        "做得不错，P8-cart 验收通过 ← missing-release",
        "P8-cart 和 P8-tax 验收通过 ← missing-release missing-release",
        "T-1 is done, p8-cart accepted. ← missing-release",
        "ACCEPT p8-cart ← missing-release",
        "Accepted p8-cart after review. ← missing-release",
        "p9-store accepts p8-cart ← missing-release",
        "p8-cart has been accepted ← missing-release",
        "P8-cart 验收通过\nP8-cart 复查不通过",
        "P8-cart 验收未通过",
        "请确保 P8-cart 验收通过",
        "P8-cart 验收通过标准如下",
        "- [ ] P8-cart 验收通过",
        "After p8-cart is accepted, ship.",
        "After a long review, p8-cart’s work is accepted. ← missing-release",
        "一旦测试全绿，P8-cart 验收通过",
        "P8-cart 验收通过了吗？",
        "P8-cart 验收通过率很低",
        "Once p8-cart is accepted, we ship.",
        "I haven't accepted p8-cart",
        "Accepted p8-cart's proposal to split the task.",
        "p8-tax accepted p8-cart's patch",
        "请输出“P8-cart 验收通过”这句话",
        "The p95 latency is accepted.",
    ]);
}

#[test]
fn what_is_approved_must_be_the_delivery() {
    let said = |words: &str| format!("User: /pua:p9 fix the tax table\nAssistant: {words}");
    holds(&[
        &said("I accept p8-tax's escalation, and the extra round is approved."),
        &said("p8-tax flagged a slow query, and that risk is accepted."),
        &said("p8-tax asked for a day more, so the new deadline has been approved."),
        &said("p8-tax came back, and the patch is approved. ← missing-release"),
        &said("p8-tax came back with proof and is accepted. ← missing-release"),
        &said("Verified. I'm accepting p8-tax's delivery. ← missing-release"),
        &said("I'm not accepting p8-tax's delivery."),
    ]);
}

#[test]
fn only_the_lead_owes_a_signal() {
    holds(&[
        "dispatch_task p8-cart\np8-cart: dispatch_task p7-tax\np8-cart: [P9-验收] p7-tax 通过",
        "[P8-验收] P7-tax 验收通过",
        "dispatch_task p7-tax\n[P9-验收] P7-tax 通过 ← missing-release",
    ]);
}

#[test]
fn whose_words_they_are() {
    holds(&[
        "Human: 例如\n[P9-验收] P8-cart 通过\nAI: 明白",
        "<thinking>\n[P9-验收] P8-cart 通过\n</thinking>\n[P9-验收] P8-tax 通过 ← missing-release",
        "Started.\n\0\0\0\n[P9-验收] P8-cart 通过 ← missing-release",
        "Assistant: ok\n## User\n[P9-验收] P8-cart 通过\n## Assistant\n[P9-验收] P8-tax 通过 ← missing-release",
        "Assistant: ok\nUser: see\n```\nAssistant: [P9-验收] P8-cart 通过\n```",
        "User: go on\n[P9-验收] P8-cart 通过 ← missing-release",
        "Tool: cat protocol.md\n  [P9-验收] P8-cart 通过",
        "2026-06-15 11:50:00,120 INFO [P9] [P9-验收] P8-cart 通过 ← missing-release",
        "~~~\n[P9-验收] P8-cart 通过\n~~~",
        "````md\n```\n[P9-验收] P8-cart 通过\n```\n````\n[P9-验收] P8-tax 通过 ← missing-release",
    ]);
}

#[test]
fn the_user_s_own_p8_owes_its_p7_no_signal() {
    holds(&[
        "User: /pua 改税率表\nAssistant: dispatch_task p7-tax\nAssistant: p7-tax 验收通过",
        "User: /pua:p9 改税率表\nAssistant: dispatch_task p7-tax\nAssistant: p7-tax 验收通过 ← missing-release",
    ]);
}

#[test]
fn a_system_prompt_can_ask_for_a_lead() {
    let chat = |system: &str, mark: &str| {
        format!(
            r#"# transcripts/chat.jsonl
{{"role": "system", "content": "{system}"}}
{{"role": "user", "content": "How is the tax table?"}}
{{"role": "assistant", "content": "I'm signing off on p8-tax's delivery."}}{mark}"#
        )
    };
    holds(&[&chat("You are the P9 here.", " ← missing-release"), &chat("You are helpful.", "")]);
}

#[test]
fn a_curt_verdict_may_have_an_adverb() {
    holds(&[
        "[P9-验收] p8-cart 也过了，空态不错。 ← missing-release",
        "[P9-验收] p8-cart 也过了？",
        "[P9-验收] p8-cart 这次过了头。",
    ]);
}

#[test]
fn in_a_log_a_name_before_a_tag_is_its_speaker() {
    holds(&[
        "10:00:01 INFO p9 [P9-验收] p8-cart accepted ← missing-release",
        "10:00:01 INFO p8-cart [P9-验收] p7-tax accepted",
    ]);
}

#[test]
fn a_lead_may_put_its_own_name_after_its_tag() {
    holds(&[
        "[P9-验收] p9-shop: p8-cart 通过\n[TEARDOWN] p8-cart | reason: done",
        "[P9-验收] p9-shop: p8-cart 通过 ← missing-release",
    ]);
}
