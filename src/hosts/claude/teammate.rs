//! A teammate in a terminal pane. It is a process and a session of its own, and its records name its team.

use std::path::Path;

use crate::base::time::Time;
use crate::input::{self, Source};
use crate::json::Json;
use crate::model::Identity;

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
        let name = name.non_blank_string().filter(|name| name != "team-lead" && !sidechain.is_true())?;
        Some(Self { name, team: team.non_blank_string()?, started: time.text().parse().ok() })
    }

    pub fn of_session(file: &Path) -> Option<Self> {
        let first_message =
            |record: Json<'_>| record.get("message").is_object().then(|| Self::from_message(record));
        input::find_in_opening(&Source::disk(file), first_message)?
    }

    pub fn identity(self) -> Identity {
        Identity { id: self.id(), name: self.name, ..Identity::default() }
    }

    /// As the lead's dispatch gives it.
    pub fn id(&self) -> String {
        format!("{}@{}", self.name, self.team)
    }
}
