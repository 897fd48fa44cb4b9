//! The hooks that keep the number of agents down.

use serde_json::json;

use super::{Session, is_silent, project_with_registry};
use crate::claude_records::{lines, says};
use crate::teams::{idles, spawns};

#[test]
fn of_many_dispatches_in_one_message_only_the_budget_gets_through() {
    let project = project_with_registry();
    project.file("teardown.toml", "max-agents = 3");
    let session = Session::new(&project, "s1");
    session.launch("a1", "Read");
    let ask = |call: &str| {
        session.payload("PreToolUse", json!({"tool_name": "Agent", "tool_use_id": call, "tool_input": {}}))
    };
    let is_denied = |payload: &str| {
        project
            .run_with_input(&["hook", "claude", "--now", crate::project::NOW], payload)
            .stdout
            .contains("deny")
    };
    let payloads = ["b", "c", "d", "e", "f"].map(ask);
    let denied = std::thread::scope(|scope| {
        payloads
            .each_ref()
            .map(|payload| scope.spawn(|| is_denied(payload)))
            .map(|thread| thread.join().unwrap())
    });
    assert_eq!(denied.iter().filter(|is_denied| **is_denied).count(), 3);
    session.finish("a1");
    assert_eq!([is_denied(&ask("g")), is_denied(&ask("h"))], [false, true]);
}

#[test]
fn a_torn_down_teammate_is_asked_for_once() {
    let project = project_with_registry();
    let session = Session::new(&project, "s");
    let signal = says(1, "[TEARDOWN] p8-docs | reason: done | release_resources: true");
    project.file(
        session.file(None),
        lines(&[spawns(9, "p8-docs"), idles(5, "p8-docs", 5), vec![signal]].concat()),
    );
    session.stop("Done.").prints("block").prints("shutdown_request");
    is_silent(session.stop("Done."));
}
