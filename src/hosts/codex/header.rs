//! A rollout's first record: whose it is, and who dispatched that agent.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::layout;
use crate::hosts::files::MAX_ANCESTORS;
use crate::input::{self, Source};
use crate::json::Json;
use crate::model::Identity;
use crate::transcript::{GroupKey, SessionFile};

#[derive(Debug, Clone, Default)]
pub struct Header {
    pub identity: Identity,
    pub parent: String,
    /// `/root/name`, in version 2.
    pub agent_path: String,
    pub cwd: Option<String>,
    pub first_own_ordinal: Option<u64>,
    /// The root's id, where it is given.
    pub session: String,
    forked_from: String,
    has_ordinals: bool,
    /// Another agent spawned it. False for one that the host runs itself, such as a review.
    pub is_spawned: bool,
}

impl Header {
    pub fn from_json(record: Json<'_>) -> Option<Self> {
        let [kind, payload, ordinal] = record.get_many(["type", "payload", "ordinal"]);
        let is_early = !kind.exists()
            && record.get("timestamp").exists()
            && record.fields().any(|(key, _)| key.text() == "instructions");
        let meta = if is_early { record } else { Some(payload).filter(|_| kind.text() == "session_meta")? };
        let subagent = meta.get("source").get("subagent");
        let spawn = subagent.get("thread_spawn");
        let text = |key: &str| spawn.get(key).or(meta.get(key)).text().into_owned();
        let agent_path = text("agent_path");
        let name =
            if agent_path.is_empty() { text("agent_nickname") } else { last_segment(&agent_path).to_owned() };
        Some(Self {
            identity: Identity {
                id: meta.get("id").non_blank_string()?,
                name,
                kind: text("agent_role"),
                ..Identity::default()
            },
            parent: text("parent_thread_id"),
            agent_path,
            cwd: meta.get("cwd").non_blank_string(),
            first_own_ordinal: meta.get("subagent_history_start_ordinal").number(),
            session: text("session_id"),
            forked_from: text("forked_from_id"),
            has_ordinals: ordinal.exists(),
            is_spawned: spawn.exists(),
        })
    }

    /// Gives the file its group keys, and keeps the header for the reader.
    pub fn attach_to(self, file: &mut SessionFile) {
        let ids =
            [&self.identity.id, &self.parent, &self.forked_from].into_iter().filter(|id| !id.is_empty());
        file.keys.extend(ids.cloned().map(|id| GroupKey {
            kind: "codex thread",
            folder: PathBuf::new(),
            id,
        }));
        file.is_agent = !self.parent.is_empty();
        file.header = Some(Arc::new(self));
    }

    pub fn is_fork(&self) -> bool {
        !self.forked_from.is_empty()
    }

    /// Only its parent's file can tell which of its records are inherited.
    pub fn needs_parent_records(&self) -> bool {
        self.is_spawned && self.first_own_ordinal.is_none() && (self.is_fork() || !self.has_ordinals)
    }
}

pub fn last_segment(agent_path: &str) -> &str {
    agent_path.trim_end_matches('/').rsplit('/').next().unwrap_or_default()
}

/// The agent of a rollout and then its ancestors. The root is not among them.
pub fn ancestors(rollout: &Path) -> Vec<Identity> {
    let (mut chain, mut path) = (Vec::<Identity>::new(), rollout.to_owned());
    while let Some(header) = input::find_in_opening(&Source::disk(&*path), Header::from_json) {
        let is_repeat = chain.iter().any(|known| known.id == header.identity.id);
        if header.parent.is_empty() || is_repeat || chain.len() >= MAX_ANCESTORS {
            break;
        }
        chain.push(header.identity);
        if header.parent == header.session {
            break;
        }
        let Some(parent) = layout::find_rollout(&path, &header.parent) else {
            // In version 2 its path still names those above it.
            let above = header.agent_path.split('/').skip(2).collect::<Vec<_>>().into_iter().rev().skip(1);
            chain.extend(above.map(|name| Identity { name: name.to_owned(), ..Identity::default() }));
            break;
        };
        path = parent;
    }
    chain
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use std::fs;

    use super::*;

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
        let names =
            || Vec::from_iter(ancestors(&rollout).iter().map(|agent| format!("{}:{}", agent.id, agent.name)));
        assert_eq!(names(), ["t2:lower", ":upper"]);
        write("14", "t1", "root", "/root/upper");
        assert_eq!(names(), ["t2:lower", "t1:upper"]);
    }
}
