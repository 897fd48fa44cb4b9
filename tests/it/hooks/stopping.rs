//! `Stop`.

use serde_json::json;

use super::{Session, is_silent, logged, project_with_registry, registered};
use crate::project::{Project, Run};

const ACCEPTANCE: &str = "[P9-ACCEPT] P8-api passed.";
const TEARDOWN: &str = "[TEARDOWN] p8-api | reason: all_tasks_completed | release_resources: true";

fn with_a_returned_p8(project: &Project) -> Session<'_> {
    let session = Session::new(project, "s1");
    session.launch("a1", "P8-api endpoints");
    session.finish("a1");
    session
}

#[track_caller]
fn is_blocked(run: Run, line: &str) {
    assert_eq!(run.exits(0).prints(line).json()["decision"], "block");
}

#[test]
fn a_missing_signal_is_asked_for_once_and_then_carried_out() {
    let project = project_with_registry();
    let session = with_a_returned_p8(&project);
    is_silent(session.send("Stop", json!({"stop_hook_active": true, "last_assistant_message": ACCEPTANCE})));
    is_blocked(session.stop(ACCEPTANCE), TEARDOWN);
    session.says(None, ACCEPTANCE);
    is_silent(session.stop(ACCEPTANCE));
    is_silent(session.stop("Anything else?"));
    assert_eq!(registered(&project), ["a1"]);

    is_silent(session.stop(TEARDOWN));
    session.says(None, TEARDOWN);
    is_silent(session.stop(TEARDOWN));
    is_silent(session.send("SessionEnd", json!({})));
    assert_eq!((registered(&project), logged(&project)), (vec![], vec!["a1 all_tasks_completed".into()]));
}

#[test]
fn another_round_of_work_is_another_finding() {
    let project = project_with_registry();
    let session = with_a_returned_p8(&project);
    is_blocked(session.stop(ACCEPTANCE), TEARDOWN);
    session.says(None, ACCEPTANCE);
    session.says(None, "[REASSIGN] p8-api | next_task: T-2 | keep_agent: true");
    session.returns("a1");
    is_blocked(session.stop(ACCEPTANCE), TEARDOWN);
}

#[test]
fn a_missing_cascade_is_asked_for_once() {
    let project = project_with_registry();
    let session = with_a_returned_p8(&project);
    let rotation = "[P10-ROTATION] p9-current is rotated out.";
    is_blocked(session.stop(rotation), "[TEARDOWN-CASCADE]");
    session.says(None, rotation);
    is_silent(session.stop("Done."));
}

#[test]
fn a_running_agent_outlives_its_signal_until_it_stops() {
    let project = project_with_registry();
    let session = with_a_returned_p8(&project);
    session.says(None, TEARDOWN);
    is_silent(session.send("Stop", json!({"background_tasks": [{"id": "a1", "status": "running"}]})));
    assert_eq!((registered(&project), logged(&project)), (vec!["a1".into()], vec![]));
    is_silent(session.send("Stop", json!({"background_tasks": []})));
    assert!(registered(&project).is_empty());
}

#[test]
fn a_stop_event_that_never_came_is_made_up_for() {
    let project = project_with_registry();
    let session = Session::new(&project, "s1");
    session.launch("a1", "Count the files");
    session.launch("a2", "Build the index");
    session.returns("a1");
    is_silent(session.stop("The count passed, and I accept it."));
    assert_eq!((registered(&project), logged(&project)), (vec!["a2".into()], vec!["a1 returned".into()]));
}

#[test]
fn warn_mode_only_tells_the_user() {
    let project = project_with_registry();
    project.file("teardown.toml", "[hook]\nmode = \"warn\"");
    let reply = with_a_returned_p8(&project).stop(ACCEPTANCE).exits(0).prints(TEARDOWN).json();
    assert_eq!(reply.as_object().unwrap().keys().collect::<Vec<_>>(), ["systemMessage"]);
}

#[cfg(unix)]
#[test]
fn what_cannot_be_remembered_is_not_asked_for() {
    let project = project_with_registry();
    project.file("../home/.local", "not a folder");
    is_silent(with_a_returned_p8(&project).stop(ACCEPTANCE));
}

#[cfg(unix)]
#[test]
fn a_held_lock_delays_the_cleanup_and_stops_nobody() {
    let project = project_with_registry();
    let session = with_a_returned_p8(&project);
    session.says(None, TEARDOWN);
    let holder = std::fs::File::open(project.path("data")).unwrap();
    holder.lock().unwrap();
    assert_eq!(session.stop(TEARDOWN).exits(0).complains("held its lock").stdout, "");
    holder.unlock().unwrap();
    is_silent(session.stop("Done."));
    assert_eq!(logged(&project), ["a1 all_tasks_completed"]);
}

#[test]
fn a_finding_in_the_baseline_is_not_asked_for() {
    let project = project_with_registry();
    let session = with_a_returned_p8(&project);
    session.says(None, ACCEPTANCE);
    project.check(&[session.file(None).to_str().unwrap(), "--write-baseline", "known.json"]).exits(0);
    project.file("teardown.toml", "baseline = 'known.json'");
    is_silent(session.stop(ACCEPTANCE));
    project.file("teardown.toml", "");
    is_blocked(session.stop(ACCEPTANCE), TEARDOWN);
}
