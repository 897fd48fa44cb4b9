//! What rollouts and `codex exec --json` record in the same way: messages to agents, and their statuses.

use crate::json::Json;
use crate::model::{AgentRef, EventKind, Settings};
use crate::transcript::{AgentLog, Origin, marker_events};

pub fn send(
    log: &mut AgentLog,
    tool: &str,
    target: &str,
    body: &str,
    at: &Origin<'_>,
    settings: &Settings,
) -> Option<usize> {
    // `send_message` only leaves a note, and starts no turn.
    let is_work = tool != "send_message" && marker_events::is_work(body, &settings.protocol);
    let event = (!target.is_empty()).then(|| {
        let written = format!("{tool}({target})");
        let site = log.site(at, &written, &written);
        log.push(site, EventKind::Message { to: AgentRef::Id(target.to_owned()), is_work })
    });
    log.add_words(body, at, settings);
    event
}

/// A status is a word, `{"completed": "…"}` or `{"status": "completed"}`.
pub fn report_status(log: &mut AgentLog, target: &str, status: Json<'_>, at: &Origin<'_>) {
    let status = status.get("status").or(status);
    let word = status.fields().next().map_or(status, |(key, _)| key).text();
    let change = match &*word {
        "completed" | "errored" => EventKind::Returned,
        "interrupted" => EventKind::Stopped,
        "shutdown" | "not_found" => EventKind::Closed,
        _ => return,
    };
    log.push_state_change(at, &word, target, change);
}

/// What a finished call of an agent tool, other than a spawn, shows of its agents.
pub fn collaboration(log: &mut AgentLog, item: Json<'_>, at: &Origin<'_>) {
    let [tool, status, receivers, states] =
        item.get_many(["tool", "status", "receiver_thread_ids", "agents_states"]);
    match &*tool.text() {
        "wait" | "wait_agent" => {
            states.fields().for_each(|(agent, status)| report_status(log, &agent.text(), status, at));
        }
        "close_agent" if status.text() != "failed" => {
            receivers.items().for_each(|agent| {
                _ = log.push_state_change(at, "close_agent", &agent.text(), EventKind::Closed)
            });
        }
        _ => {}
    }
}
