//! A rollout's first record: whose it is, and who dispatched that agent.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use crate::json::Json;
use crate::paths;
use crate::transcript::glance::{MAX_ANCESTORS, member_at};
use crate::transcript::member::{Key, Member};
use crate::transcript::stream::Identity;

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
    /// By another agent, and not by the host for a review or the like.
    pub is_spawned: bool,
}

impl Header {
    pub fn of(record: Json<'_>) -> Option<Self> {
        let [kind, payload, ordinal] = record.pick(["type", "payload", "ordinal"]);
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
                id: meta.get("id").owned()?,
                name,
                kind: text("agent_role"),
                ..Identity::default()
            },
            parent: text("parent_thread_id"),
            agent_path,
            cwd: meta.get("cwd").owned(),
            first_own_ordinal: meta.get("subagent_history_start_ordinal").number(),
            session: text("session_id"),
            forked_from: text("forked_from_id"),
            has_ordinals: ordinal.exists(),
            is_spawned: spawn.exists(),
        })
    }

    pub fn introduce(self, member: &mut Member) {
        let ids =
            [&self.identity.id, &self.parent, &self.forked_from].into_iter().filter(|id| !id.is_empty());
        member.keys.extend(ids.cloned().map(Key::Thread));
        member.is_agent = !self.parent.is_empty();
        member.header = Some(Box::new(self));
    }

    pub fn is_fork(&self) -> bool {
        !self.forked_from.is_empty()
    }

    /// Only its parent's file can tell which of its records are inherited.
    pub fn needs_history(&self) -> bool {
        self.is_spawned && self.first_own_ordinal.is_none() && (self.is_fork() || !self.has_ordinals)
    }
}

pub fn last_segment(agent_path: &str) -> &str {
    agent_path.trim_end_matches('/').rsplit('/').next().unwrap_or_default()
}

/// The agent of a rollout and then its ancestors. The root is not among them.
pub fn lineage(rollout: &Path) -> Vec<Identity> {
    let (mut chain, mut path) = (Vec::<Identity>::new(), rollout.to_owned());
    while let Some(header) = member_at(&path).and_then(|member| member.header) {
        let is_repeat = chain.iter().any(|known| known.id == header.identity.id);
        if header.parent.is_empty() || is_repeat || chain.len() >= MAX_ANCESTORS {
            break;
        }
        chain.push(header.identity);
        if header.parent == header.session {
            break;
        }
        let Some(parent) = find_rollout(&path, &header.parent) else {
            // In version 2 its path still names those above it.
            let above = header.agent_path.split('/').skip(2).collect::<Vec<_>>().into_iter().rev().skip(1);
            chain.extend(above.map(|name| Identity { name: name.to_owned(), ..Identity::default() }));
            break;
        };
        path = parent;
    }
    chain
}

/// Beside the child, or else in `sessions/YYYY/MM/DD`, the latest day first.
pub fn find_rollout(child: &Path, id: &str) -> Option<PathBuf> {
    let sessions = child.ancestors().take(5).find(|folder| folder.ends_with("sessions"));
    search(paths::folder_of(child), id, 0).or_else(|| search(sessions?, id, 3))
}

fn search(folder: &Path, id: &str, depth: u32) -> Option<PathBuf> {
    let mut entries: Vec<PathBuf> = folder.read_dir().ok()?.flatten().map(|entry| entry.path()).collect();
    if depth == 0 {
        return entries.into_iter().find(|path| paths::stem_and_extension(path).0.ends_with(id));
    }
    entries.sort_by_cached_key(|path| Reverse(path.clone()));
    entries.iter().find_map(|folder| search(folder, id, depth - 1))
}
