//! The names of the files by which hooks remember what they said. A new name would make them say it again.

use serde_json::json;

use super::{Session, project_with_registry};
use crate::project::{Project, Run};

/// The markers that a hook adds while it replies with `reply`.
#[track_caller]
fn added(project: &Project, reply: &str, hook: impl FnOnce() -> Run) -> String {
    let state = if cfg!(windows) { "Local" } else { ".local/state" };
    let folder = format!("../home/{state}/teardown/markers");
    std::fs::create_dir_all(project.path(&folder)).unwrap();
    let before = project.names_in(&folder);
    hook().exits(0).prints(reply);
    let names: Vec<_> = project.names_in(&folder).into_iter().filter(|name| !before.contains(name)).collect();
    names.join(" ")
}

#[test]
fn a_signal_that_was_asked_for_keeps_its_name() {
    let project = project_with_registry();
    let session = Session::new(&project, "s1");
    let asked = |words| added(&project, "block", || session.stop(words));
    session.launch("a1", "P8-api endpoints");
    session.finish("a1");
    let acceptance = "[P9-ACCEPT] P8-api passed.";
    let first_round = asked(acceptance);
    session.says(None, acceptance);
    session.says(None, "[REASSIGN] p8-api | next_task: T-2 | keep_agent: true");
    session.returns("a1");
    let second_round = asked(acceptance);
    let never_dispatched = asked("[P9-ACCEPT] P8_Cart passed.");
    let cascade = asked("[P10-ROTATION] p9-current is rotated out.");
    assert_eq!(
        [first_round, second_round, never_dispatched, cascade],
        [
            "5590f4f5d66fd60b3252795e6ad2236f",
            "e4cbc86de41141f6d85fa6e0ff8562f3",
            "d8917eab5d2759cd00344eca82f27a22",
            "ab7f07106e03fc133b719c64339881ca"
        ]
    );
}

#[test]
fn a_stale_agent_that_was_reported_keeps_its_name() {
    let project = project_with_registry();
    let session = Session::new(&project, "s1");
    session.age.set(45);
    session.launch("a1", "P8-api endpoints");
    session.finish("a1");
    session.age.set(0);
    let name = added(&project, "gone stale", || session.send("PostToolUse", json!({"tool_name": "Read"})));
    assert_eq!(name, "dd6a6e0c18f8976fe418af86d5d4f228");
}
