//! What one line of the log says.

use std::borrow::Cow;

use crate::base::text;
use crate::base::time::{Time, Zone};
use crate::json::Json;
use crate::messages::LogFault;
use crate::store::state_file;

/// What one JSON value in the log says.
pub enum LogEntry<'a> {
    Header,
    Dated { time: Time, is_iso: bool, release: Option<(Cow<'a, str>, Cow<'a, str>)> },
    Invalid(LogFault),
}

impl<'a> LogEntry<'a> {
    pub fn from_json(json: Json<'a>, zone: &Zone) -> Self {
        let [agent, agent_id, reaped, event, reason, ts, schema] =
            json.get_many(["agent", "agent_id", "reaped", "event", "reason", "ts", "_schema"]);
        let release =
            match (agent.non_blank().or(agent_id.non_blank()), event.non_blank(), reason.non_blank()) {
                _ if !json.is_object() => return Self::Invalid(LogFault::NotObject),
                (None, ..) if schema.exists() => return Self::Header,
                (_, _, None) if reason.is_string() => return Self::Invalid(LogFault::EmptyReason),
                (Some(agent), _, Some(reason)) => Some((agent, reason)),
                (_, Some(event), _) => agent_id.non_blank().map(|agent| (agent, event)),
                (None, None, _) if !reaped.exists() => return Self::Invalid(LogFault::NoAgent),
                (_, None, None) => return Self::Invalid(LogFault::NoReason),
                (None, None, Some(reason)) => {
                    state_file::agent_of(&reaped.text()).map(|id| (id.to_owned().into(), reason))
                }
            };
        let Some(written) = ts.non_blank() else { return Self::Invalid(LogFault::NoTime) };
        let iso = zone.parse_iso(&written).filter(|_| ts.is_string());
        match iso.or_else(|| zone.parse(&written)) {
            Some(time) => Self::Dated { time, is_iso: iso.is_some(), release },
            None => Self::Invalid(not_iso(ts)),
        }
    }
}

pub fn not_iso(ts: Json<'_>) -> LogFault {
    LogFault::TimeNotIso { written: text::shorten(ts.raw(), 40).into_owned() }
}
