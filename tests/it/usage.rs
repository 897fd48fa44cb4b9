//! Arguments and exit statuses.

use crate::project::Project;

#[test]
fn help_and_version_succeed() {
    Project::new().run(&["--help"]).exits(0).prints("Exit status");
    Project::new().run(&["--version"]).exits(0).prints(env!("CARGO_PKG_VERSION"));
}

#[test]
fn an_unknown_flag_is_trouble_and_stays_text() {
    let run = Project::new().run(&["--no\x07such"]).exits(2).complains("unexpected argument");
    assert!(!run.stderr.contains('\x07'));
}

#[test]
fn a_usage_error_under_hook_never_blocks_the_agent() {
    let run = Project::new().run(&["hook", "claude", "--no-such-flag"]).complains("--no-such-flag");
    assert_ne!(run.status, 2);
}

#[test]
fn a_misspelt_or_misplaced_command_is_not_taken_for_a_path() {
    Project::new().run(&["chek"]).exits(2).complains("did you mean `teardown check`?");
    Project::new().run(&["--quiet", "tree"]).exits(2).complains("the command comes before its flags");
}
