//! For any session, registry and log, the commands and the hooks agree on who has expired, and spare the rest.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{Session, is_silent, registered};
use crate::claude_records::{calls, dispatches, hears, launched, lines, own, says};
use crate::project::{Project, ago};
use crate::registry::{LOG, REGISTRY, texts};

const TTL: u64 = 30;
const CEILING: u64 = 24 * 60;

/// Returns the project and the agents that are at work.
fn random_project(seed: u64) -> (Project, BTreeSet<String>) {
    let (project, mut random) = (Project::new(), fastrand::Rng::with_seed(seed));
    let (mut lead, mut records, mut log, mut working) =
        (vec![hears(3000, "Go.")], vec![], vec![], BTreeSet::new());
    for id in (0..8).map(|number| format!("a{number}")) {
        let dispatched = [5, 45, 300, 2000][random.usize(..4)];
        let mut sign = || random.bool().then(|| [2, 20, 40, 200][random.usize(..4)].min(dispatched));
        let (wrote, touched, beat, is_in_call) = (sign(), sign(), sign(), random.u8(..4) == 0);
        let file = format!("transcripts/s/subagents/agent-{id}.jsonl");
        if let Some(wrote) = wrote {
            lead.extend([dispatches(dispatched, &id, "Work"), launched(dispatched, &id, &id)]);
            let last = if is_in_call {
                calls(wrote, &format!("run-{id}"), "Bash", json!({}))
            } else {
                says(wrote, "On it.")
            };
            project.file(&file, own(&id, &[hears(dispatched, &format!("Do {id}.")), last]));
        }
        touched.inspect(|&touched| _ = project.aged(format!("data/agent-{id}.state"), touched, ""));
        records.push(json!({
            "agent_id": id, "session_id": "s", "registered_at": ago(dispatched), "heartbeat": beat.map(ago),
            "transcript_path": random.bool().then_some(file),
        }));
        // Neither line is this agent's: one is an earlier agent's of its name, and one comes from a fast clock.
        let times = [ago(dispatched + 60), "2026-06-15T20:00:00Z".to_owned()];
        log.extend(
            times.iter().filter(|_| random.bool()).map(|ts| json!({"agent": id, "reason": "done", "ts": ts})),
        );
        let idle = [wrote, touched, beat].into_iter().flatten().fold(dispatched, u64::min);
        if dispatched < CEILING && (idle < TTL || (is_in_call && wrote.is_some())) {
            working.insert(id);
        }
    }
    project.file("transcripts/s.jsonl", lines(&lead)).file(LOG, lines(&log)).file("teardown.toml", "");
    project.file(REGISTRY, json!({"agents": records}).to_string());
    (project, working)
}

fn ids(list: &Value) -> BTreeSet<String> {
    texts(list.as_array().unwrap(), "agent_id").into_iter().map(str::to_owned).collect()
}

#[test]
fn every_command_and_hook_spares_the_same_agents() {
    let removers: [fn(&Project); 3] = [
        |project| drop(project.at_now(&["reap"]).exits(0)),
        |project| drop(project.check(&["--fix"])),
        |project| is_silent(Session::new(project, "next").send("SessionStart", json!({}))),
    ];
    for seed in 0..20 {
        let (project, working) = random_project(seed);
        let status = project.at_now(&["status"]).json();
        assert_eq!(ids(&status["active_agents"]), working, "status, seed {seed}");
        let told = Session::new(&project, "s").send("PostToolUse", json!({"tool_name": "Bash"})).stdout;
        let named: BTreeSet<String> =
            registered(&project).into_iter().filter(|id| told.contains(id)).collect();
        assert_eq!(named, ids(&status["stale_agents"]), "the lead's hook, seed {seed}");
        for agent in project.at_now(&["tree", "--format", "json", "."]).json()["sessions"][0]["agents"]
            .as_array()
            .unwrap()
        {
            let is_working = agent["state"] == "running" && working.contains(agent["id"].as_str().unwrap());
            assert_eq!(agent["at_work"], is_working, "tree, seed {seed}");
        }
        let other_terminal = Session::new(&project, "other");
        other_terminal.stop("Done.").exits(0);
        other_terminal.send("SessionEnd", json!({}));
        project.at_now(&["audit", "--fix"]);
        assert!(working.is_subset(&BTreeSet::from_iter(registered(&project))), "other session, seed {seed}");
        for (position, remove) in removers.iter().enumerate() {
            let (project, _) = random_project(seed);
            remove(&project);
            assert_eq!(BTreeSet::from_iter(registered(&project)), working, "remover {position}, seed {seed}");
        }
    }
}
