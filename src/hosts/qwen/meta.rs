//! The `.meta.json` beside an agent's file.

use std::path::Path;

use super::layout::AGENT_PREFIX;
use crate::base::paths;
use crate::hosts::files;
use crate::model::Identity;

#[derive(Default)]
pub struct Meta {
    pub identity: Identity,
    pub call: String,
    pub parent: String,
    pub is_background: bool,
    pub status: String,
    pub updated: String,
}

impl Meta {
    /// With only the id, if there is none or it cannot be read.
    pub fn beside(agent_file: &Path) -> Self {
        let stem = paths::stem_and_extension(agent_file).0;
        let meta = files::read_json(&agent_file.with_file_name(format!("{stem}.meta.json")), |json| {
            let keys = [
                "agentId",
                "agentType",
                "description",
                "toolUseId",
                "parentAgentId",
                "status",
                "lastUpdatedAt",
            ];
            let [id, kind, description, call, parent, status, updated] =
                json.get_many(keys).map(|value| value.text().into());
            let identity = Identity { id, name: String::new(), kind, description };
            Self {
                identity,
                call,
                parent,
                is_background: json.get("isBackgrounded").is_true(),
                status,
                updated,
            }
        });
        let mut meta = meta.unwrap_or_default();
        if meta.identity.id.is_empty() {
            meta.identity.id = stem.strip_prefix(AGENT_PREFIX).unwrap_or(&stem).to_owned();
        }
        meta
    }
}
