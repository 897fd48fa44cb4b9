//! What a hook can learn of one agent without reading its transcript through.

use std::path::Path;

use super::member::Member;
use super::session::{Bystander, Format};
use super::sniff::sniff;
use super::stream::Identity;
use super::{claude, codex};
use crate::config::Settings;
use crate::input::{Candidate, MAX_LINE, Source, Standing};

/// Far deeper than any host lets agents nest.
pub(super) const MAX_ANCESTORS: usize = 64;
const FIRST_TAIL: u64 = 64 << 10;

/// Where a host says who dispatched an agent.
#[derive(Debug, Clone, Copy)]
pub enum Pedigree<'a> {
    /// The session's file, and the agent's id.
    Claude { session: &'a Path, agent_id: &'a str },
    /// The agent's own rollout.
    Codex { rollout: &'a Path },
}

/// The agent and then its ancestors, without the root. One whose record is missing has only its id, and ends the list.
pub fn lineage(pedigree: Pedigree<'_>) -> Vec<Identity> {
    match pedigree {
        Pedigree::Claude { session, agent_id } => claude::lineage(session, agent_id),
        Pedigree::Codex { rollout } => codex::lineage(rollout),
    }
}

pub(super) fn member_at(path: &Path) -> Option<Member> {
    let candidate = Candidate { source: Source::disk(path), standing: Standing::Named, is_selected: true };
    path.is_file().then(|| sniff(&candidate).ok())?
}

/// When an agent last wrote to its own Claude Code or Codex file, and whether it was left in flight.
pub fn last_sign(path: &Path, settings: &Settings) -> Option<Bystander> {
    let mut member = member_at(path)?;
    let (size, mut length) = (path.metadata().ok()?.len(), FIRST_TAIL);
    let mut first = [0];
    let is_plain = std::fs::File::open(path).and_then(|mut file| std::io::Read::read(&mut file, &mut first));
    let can_seek = is_plain.is_ok() && first == *b"{";
    loop {
        let is_whole = !can_seek || length >= size.min(MAX_LINE as u64);
        member.candidate.source =
            if is_whole { Source::disk(path) } else { Source::tail(path, length).ok()? };
        let part = match member.format {
            Format::Claude => claude::read_part(&member, settings),
            Format::Codex => codex::read_part(&member, None, settings),
            _ => return None,
        };
        let stream = part.streams.first()?;
        if stream.has_turns || is_whole {
            return Some(stream.as_bystander());
        }
        length *= 8;
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use serde_json::json;

    use super::*;
    use crate::time::Clock;

    fn names(pedigree: Pedigree<'_>) -> Vec<String> {
        lineage(pedigree).into_iter().map(|agent| format!("{}:{}", agent.id, agent.name)).collect()
    }

    #[test]
    fn the_last_sign_is_found_behind_a_long_record() {
        let folder = tempfile::tempdir().unwrap();
        let (path, settings) = (folder.path().join("agent-a1.jsonl"), Settings::new(Clock::new(None)));
        let record = |time: &str, block| json!({"type": "assistant", "isSidechain": true, "timestamp": time, "message": {"content": [block]}});
        let call = record("2026-06-15T10:00:00Z", json!({"type": "tool_use", "input": "x".repeat(200_000)}));
        let words = record("2026-06-15T11:00:00Z", json!({"type": "text", "text": "y".repeat(200_000)}));
        let note = json!({"type": "attachment"});
        let result = json!({"type": "user", "message": {"content": [{"type": "tool_result"}]}});
        for (last, time, in_flight) in
            [(&call, "2026-06-15T10:00:00Z", true), (&words, "2026-06-15T11:00:00Z", false)]
        {
            fs::write(&path, format!("{call}\n{call}\n{result}\n{last}\n{note}\n")).unwrap();
            let sign = last_sign(&path, &settings).unwrap();
            assert_eq!((&*sign.id, sign.last_activity, sign.in_flight), ("a1", time.parse().ok(), in_flight));
        }
    }

    #[test]
    fn a_chain_of_meta_files_ends_even_in_a_cycle() {
        let folder = tempfile::tempdir().unwrap();
        let (session, agents) = (folder.path().join("s.jsonl"), folder.path().join("s/subagents"));
        fs::create_dir_all(agents.join("team")).unwrap();
        fs::write(agents.join("agent-a1.meta.json"), r#"{"name":"upper","parentAgentId":"a2"}"#).unwrap();
        fs::write(agents.join("team/agent-a2.meta.json"), r#"{"name":"lower","parentAgentId":"a1"}"#)
            .unwrap();
        assert_eq!(names(Pedigree::Claude { session: &session, agent_id: "a2" }), ["a2:lower", "a1:upper"]);
        assert_eq!(names(Pedigree::Claude { session: &session, agent_id: "../a1" }), ["../a1:"]);
    }

    #[test]
    fn a_rollouts_parent_may_lie_in_another_days_folder() {
        let folder = tempfile::tempdir().unwrap();
        let write = |day: &str, id: &str, parent: &str, agent_path: &str| {
            let path = folder.path().join(format!("sessions/2026/06/{day}/rollout-{id}.jsonl"));
            let spawn = json!({"parent_thread_id": parent, "agent_path": agent_path});
            let payload =
                json!({"id": id, "session_id": "root", "source": {"subagent": {"thread_spawn": spawn}}});
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(&path, json!({"type": "session_meta", "payload": payload}).to_string()).unwrap();
            path
        };
        let rollout = write("15", "t2", "t1", "/root/upper/lower");
        assert_eq!(names(Pedigree::Codex { rollout: &rollout }), ["t2:lower", ":upper"]);
        write("14", "t1", "root", "/root/upper");
        assert_eq!(names(Pedigree::Codex { rollout: &rollout }), ["t2:lower", "t1:upper"]);
    }
}
