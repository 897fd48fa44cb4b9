//! The records that show what an agent left behind.

use super::agent::AgentReader;
use crate::json::Json;
use crate::model::{AgentRef, Clue};
use crate::transcript::{Origin, content};

/// The first version that was seen to record the end of an agent's background command, or to say that it will not.
const SHELL_ENDS_SINCE: [u32; 3] = [2, 1, 358];

/// Enough of a report to tell whether it quotes an error.
const REPORT_START: usize = 400;

/// Records with no version are taken for the present one's.
pub fn records_shell_ends(version: &str) -> bool {
    version.is_empty() || version.split('.').map(|part| part.parse().unwrap_or(0)).ge(SHELL_ENDS_SINCE)
}

impl AgentReader<'_> {
    pub fn shell_started(&mut self, command: String, result: &str, at: &Origin<'_>) {
        let id =
            content::split(result, "with ID: ").and_then(|(_, rest)| rest.split(['.', ' ', '\n']).next());
        // A foreground agent's commands end with it.
        if let Some(id) = id.filter(|_| !result.contains("terminated when")) {
            let quote = format!("Bash({command})");
            self.log.push_clue(at, id, &quote, Clue::ShellStarted { id: id.to_owned(), command });
        }
    }

    pub fn task_ended(&mut self, id: &str, at: &Origin<'_>) {
        self.log.push_clue(at, &format!("end {id}"), "", Clue::TaskEnded { id: id.to_owned() });
    }

    pub fn told(&mut self, id: &str, status: &str, report: &str, at: &Origin<'_>) {
        let (agent, has_completed) = (AgentRef::Id(id.to_owned()), status == "completed");
        let report = report[..report.floor_char_boundary(REPORT_START)].to_owned();
        self.log.push_clue(at, id, &format!("status: {status}"), Clue::Told { agent, has_completed, report });
    }

    pub fn shutdown_asked(&mut self, name: &str, at: &Origin<'_>) {
        let quote = format!("SendMessage({name}) shutdown_request");
        self.log.push_clue(at, &quote, &quote, Clue::ShutdownAsked(AgentRef::Id(name.to_owned())));
    }

    /// A resumed session is a new process, which has none of the old one's teammates.
    pub fn hook_ran(&mut self, name: Json<'_>, at: &Origin<'_>) {
        if name.text() == "SessionStart:resume" {
            for call in std::mem::take(&mut self.in_process) {
                self.log.push_clue(at, &call, "", Clue::ProcessEnded(AgentRef::Id(call.clone())));
            }
        }
    }

    /// The refusal lists who is alive: `Cannot cleanup team with 2 active member(s): a, b. Use…`.
    pub fn deletion_refused(&mut self, refusal: &str, at: &Origin<'_>) {
        let names =
            content::split(refusal, "member(s): ").and_then(|(_, rest)| rest.split(['.', '"']).next());
        for name in names.into_iter().flat_map(|names| names.split(", ")) {
            self.log.push_clue(at, name, "TeamDelete", Clue::DeletionRefused(AgentRef::Id(name.to_owned())));
        }
    }
}
