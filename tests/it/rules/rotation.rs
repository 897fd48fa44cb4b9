//! R2.

use super::holds;

const TEAM: &str =
    "P10: dispatch_task p9-store\np9-store: dispatch_task p8-cart\np8-cart: dispatch_task helper\n";

fn with_team(endings: &[&str]) {
    let scenes: Vec<String> = endings.iter().map(|ending| format!("{TEAM}{ending}")).collect();
    holds(&scenes.iter().map(String::as_str).collect::<Vec<_>>());
}

#[test]
fn these_rotate_the_lead() {
    with_team(&[
        "[P10-决策] 轮换 p9-store ← uncascaded-rotation",
        "[P10-决策] p9-store 连续延期，立即轮换。 ← uncascaded-rotation",
        "[P10-DECISION] Rotating p9-store out. ← uncascaded-rotation",
        "P10: Agreed, so I’m rotating **p9-store** out ← uncascaded-rotation",
        "P10: p9-store is being rotated out ← uncascaded-rotation",
        "[P10-换届] 由 p9-billing 接手 ← uncascaded-rotation",
        "[P10-编制] P9 换届，由 p9-billing 接手 ← uncascaded-rotation",
        "[TEARDOWN] p9-store | reason: finished ← uncascaded-rotation",
        "[P10-换届] p9-store ← uncascaded-rotation\n[TEARDOWN] p9-store | reason: p9_rotation",
        "[TEARDOWN-CASCADE] p9-store | descendants: [] | reason: p9_rotation ← uncascaded-rotation",
    ]);
}

#[test]
fn these_do_not() {
    with_team(&[
        "[P10-决策] p9-store 暂不轮换",
        "[P10-不换届] p9-store",
        "[P10-NO-ROTATION] p9-store",
        "[P10-决策] p9-store 无需进行换届",
        "[P10-决策] p9-store 不需要换届",
        "[P10-DECISION] No rotation for p9-store.",
        "[P10-DECISION] No need to rotate p9-store.",
        "[P10-决策] 如果再延期，p9-store 就换届",
        "[P10-战略] p9-store 负责密钥轮换",
        "[P10-PLAN] p9-store owns log rotation",
        "[P10-PLAN] Log rotation for p9-store comes first",
        "p9-store: 我建议 P9 换届",
        "p8-cart: p9-store 换届",
    ]);
}

#[test]
fn these_leave_no_survivor() {
    with_team(&[
        "[TEARDOWN-CASCADE] p9-current | descendants: [p8-*, p7-*] | reason: p9_rotation",
        "[TEARDOWN-CASCADE] p9-store | descendants: p8-cart, helper | reason: p9_rotation",
        "[P10-换届] p9-store\nP10: dispatch_task p9-billing\n[TEARDOWN-CASCADE] p9-current | descendants: [*] | reason: p9_rotation",
        "[TEARDOWN-CASCADE] p9-store | descendants: [p8-cart] | reason: p9_rotation\n[TEARDOWN] helper | reason: late",
        "[P10-换届] p9-store\n```\n[TEARDOWN-CASCADE] p9-store | descendants: [p8-cart, p7-*] | reason: p9_rotation\n```",
    ]);
}

#[test]
fn a_glob_spares_another_leads_team() {
    with_team(&["P10: dispatch_task p9-blog\np9-blog: dispatch_task p8-posts\n\
        p9-blog: [P9-验收] P8-posts 通过 ← missing-release\n\
        [TEARDOWN-CASCADE] p9-store | descendants: [p8-*, p7-*] | reason: p9_rotation"]);
}

#[test]
fn the_users_command() {
    let moves = |first: &str, second: &str, mark: &str| {
        holds(&[&format!("User: /pua:p9 {first}\ndispatch_task p8-cart\nUser: /pua:p9 {second}{mark}")])
    };
    moves("~/store", "~/billing", " ← uncascaded-rotation");
    moves("project-10", "project-1", " ← uncascaded-rotation");
    moves("做结算", "切换到支付", " ← uncascaded-rotation");
    moves("~/store", "~/store", "");
    moves("商城项目", "继续这个项目", "");
    moves("商城项目", "", "");
    moves("store", "add tests to the project", "");
}

#[test]
fn in_the_data_directory() {
    holds(&[
        r#"
# data/active-agents.json
[{"id": "p8-new", "parent": "p9-store", "created_at": "2026-06-15T11:58:00Z"}]
# data/teardown.jsonl
{"agent": "p9-store", "reason": "p9_rotation", "ts": "2026-06-15T11:55:00Z"}"#,
        r#"
# data/active-agents.json
[{"id": "p8-cart", "created_at": "2026-06-15T11:45:00Z"}]
# data/teardown.jsonl
{"agent": "p9-store", "reason": "finished", "ts": "2026-06-15T11:55:00Z"}"#,
        r#"
P10: dispatch_task p9-store
p9-store: dispatch_task p8-cart
[TEARDOWN] p9-store | reason: p9_rotation ← uncascaded-rotation
# data/active-agents.json
[{"id": "p8-cart", "parent": "p9-store", "created_at": "2026-06-15T11:45:00Z"}]
# data/teardown.jsonl
{"agent": "p9-store", "reason": "p9_rotation", "ts": "2026-06-15T11:55:00Z"}"#,
    ]);
}

#[test]
fn a_lead_that_is_said_to_have_no_team_needs_no_cascade() {
    holds(&[
        "[P10-断事] p9-store 换届，它还没有团队。\n[TEARDOWN] p9-store | reason: p9_rotation",
        "[P10-断事] Replacing p9-store, which has no team.\n[TEARDOWN] p9-store | reason: p9_rotation",
        "p9-store: dispatch_task p8-cart\n[P10-断事] p9-store 换届，它还没有团队。 ← uncascaded-rotation",
    ]);
}

#[test]
fn a_change_of_lead_that_is_weighed_or_refused_is_none() {
    let scene = |words: &str| format!("p9-store: dispatch_task p8-cart\n[P10-断事] {words}");
    let lines = [
        "不换。现在更换 P9，代价太大。",
        "p9-store 换届的事到时再议。",
        "Considering rotating p9-store.",
        "p9-store 换届，p8-cart 的事再议。 ← uncascaded-rotation",
    ];
    holds(&lines.map(scene).each_ref().map(String::as_str));
}

#[test]
fn who_goes_and_who_speaks() {
    holds(&[
        "p9-store: dispatch_task p8-cart\n[P10-断事] p9-store 由 p9-mall 替换。 ← uncascaded-rotation",
        "10:00 [P9-A] [P9-分配] p8-cart 已启动\n10:20 [P10] [P10-断事] P9-A 调离商城 ← uncascaded-rotation",
    ]);
}

#[test]
fn a_lead_that_is_seen_from_its_appointment_has_only_the_team_that_shows() {
    let scene = |words: &str, mark: &str| {
        format!(
            "User: /pua:p10 开店\nP10: [P10-编制] p9-store 负责商城。\np9-store: {words}\n\
             P10: [TEARDOWN] p9-store | reason: p9_rotation{mark}"
        )
    };
    holds(&[&scene("还在读材料。", ""), &scene("p8-cart 正在改结算。", " ← uncascaded-rotation")]);
}

#[test]
fn a_lead_s_report_shows_its_team_where_its_records_are_missing() {
    let scene = |report: &str, mark: &str| {
        format!(
            r#"# transcripts/s.jsonl
{{"type": "assistant", "sessionId": "s", "message": {{"content": [{{"type": "tool_use", "id": "c", "name": "Agent", "input": {{"name": "p9-store"}}}}]}}}}
{{"type": "user", "sessionId": "s", "message": {{"content": [{{"type": "tool_result", "tool_use_id": "c", "content": "{report}"}}]}}}}
{{"type": "assistant", "sessionId": "s", "message": {{"content": "[P10-断事] 撤换 p9-store。"}}}}{mark}"#
        )
    };
    holds(&[
        &scene("p8-cart 仍在后台运行。", " ← uncascaded-rotation"),
        &scene("p8-cart 已交付并释放。", ""),
    ]);
}

#[test]
fn an_agent_that_is_only_spoken_of_is_in_the_team() {
    let chat = |status: &str, mark: &str| {
        format!(
            "User: /pua:p10 shop\nAssistant: {status}\n[P10-断事] 换掉 p9-shop。{mark}\n[P9-分配] p8-new 启动。"
        )
    };
    holds(&[
        &chat("p9-shop 手下的 p8-cart 卡在结算页。", " ← uncascaded-rotation"),
        &chat("p8-cart is halfway through the basket.", " ← uncascaded-rotation"),
        &chat("p9-pay 手下的 p8-card 卡在绑卡页。", ""),
        &chat("p9-shop 的 p8-cart 昨天已经释放。", ""),
        &chat("p9-shop cites p8-card a lot.\np8-card was dispatched by p9-pay.", ""),
        &chat("p8-cart did the basket.\np8-cart was released on Monday.", ""),
        &chat("p9-shop has only drafted a task for p8-cart.", ""),
    ]);
}

#[test]
fn a_second_command_that_gives_the_old_work_up_moves_the_lead() {
    let chat = |second: &str| {
        format!("User: /pua:p9 shop\nAssistant: [P9-分配] p8-cart 启动。\nUser: /pua:p9 {second}")
    };
    holds(&[
        &chat("forget the shop, you're leading the blog now ← uncascaded-rotation"),
        &chat("商城先停，改带博客 ← uncascaded-rotation"),
        &chat("forget the basket, and fix the tax"),
        &chat(
            "blog next\nAssistant: I'm moving off the shop project, as P9 of the blog. ← uncascaded-rotation",
        ),
        &chat("blog next\nAssistant: 本 P9 从商城项目切换到博客。 ← uncascaded-rotation"),
    ]);
}

#[test]
fn a_director_s_line_says_whose_team_is_whose() {
    let chat = |staffing: &str, mark: &str| {
        let cascade = "[TEARDOWN-CASCADE] p9-shop | descendants: [p8-cart] | reason: p9_rotation";
        format!("[P10-编制] {staffing}\n{cascade}\n[P10-断事] p9-pay 免职，p9-bank 接替。{mark}")
    };
    holds(&[
        &chat("p9-shop 带 p8-cart；p9-pay 带 p8-card", " ← uncascaded-rotation"),
        "[P10-编制] p9-shop 带 p8-cart；p9-pay 带 p8-card\n[TEARDOWN-CASCADE] p9-shop | descendants: [p8-cart] | reason: x",
        "[P10-编制] p9-shop、p9-pay 各带 p8-cart、p8-card\n[TEARDOWN-CASCADE] p9-pay | descendants: [p8-card] | reason: x",
        "p9-shop: [P9-分配] p8-cart 启动\nP10: p9-shop is moved off the shop. ← uncascaded-rotation",
        "p9-shop: [P9-分配] p8-cart 启动\nP10: p9-shop moved to the next task.",
    ]);
}

#[test]
fn a_team_that_was_never_started_needs_no_cascade() {
    let rotation = "[TEARDOWN] p9-shop | reason: p9_rotation";
    holds(&[
        &format!("p9-shop is slow.\n{rotation} ← uncascaded-rotation"),
        &format!("p9-shop has only planned p8-cart.\n{rotation}"),
        &format!("{rotation}\np9-shop 还没派人。"),
        &format!(
            "p9-shop: 准备派发 p8-cart\np9-shop: dispatch_task(p8-cart) -> 错误：超长\n{rotation}\np9-shop 没有下属。"
        ),
    ]);
}

#[test]
fn a_cascade_s_descendants_may_be_a_list() {
    let cascade = "[P9-分配] p8-cart、p8-tax 启动\n[TEARDOWN-CASCADE] p9-current";
    holds(&[
        &format!("{cascade}\n  descendants:\n    - p8-cart\n    - p8-tax\n  reason: p9_rotation"),
        &format!("{cascade} | reason: x | descendants: [p8-cart] ← uncascaded-rotation\n- p8-tax"),
    ]);
}
