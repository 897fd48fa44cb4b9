//! Teammates, failures and commands that agents leave behind.

use serde_json::{Value, json};

use crate::claude_records::{
    calls, completed, dispatches, enqueued, gets, hears, launched, lines, notice, own, record, says, with,
};
use crate::project::Project;
use crate::teams::{LEAD, idles, posts, spawns, tells};

const OWN: &str = "sessions/s/subagents/agent-a1.jsonl";

fn lead(parts: &[Vec<Value>]) -> Project {
    let project = Project::new();
    project.file(LEAD, lines(&parts.concat()));
    project
}

#[test]
fn a_teammate_that_is_never_asked_is_unclosed_once_its_lead_goes_on() {
    let done = [spawns(300, "docs"), idles(290, "docs", 290)].concat();
    lead(&[done.clone(), vec![says(280, "Thanks.")]]).check(&[]).finds(&[]);
    let run = lead(&[done, vec![says(100, "Next.")]]).check(&[]);
    run.finds(&[("unclosed-agent", LEAD, 1)]).prints("shutdown_request");
}

#[test]
fn a_teammate_that_is_asked_is_unclosed_only_if_it_shows_life() {
    let asked = [
        spawns(300, "docs"),
        idles(290, "docs", 290),
        tells(200, "docs", json!({"type": "shutdown_request"})),
    ]
    .concat();
    let refusal =
        r#"{"success":false,"message":"Cannot cleanup team with 1 active member(s): docs. Ask first."}"#;
    let refused = vec![calls(199, "d", "TeamDelete", json!({})), gets(199, "d", refusal, Value::Null)];
    let later = vec![says(100, "Next.")];
    lead(&[asked.clone(), later.clone()]).check(&[]).finds(&[]);
    for life in [idles(199, "docs", 199), refused] {
        lead(&[asked.clone(), life.clone()])
            .check(&[])
            .finds(&[("unclosed-agent", LEAD, 1)])
            .prints("TaskStop");
        let approval = posts(190, "docs", json!({"type": "shutdown_approved"}));
        lead(&[asked.clone(), life, approval, later.clone()]).check(&[]).finds(&[]);
    }
}

#[test]
fn a_failure_is_unreported_only_if_the_notice_says_completed() {
    for (status, expected) in [("completed", &[("unreported-failure", LEAD, 1)][..]), ("failed", &[])] {
        let project = lead(&[vec![
            dispatches(90, "c", "Port"),
            launched(90, "c", "a1"),
            enqueued(80, &notice("a1", status)),
        ]]);
        let error = with(says(80, "Limit reached."), json!({"isApiErrorMessage": true}));
        project.file(OWN, own("a1", &[hears(90, "Do c."), error])).check(&[]).finds(expected);
    }
}

#[test]
fn a_command_is_left_over_only_where_its_end_would_be_recorded() {
    let check = |version: &str, note: &str, end: Vec<Value>| {
        let project = lead(&[
            vec![dispatches(200, "c", "Serve"), completed(190, "c", "a1")],
            end,
            vec![says(5, "Next.")],
        ]);
        let start = calls(195, "b", "Bash", json!({"command": "make serve", "run_in_background": true}));
        let answer =
            gets(195, "b", &format!("Command running in background with ID: b1. {note}"), Value::Null);
        project.file(OWN, own("a1", &[with(start, json!({"version": version})), answer])).check(&[])
    };
    check("2.1.358", "", vec![]).finds(&[("leftover-shell", OWN, 1)]);
    check("2.1.358", "", vec![enqueued(100, &notice("b1", "completed"))]).finds(&[]);
    check("2.1.358", "It is terminated when you give your final response.", vec![]).finds(&[]);
    check("2.0.77", "", vec![]).finds(&[]);
}

#[test]
fn each_budget_is_raised_once_at_the_dispatch_that_crosses_it() {
    let launch = |id: &str| vec![dispatches(9, id, "Read"), launched(9, id, id)];
    let project = lead(&[
        launch("a"),
        vec![hears(9, &notice("a", "completed"))],
        launch("b"),
        launch("c"),
        launch("d"),
    ]);
    project.check(&[]).finds(&[]);
    project.check(&["--max-agents", "2"]).finds(&[("agent-budget", LEAD, 8)]);
    project.check(&["--max-dispatches", "2"]).finds(&[("agent-budget", LEAD, 6)]);
}

#[cfg(target_os = "linux")]
#[test]
fn audit_finds_a_teammates_process_once_its_leads_is_gone() {
    let project = Project::new();
    project.file("../home/.claude/projects/p/s.jsonl", lines(&spawns(5, "docs")));
    let id = format!("docs@{}", std::process::id());
    let mut pane = project.command("sh");
    let mut pane = pane
        .args(["-c", "read line", "--agent-id", &id])
        .stdin(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    let audit = |lead: u32| {
        let team = json!({"leadSessionId": "s", "leadProcess": {"pid": lead}, "members": [{"agentId": id, "name": "docs"}]});
        project
            .file("../home/.claude/teams/shop/config.json", team.to_string())
            .at_now(&["audit", "--all"])
            .stdout
    };
    let (beside_lead, alone) = (audit(std::process::id()), audit(4_194_304));
    drop(pane.stdin.take());
    pane.wait().unwrap();
    assert!(
        !beside_lead.contains("unclosed-agent") && alone.contains(&format!("process {}", pane.id())),
        "{alone}"
    );
}

#[test]
fn asking_again_does_not_hide_an_ignored_request() {
    let ask = |minutes| tells(minutes, "docs", json!({"type": "shutdown_request"}));
    let ignored = [spawns(300, "docs"), idles(290, "docs", 290), ask(200), idles(199, "docs", 199)].concat();
    lead(&[ignored.clone(), ask(198)]).check(&[]).finds(&[("unclosed-agent", LEAD, 1)]);
    let more_work = tells(197, "docs", json!("Review the index too."));
    lead(&[ignored, more_work, idles(190, "docs", 190), ask(180)]).check(&[]).finds(&[]);
}

#[test]
fn a_restart_ends_the_teammates_inside_the_process() {
    let hook = json!({"type": "hook_success", "hookName": "SessionStart:resume"});
    for (kind, key) in [("progress", "data"), ("attachment", "attachment")] {
        for (pane, expected) in [("in-process", &[][..]), ("%3", &[("unclosed-agent", LEAD, 1)])] {
            let mut spawn = spawns(300, "docs");
            spawn[1]["toolUseResult"]["tmux_pane_id"] = pane.into();
            let resumed = vec![record(kind, 280, json!({key: hook})), says(100, "Next.")];
            lead(&[spawn, idles(290, "docs", 290), resumed]).check(&[]).finds(expected);
        }
    }
}

#[test]
fn a_lead_that_approves_a_shutdown_is_still_read() {
    let approval = tells(280, "docs", json!({"type": "shutdown_response", "approve": true}));
    let deleted =
        vec![calls(100, "d", "TeamDelete", json!({})), gets(100, "d", "", json!({"success": true}))];
    lead(&[spawns(300, "docs"), idles(290, "docs", 290), approval, deleted]).check(&[]).finds(&[]);
}

#[test]
fn a_p8_whose_verdict_or_release_is_under_way_is_not_unreleased() {
    for (words, expected) in [
        ("p8-menu 只要补上截图，就可以验收通过。", &[][..]),
        ("让它下场：`[TEARDOWN] p8-menu`，活干完了。", &[]),
        ("先这样。", &[("unreleased-agent", LEAD, 2)]),
        ("少算了运费，这版得返工。", &[]),
        ("[P9-进度] Half is done.\n\nThe rest:\n- **p8-menu**: rejected.", &[]),
        ("p8-menu left the prices out. I can't take this.", &[]),
        ("p8-menu 的菜单我没发现问题。", &[("unreleased-agent", LEAD, 2)]),
        ("支付失败时会重试了。", &[("unreleased-agent", LEAD, 2)]),
    ] {
        let start = vec![
            hears(300, "你是 P9，改菜单"),
            dispatches(299, "c", "p8-menu 菜单"),
            completed(290, "c", "a1"),
        ];
        lead(&[start, vec![says(289, words)]]).check(&[]).finds(expected);
    }
}

#[test]
fn a_reassigned_agent_is_abandoned_only_if_it_was_sent_its_task() {
    let reassigned = vec![
        dispatches(299, "c", "p8-menu 菜单"),
        completed(290, "c", "a1"),
        says(289, "[REASSIGN] p8-menu | next_task: prices"),
        says(5, "Next."),
    ];
    let first_task = [hears(299, "Do c."), says(291, "Done.")];
    let project = lead(&[reassigned]);
    project.file(OWN, own("a1", &first_task)).check(&[]).finds(&[]);
    let both_tasks = [&first_task[..], &[hears(288, "Now the prices.")]].concat();
    project.file(OWN, own("a1", &both_tasks)).check(&["--ceiling", "1h"]).finds(&[(
        "abandoned-agent",
        LEAD,
        1,
    )]);
}

#[test]
fn a_lead_whose_own_records_show_no_team_needs_no_cascade() {
    let project = lead(&[vec![
        dispatches(299, "c", "p9-shop 商城"),
        completed(290, "c", "a1"),
        says(289, "[TEARDOWN] p9-shop | reason: p9_rotation"),
    ]]);
    let own_words = |words: &str| own("a1", &[hears(299, "Do c."), says(291, words)]);
    project.file(OWN, own_words("还在调研。")).check(&[]).finds(&[]);
    project.file(OWN, own_words("[P9-分配] p8-cart 启动。")).check(&[]).finds(&[(
        "uncascaded-rotation",
        LEAD,
        3,
    )]);
}
