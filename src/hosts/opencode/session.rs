//! What OpenCode says of a session as a whole. Each agent has one.

use crate::base::time::Time;
use crate::json::Json;
use crate::model::Identity;

#[derive(Debug, Clone, Default)]
pub struct SessionInfo {
    pub id: String,
    /// Empty for a root.
    pub parent: String,
    pub title: String,
    pub directory: String,
    pub updated: Option<Time>,
    /// When its first message was made.
    pub first_message: Option<Time>,
}

impl SessionInfo {
    pub fn from_json(info: Json<'_>) -> Option<Self> {
        let [id, parent, title, directory] =
            info.get_many(["id", "parentID", "title", "directory"]).map(|value| value.text().into_owned());
        let updated = time_in(info, "updated");
        (id.starts_with("ses_") && info.get("projectID").exists()).then_some(Self {
            id,
            parent,
            title,
            directory,
            updated,
            first_message: None,
        })
    }

    /// A child's title is `<description> (@<type> subagent)`.
    pub fn identity(&self) -> Identity {
        let titled = self.title.strip_suffix(" subagent)").and_then(|title| title.rsplit_once(" (@"));
        let (description, kind) = titled.unwrap_or((&self.title, ""));
        Identity {
            id: self.id.clone(),
            name: String::new(),
            kind: kind.into(),
            description: description.into(),
        }
    }

    /// A fork has no link to its original, and new ids. Only the times of the messages that it copied are the same.
    pub fn fork_key(&self) -> Option<String> {
        let time = self.first_message.filter(|_| self.parent.is_empty())?;
        Some(format!("{} {}", time.as_millisecond(), self.directory))
    }
}

/// One of the times in an object's `time`.
pub fn time_in(object: Json<'_>, key: &str) -> Option<Time> {
    from_millis(object.get("time").get(key).number()?.try_into().ok()?)
}

pub fn from_millis(millis: i64) -> Option<Time> {
    Time::from_millisecond(millis).ok()
}
