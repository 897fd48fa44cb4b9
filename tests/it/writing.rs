//! The data directory under many writers, crashes, full disks and hostile names.

use crate::project::Project;
use crate::registry::{LOG, REGISTRY, registry_of, texts};

#[test]
fn eight_processes_register_and_clean_up_400_agents() {
    let project = Project::new();
    let by_eight = |work: &(dyn Fn(&str) + Sync)| {
        std::thread::scope(|scope| {
            for worker in 0..8 {
                scope.spawn(move || (0..50).for_each(|number| work(&format!("p7-{worker}-{number}"))));
            }
        });
    };
    by_eight(&|id| drop(project.run(&["register", id]).exits(0)));
    assert_eq!(project.records().len(), 400);
    by_eight(&|id| drop(project.run(&["cleanup", id, "done"]).exits(0)));
    assert!(project.records().is_empty());
    let lines = project.log_lines();
    let agents: std::collections::BTreeSet<&str> = texts(&lines, "agent").into_iter().collect();
    assert_eq!((lines.len(), agents.len()), (400, 400));
    assert!(lines.iter().all(|line| line["record"]["agent_id"] == line["agent"]));
    assert_eq!(project.names_in("data"), ["active-agents.json", "teardown.jsonl"]);
}

#[test]
fn an_id_is_never_a_path() {
    let project = Project::new();
    project.file("keep.state", "precious").file("data/agent-x/inside", "");
    project.file(REGISTRY, registry_of(&[]));
    for id in ["x/../../keep", "../../x", "x\\..\\..\\keep", "a\"\n}", "."] {
        project.run(&["register", id]).exits(0);
        project.run(&["touch", id]).exits(0);
        assert_eq!(project.run(&["cleanup", id, "done"]).exits(0).json()["state_cleaned"], false);
    }
    assert_eq!(project.log_lines().len(), 5);
    assert_eq!(project.names_in("."), ["data", "keep.state"]);
    assert_eq!(project.names_in("data"), ["active-agents.json", "agent-x", "teardown.jsonl"]);
}

#[test]
fn a_damaged_registry_or_an_unwritable_log_stops_the_write() {
    let project = Project::new();
    project.file(REGISTRY, "{\"agents\": [\n{\"id\"");
    project.run(&["register", "a"]).exits(2).complains("active-agents.json: it is damaged at line 2");
    assert_eq!(project.read(REGISTRY), "{\"agents\": [\n{\"id\"");

    project.file(REGISTRY, registry_of(&[("a", 5)])).file(format!("{LOG}/inside"), "");
    project.run(&["cleanup", "a", "done"]).exits(2).complains("teardown.jsonl: it is not a regular file");
    assert_eq!(project.records().len(), 1);
}

#[cfg(unix)]
mod unix {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;
    use crate::project::Run;

    #[test]
    fn a_held_lock_is_a_clear_error_and_a_dropped_one_is_free() {
        let project = Project::new();
        project.file(REGISTRY, registry_of(&[]));
        let holder = fs::File::open(project.path("data")).unwrap();
        holder.lock().unwrap();
        project.run(&["register", "a"]).exits(2).complains("data: another process has held its lock");
        drop(holder);
        project.run(&["register", "a"]).exits(0);
    }

    /// A limit on the size of files fails a write part of the way through, as a full disk does.
    fn cleanup_on_a_full_disk(project: &Project) -> Run {
        let script = "trap '' XFSZ; ulimit -f 2; exec teardown cleanup a \"$0\"";
        Run::of(project.command("sh").args(["-c", script, &"long ".repeat(600)]))
    }

    #[test]
    fn a_full_disk_leaves_every_file_as_it_was() {
        let many: Vec<(&str, u64)> = [("a", 5)].into_iter().chain([("b", 5); 100]).collect();
        for (registry, failure) in
            [(registry_of(&many[..1]), "cannot append to"), (registry_of(&many), "cannot write")]
        {
            let project = Project::new();
            project.file(REGISTRY, &registry).file(LOG, "{\"_schema\":1}").file("data/agent-a.state", "");
            cleanup_on_a_full_disk(&project).exits(2).complains(failure);
            assert_eq!((project.read(REGISTRY), project.read(LOG).as_str()), (registry, "{\"_schema\":1}"));
            assert_eq!(project.names_in("data"), ["active-agents.json", "agent-a.state", "teardown.jsonl"]);
        }
    }

    #[test]
    fn a_linked_registry_stays_a_link_and_keeps_its_mode() {
        let project = Project::new();
        project.file("shared/active-agents.json", registry_of(&[])).file(LOG, "");
        fs::set_permissions(project.path("shared/active-agents.json"), fs::Permissions::from_mode(0o640))
            .unwrap();
        symlink("../shared/active-agents.json", project.path(REGISTRY)).unwrap();
        project.run(&["register", "a"]).exits(0);
        assert!(project.path(REGISTRY).is_symlink());
        assert_eq!(project.records().len(), 1);
        assert_eq!(project.path(REGISTRY).metadata().unwrap().permissions().mode() & 0o777, 0o640);
    }
}
