//! The log's releases, found by name.

use rustc_hash::FxHashMap;

use super::agent::Agent;
use super::session::Session;
use crate::base::paths;
use crate::base::time::Time;
use crate::protocol::normalise;
use crate::store::{RegistryRecord, Release, StateFile};

/// The lines that have one name, each list in order of time.
#[derive(Default)]
struct Lines<'a> {
    all: Vec<&'a Release>,
    /// Lines with no session are under the empty id.
    by_session: FxHashMap<&'a str, Vec<&'a Release>>,
}

#[derive(Default)]
pub struct Logged<'a> {
    by_agent: FxHashMap<String, Lines<'a>>,
    by_name: FxHashMap<String, Lines<'a>>,
}

impl<'a> Logged<'a> {
    /// Keeps only the lines about `is_wanted` names, since a log is mostly agents that are long gone.
    pub fn new(releases: &'a [Release], is_wanted: impl Fn(&str) -> bool) -> Self {
        let mut wanted: Vec<(&Release, bool, String)> = Vec::new();
        for line in releases {
            let names = [Some((true, &line.agent)), line.name.as_ref().map(|name| (false, name))];
            let keys = names.into_iter().flatten().map(|(is_agent, name)| (line, is_agent, normalise(name)));
            wanted.extend(keys.filter(|(_, _, key)| is_wanted(key)));
        }
        wanted.sort_by_key(|(line, ..)| line.time);
        let mut logged = Self::default();
        for (line, is_agent, key) in wanted {
            let lines =
                (if is_agent { &mut logged.by_agent } else { &mut logged.by_name }).entry(key).or_default();
            lines.all.push(line);
            lines.by_session.entry(line.session_id.as_deref().unwrap_or("")).or_default().push(line);
        }
        logged
    }

    pub fn of_agent(&self, session: &Session, agent: &Agent, until: Option<Time>) -> Option<&'a Release> {
        if self.by_agent.is_empty() && self.by_name.is_empty() {
            return None;
        }
        let keys = agent.keys();
        let lines = keys.iter().flat_map(|key| [self.by_agent.get(key), self.by_name.get(key)]);
        latest(lines, &session.transcript.session_ids, until)
    }

    /// Two records that share only a `name` are two agents.
    pub fn of_record(&self, record: &RegistryRecord, now: Time) -> Option<&'a Release> {
        let (id, dispatched) = (normalise(record.id.as_ref()?), record.dispatched?);
        let named = record.name.as_ref().and_then(|name| self.by_agent.get(&normalise(name)));
        let lists = [self.by_agent.get(&id), self.by_name.get(&id), named].into_iter().flatten();
        let latest = lists.filter_map(|lines| {
            let mut since = lines.all.iter().rev().take_while(|line| line.time >= dispatched);
            since.find(|line| line.applies_to(record, now)).copied()
        });
        latest.max_by_key(|line| line.time)
    }

    pub fn of_state_file(&self, file: &StateFile, now: Time) -> Option<&'a Release> {
        let key = key_of_state_file(file);
        latest([self.by_agent.get(&key), self.by_name.get(&key)], &[], Some(now))
    }
}

pub fn key_of_state_file(file: &StateFile) -> String {
    normalise(file.agent.as_deref().unwrap_or(&paths::file_name(&file.path)))
}

fn latest<'a: 'b, 'b>(
    named: impl IntoIterator<Item = Option<&'b Lines<'a>>>,
    sessions: &[String],
    until: Option<Time>,
) -> Option<&'a Release> {
    let last = |lines: &Vec<&'a Release>| {
        lines[..lines.partition_point(|line| until.is_none_or(|until| line.time <= until))].last().copied()
    };
    let of_name = |lines: &Lines<'a>| {
        if sessions.is_empty() {
            return last(&lines.all);
        }
        let ours = sessions
            .iter()
            .map(String::as_str)
            .chain([""])
            .filter_map(|session| lines.by_session.get(session));
        ours.filter_map(last).max_by_key(|line| line.time)
    };
    named.into_iter().flatten().filter_map(of_name).max_by_key(|line| line.time)
}
