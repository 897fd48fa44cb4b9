//! The `.meta.json` beside an agent's file.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::layout::{self, AGENT_PREFIX, SUBAGENTS};
use crate::base::paths;
use crate::hosts::files;
use crate::hosts::files::MAX_ANCESTORS;
use crate::json::Json;
use crate::model::Identity;

/// The match key of a forked skill, whose prompt is the skill's text and is not in the call.
pub const FORKED_SKILL: &str = "forked skill";

#[derive(Debug, Default)]
pub struct Meta {
    pub identity: Identity,
    pub call: String,
    pub parent: String,
    pub is_background: bool,
    pub is_stopped: bool,
    pub worktree: Option<PathBuf>,
    /// Its meta file names no call and no task, as that of a skill with `context: fork` does.
    pub is_forked_skill: bool,
}

impl Meta {
    /// With only the id, if there is none or it cannot be read.
    pub fn beside(agent_file: &Path) -> Self {
        let stem = paths::stem_and_extension(agent_file).0;
        let Some(id) = stem.strip_prefix(AGENT_PREFIX) else { return Self::default() };
        let meta = Self::read(&agent_file.with_file_name(format!("{stem}.meta.json"))).unwrap_or_default();
        Self { identity: Identity { id: id.to_owned(), ..meta.identity }, ..meta }
    }

    fn read(path: &Path) -> Option<Self> {
        files::read_json(path, Self::from_json)
    }

    fn from_json(json: Json<'_>) -> Self {
        let keys = ["name", "agentType", "description", "toolUseId", "parentAgentId", "requestShape"];
        let [name, kind, description, call, parent, shape] =
            json.get_many(keys).map(|value| Json::text(value).into());
        let is_forked_skill = json.get("spawnDepth").exists()
            && [&name, &description, &call].iter().all(|text: &&String| text.is_empty());
        Self {
            is_forked_skill,
            identity: Identity { id: String::new(), name, kind, description },
            call,
            parent,
            is_background: shape == "background",
            worktree: json.get("worktreePath").non_blank_string().map(PathBuf::from),
            is_stopped: json.get("stoppedByUser").is_true(),
        }
    }
}

/// The agent and then its ancestors, as far as their `.meta.json` files go. The root is not among them.
pub fn ancestors(session: &Path, agent_id: &str) -> Vec<Identity> {
    let folder = layout::session_folder(session).join(SUBAGENTS);
    let (mut chain, mut id) = (Vec::<Identity>::new(), agent_id.to_owned());
    while !id.is_empty() && chain.len() < MAX_ANCESTORS && chain.iter().all(|known| known.id != id) {
        let meta = find(&folder, &id).and_then(|path| Meta::read(&path)).unwrap_or_default();
        chain.push(Identity { id, ..meta.identity });
        id = meta.parent;
    }
    chain
}

pub fn find(folder: &Path, id: &str) -> Option<PathBuf> {
    if id.contains(['/', '\\', '\0']) {
        return None;
    }
    let name = format!("agent-{id}.meta.json");
    Some(folder.join(&name)).filter(|path| path.is_file()).or_else(|| {
        let mut nested = WalkDir::new(folder).min_depth(2).max_depth(3).into_iter().flatten();
        nested.find(|entry| entry.file_name() == &*name).map(|entry| entry.path().to_owned())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    #[test]
    fn a_chain_of_meta_files_ends_even_in_a_cycle() {
        let folder = tempfile::tempdir().unwrap();
        let (session, agents) = (folder.path().join("s.jsonl"), folder.path().join("s/subagents"));
        fs::create_dir_all(agents.join("team")).unwrap();
        fs::write(agents.join("agent-a1.meta.json"), r#"{"name":"upper","parentAgentId":"a2"}"#).unwrap();
        fs::write(agents.join("team/agent-a2.meta.json"), r#"{"name":"lower","parentAgentId":"a1"}"#)
            .unwrap();
        let names = |id| ancestors(&session, id).into_iter().map(|agent| agent.name).collect::<Vec<_>>();
        assert_eq!(names("a2"), ["lower", "upper"]);
        assert_eq!(names("../a1"), [""]);
    }
}
