//! A teammate in a terminal pane. It is a process and a session of its own, and its records name its team.

use std::path::Path;

use crate::base::time::Time;
use crate::input::{self, Source};
use crate::json::Json;
use crate::model::Identity;
use crate::sys::process;

const LEAD_NAME: &str = "team-lead";

#[derive(Debug, Clone)]
pub struct Teammate {
    pub name: String,
    pub team: String,
    pub started: Option<Time>,
}

impl Teammate {
    /// From a session's first message. A lead's messages may name its team too.
    pub fn from_message(record: Json<'_>) -> Option<Self> {
        let [name, team, time, sidechain] =
            record.get_many(["agentName", "teamName", "timestamp", "isSidechain"]);
        let name = name.non_blank_string().filter(|name| name != LEAD_NAME && !sidechain.is_true())?;
        Some(Self { name, team: team.non_blank_string()?, started: time.text().parse().ok() })
    }

    /// The teammate whose session runs this hook. Claude Code writes its file a moment late, so the first tool call
    /// can come before the first message. Until then, only the host's command line has the name.
    pub fn of_hook(file: &Path, is_host: impl Fn(&Path) -> bool) -> Option<Self> {
        let first_message =
            |record: Json<'_>| record.get("message").is_object().then(|| Self::from_message(record));
        input::find_in_opening(&Source::disk(file), first_message).unwrap_or_else(|| {
            let [name, team] = process::ancestor_options(is_host, ["--agent-name", "--team-name"])?;
            (name != LEAD_NAME).then_some(Self { name, team, started: None })
        })
    }

    pub fn identity(self) -> Identity {
        Identity { id: self.id(), name: self.name, ..Identity::default() }
    }

    /// As the lead's dispatch gives it.
    pub fn id(&self) -> String {
        format!("{}@{}", self.name, self.team)
    }
}
