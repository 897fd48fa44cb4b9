//! Signals: what answers an acceptance, and the rules about signals themselves.

use super::{holds, lay_out};

#[test]
fn these_answer_an_acceptance() {
    for signal in [
        "[TEARDOWN] P8_Cart | reason: done",
        "**[TEARDOWN]** `p8-cart` | reason: done | release_resources: true。",
        "[teardown] p8-cart | reason: done",
        "[TEARDOWN] p8-cart, reason=done",
        "[TEARDOWN] agent_id: p8-cart | reason: done",
        "[TEARDOWN] p8-tax、p8-cart | reason: 完成",
        "[TEARDOWN] p8-* | reason: done",
        "[TEARDOWN] all | reason: done",
        "[TEARDOWN] p8-cart (checkout) | reason: fixed Vec<String> bug",
        "\\[TEARDOWN\\] p8-cart | reason: done",
        "[TEARDOWN] p8-cart\n  reason: done\n  release_resources: true",
        "| 1 | [TEARDOWN] p8-cart | reason: done |",
        "[TEARDOWN] p8-tax | reason: done [REASSIGN] p8-cart | next_task: T-2",
        "[TEARDOWN-CASCADE] p9-current | descendants: [p8-cart] | reason: p9_rotation",
        "```\n[TEARDOWN-CASCADE] p9-current | descendants: [p8-cart] | reason: p9_rotation\n```",
    ] {
        holds(&[&format!("[P9-验收] P8-cart 通过\n{signal}")]);
    }
    holds(&["[P9-验收] P8-cart 通过 [TEARDOWN] p8-cart | reason: done"]);
}

#[test]
fn these_do_not() {
    for signal in [
        "[TEARDOWN] p8-cart-2 | reason: done",
        "[teardown] p8-cart",
        "Next I will say `[TEARDOWN] p8-cart | reason: done`, I promise.",
        "I owe [TEARDOWN] p8-cart",
        "teardown cleanup p8-cart done",
    ] {
        holds(&[&format!("[P9-验收] P8-cart 通过 ← missing-release\n{signal}")]);
    }
}

#[test]
fn malformed_signal() {
    holds(&[
        "[TEARDOWN] p8-cart is done ← malformed-signal",
        "[TEARDOWN] p8-cart | reason: ← malformed-signal",
        "[TEARDOWN] p8-cart | reason: <why> ← malformed-signal",
        "[TEARDOWN] p8-cart, p8-tax ← malformed-signal",
        "[TEARDOWN-CASCADE] p9-current | reason: p9_rotation ← malformed-signal",
        "dispatch_task crawler\n[TEARDOWN] crawler ← malformed-signal",
        "[TEARDOWN] crawler",
        "# transcripts/t.jsonl\n{\"event\": \"reassign\", \"agent\": \"p8-cart\"} ← malformed-signal",
        "[TEARDOWN] <agent_id> | reason: <reason>",
        "[TEARDOWN] p8-cart | reason: latency <5ms | release_resources: false",
        "```\n[TEARDOWN] p8-cart\n```",
    ]);
}

#[test]
fn upward_teardown() {
    holds(&[
        "dispatch_task p8-cart\np8-cart: dispatch_task p7-tax\np7-tax: [TEARDOWN] p8-cart | reason: done ← upward-teardown",
        "dispatch_task p8-cart\np8-cart: [TEARDOWN] p9-current | reason: done ← upward-teardown",
        "dispatch_task p8-cart\np8-cart: [TEARDOWN] p8-cart | reason: done",
        "dispatch_task p8-cart\ndispatch_task p8-tax\np8-cart: [TEARDOWN] p7-* | reason: done",
        "dispatch_task p8-cart\np8-cart: dispatch_task p8-tax ← recursive-dispatch\np8-cart: [TEARDOWN] p8-tax | reason: oops",
    ]);
}

#[test]
fn use_after_teardown() {
    holds(&[
        "[TEARDOWN] p8-cart | reason: done\n[REASSIGN] p8-cart | next_task: T-2 ← use-after-teardown\n[REASSIGN] p8-cart | next_task: T-3",
        "dispatch_task p8-cart\n[TEARDOWN] p8-cart | reason: done\ndispatch_task p8-cart\n[REASSIGN] p8-cart | next_task: T-2",
        "```\n[TEARDOWN] p8-cart | reason: done\n```\n[REASSIGN] p8-cart | next_task: T-2",
    ]);
}

#[test]
fn silence_is_explained() {
    lay_out("```\n[P9-验收] P8-cart 通过\n```").0.at_now(&["check"]).exits(0).prints("inside code fences");
    lay_out("Nothing happened.").0.at_now(&["check"]).exits(0).prints("gave no events");
}

#[test]
fn a_name_means_its_owner_before_a_colleague_that_mentions_it() {
    holds(&["⏺ Task(P8-cart checkout)\n⏺ Task(P8-mail on top of p8-cart)\n\
        ⏺ [P9-验收] P8-mail 通过 ← missing-release\n⏺ [TEARDOWN] p8-cart | reason: done"]);
}

#[test]
fn keys_may_be_in_chinese() {
    holds(&[
        "[P9-验收] P8-cart 通过\n【TEARDOWN】p8-cart｜原因：任务完成",
        "[P9-验收] P8-cart 通过\n[REASSIGN] p8-cart | 下一任务: T-2",
        "[P9-验收] P8-cart 通过\n【TEARDOWN】p8-cart｜备注：任务完成 ← malformed-signal",
    ]);
}

#[test]
fn a_signal_s_target_may_be_on_the_next_line() {
    holds(&[
        "[P9-验收] p8-cart 通过\n[TEARDOWN]\n  agent: p8-cart\n  reason: done",
        "[P9-验收] p8-cart 通过\n  [TEARDOWN]\n  p8-cart | reason:\n  all_tasks_completed |\n  release_resources: true",
        "[P9-验收] p8-cart 通过 ← missing-release\n[TEARDOWN]\np8-cart is next week's concern",
    ]);
}

#[test]
fn a_teardown_that_is_told_again_needs_no_reason() {
    holds(&[
        "[TEARDOWN] p8-cart | reason: done\n已发出：[TEARDOWN] p8-cart。",
        "[TEARDOWN] p8-cart | reason: done\n已发出：[TEARDOWN] p8-tax。 ← malformed-signal",
    ]);
}
