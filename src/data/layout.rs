//! Editing the registry's text so that everything else in it keeps its bytes.

use std::fmt;

use rustc_hash::FxHashMap;

use super::mend::line_end;
use super::registry::{HEARTBEAT_KEYS, ID_KEYS, List, TIME_KEYS};
use super::{RegistryFaultKind, Snapshot};
use crate::json::{self, Index, Json};
use crate::time::{self, Time};

const EMPTY: &str = "{\n  \"agents\": []\n}\n";

/// The members of a JSON object, in order, each value as JSON text.
#[derive(Debug, Clone, Default)]
pub struct Fields(Vec<(String, String)>);

impl Fields {
    pub fn of(object: Json<'_>) -> Self {
        Self(
            object
                .fields()
                .map(|(key, value)| (key.text().into_owned(), Json::compact(value.raw())))
                .collect(),
        )
    }

    pub fn raw(mut self, key: &str, json: impl ToString) -> Self {
        match self.0.iter_mut().find(|(known, _)| known == key) {
            Some((_, value)) => *value = json.to_string(),
            None => self.0.push((key.to_owned(), json.to_string())),
        }
        self
    }

    pub fn text(self, key: &str, text: &str) -> Self {
        self.raw(key, json::quote(text))
    }

    pub fn maybe(self, key: &str, text: Option<&str>) -> Self {
        match text {
            Some(text) => self.text(key, text),
            None => self,
        }
    }

    pub fn time(self, key: &str, time: Time) -> Self {
        self.text(key, &time::stamp(time))
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|(known, _)| known == key).map(|(_, value)| value.as_str())
    }

    fn write(&self, style: &Style) -> String {
        let members: Vec<String> = self.0.iter().map(|(key, value)| style.member(key, value)).collect();
        format!("{{{}{}{}}}", style.opening, members.join(&style.comma), style.closing)
    }
}

/// On one line, with no spaces.
impl fmt::Display for Fields {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.write(&Style::new("", ":", ",", "")))
    }
}

/// What stands between the parts of an object.
struct Style {
    opening: String,
    colon: String,
    comma: String,
    closing: String,
}

impl Style {
    fn new(opening: &str, colon: &str, comma: &str, closing: &str) -> Self {
        Self { opening: opening.into(), colon: colon.into(), comma: comma.into(), closing: closing.into() }
    }

    fn of(text: &str, object: Json<'_>) -> Option<Self> {
        let mut members = object.fields().map(|(key, value)| (key.span(), value.span()));
        let (key, value) = members.next()?;
        let (opening, colon) = (&text[1..key.start], &text[key.end..value.start]);
        let comma = match members.next() {
            Some((next, _)) => text[value.end..next.start].to_owned(),
            None if opening.is_empty() => colon.replace(':', ","),
            None => format!(",{opening}"),
        };
        let inside = &text[..text.len() - 1];
        Some(Self::new(opening, colon, &comma, &inside[inside.trim_end().len()..]))
    }

    fn member(&self, key: &str, value: &str) -> String {
        format!("{}{}{value}", json::quote(key), self.colon)
    }
}

#[derive(Debug)]
struct NewRecord {
    id: String,
    time: Time,
    fields: Fields,
}

#[derive(Debug)]
enum Fate {
    Removed,
    Replaced(NewRecord),
    Rewritten(String),
}

/// Changes to the records of one snapshot, by position.
#[derive(Debug, Default)]
pub struct RegistryEdits {
    fates: FxHashMap<usize, Fate>,
    added: Vec<NewRecord>,
    removed: usize,
    /// Makes a registry of what is whole in an empty or damaged file.
    pub rebuilds: bool,
}

impl RegistryEdits {
    /// Returns whether the record was still there.
    pub fn remove(&mut self, record: usize) -> bool {
        let was_there = !matches!(self.fates.insert(record, Fate::Removed), Some(Fate::Removed));
        self.removed += usize::from(was_there);
        was_there
    }

    pub fn removed(&self) -> usize {
        self.removed
    }

    /// Puts a new record in the place of `old`, or else at the end.
    pub fn put(&mut self, old: Option<usize>, id: &str, time: Time, fields: Fields) {
        let record = NewRecord { id: id.to_owned(), time, fields };
        match old {
            Some(old) => drop(self.fates.insert(old, Fate::Replaced(record))),
            None => self.added.push(record),
        }
    }

    pub fn set_heartbeat(&mut self, snapshot: &Snapshot, record: usize, time: Time) {
        let mut index = Index::default();
        let key = first_key(index.read(snapshot.record_text(record)), &HEARTBEAT_KEYS);
        self.amend(snapshot, record, &Fields::default().time(key.unwrap_or(HEARTBEAT_KEYS[0]), time));
    }

    /// Sets some of a record's keys and keeps the others.
    pub fn amend(&mut self, snapshot: &Snapshot, record: usize, fields: &Fields) {
        let (mut text, mut index) = (snapshot.record_text(record).to_owned(), Index::default());
        for (key, value) in &fields.0 {
            let object = index.read(&text);
            let Some(style) = Style::of(&text, object) else { return };
            let end = text.len() - 1 - style.closing.len();
            match object.get(key).span() {
                span if span.is_empty() => {
                    text.insert_str(end, &(style.comma.clone() + &style.member(key, value)))
                }
                span => text.replace_range(span, value),
            }
        }
        if text != snapshot.record_text(record) {
            self.fates.insert(record, Fate::Rewritten(text));
        }
    }

    /// The registry's new bytes, if there is anything to change.
    pub fn apply(&self, snapshot: &Snapshot) -> Option<Vec<u8>> {
        let stored = &snapshot.registry.stored;
        let fault = snapshot.registry.fault.as_ref().map(|fault| fault.kind);
        let text = match (&stored.list, fault) {
            _ if self.fates.is_empty() && self.added.is_empty() && !(self.rebuilds && fault.is_some()) => {
                return None;
            }
            (Some(list), _) => self.splice(&stored.text, list),
            (None, None | Some(RegistryFaultKind::Empty)) => self.splice(EMPTY, &List::find(EMPTY).ok()?.0?),
            (None, Some(RegistryFaultKind::Damaged)) if self.rebuilds => salvage(&stored.text),
            (None, Some(_)) => return None,
        };
        Some([stored.encoding.mark(), &stored.encoding.encode(&text)].concat())
    }

    fn splice(&self, text: &str, list: &List) -> String {
        let house = House::of(text, list);
        let mut spliced = String::with_capacity(text.len() + 256);
        spliced.push_str(&text[..=list.span.start]);
        let mut is_first = true;
        let mut push = |gap: &str, record: &str| {
            spliced.push_str(if is_first { &house.list.opening } else { gap });
            spliced.push_str(record);
            is_first = false;
        };
        for (position, span) in list.items.iter().enumerate() {
            let gap = position.checked_sub(1).map_or("", |before| &text[list.items[before].end..span.start]);
            match self.fates.get(&position) {
                None => push(gap, &text[span.clone()]),
                Some(Fate::Rewritten(record)) => push(gap, record),
                Some(Fate::Replaced(record)) => push(gap, &house.write(record)),
                Some(Fate::Removed) => {}
            }
        }
        for record in &self.added {
            push(&house.list.comma, &house.write(record));
        }
        spliced.push_str(if is_first { "" } else { &house.list.closing });
        spliced + &text[list.span.end - 1..]
    }
}

/// How a registry writes its records.
struct House {
    list: Style,
    record: Style,
    id_key: &'static str,
    time_key: &'static str,
}

impl House {
    fn of(text: &str, list: &List) -> Self {
        let mut house = Self::of_empty(text, list);
        let (Some(first), Some(last)) = (list.items.first(), list.items.last()) else { return house };
        let mut index = Index::default();
        let neighbour = index.read(&text[last.clone()]);
        house.record = Style::of(&text[last.clone()], neighbour).unwrap_or(house.record);
        house.id_key = first_key(neighbour, &ID_KEYS).unwrap_or(house.id_key);
        house.time_key = first_key(neighbour, &TIME_KEYS).unwrap_or(house.time_key);
        let opening = &text[list.span.start + 1..first.start];
        let comma = match &list.items[..] {
            [.., before, _] => text[before.end..last.start].to_owned(),
            _ if opening.is_empty() => house.record.colon.replace(':', ","),
            _ => format!(",{opening}"),
        };
        house.list = Style::new(opening, "", &comma, &text[last.end..list.span.end - 1]);
        house
    }

    fn of_empty(text: &str, list: &List) -> Self {
        let indent = |line: &str| line[..line.len() - line.trim_start_matches([' ', '\t']).len()].to_owned();
        let (list, record) = if text.trim().contains('\n') {
            let own = indent(text[..list.span.start].rsplit('\n').next().unwrap_or(""));
            let unit = if own.is_empty() { "  " } else { &own };
            let at = |depth: usize| format!("{}{own}{}", line_end(text.as_bytes()), unit.repeat(depth));
            let style =
                |depth: usize| Style::new(&at(depth + 1), ": ", &format!(",{}", at(depth + 1)), &at(depth));
            (style(0), style(1))
        } else {
            (Style::new("", "", ", ", ""), Style::new("", ": ", ", ", ""))
        };
        Self { list, record, id_key: "agent_id", time_key: "registered_at" }
    }

    fn write(&self, NewRecord { id, time, fields }: &NewRecord) -> String {
        // The house's key gives way where the caller's own fields would hide it or be hidden by it.
        let has = |key| fields.get(key).is_some();
        let id_key = if ID_KEYS.into_iter().any(has) { "agent_id" } else { self.id_key };
        let time_key = if TIME_KEYS[1..].iter().copied().any(has) { "registered_at" } else { self.time_key };
        let mut record = Fields::default().text(id_key, id).time(time_key, *time);
        record.0.retain(|(key, _)| fields.get(key).is_none());
        record.0.extend(fields.0.iter().cloned());
        record.write(&self.record)
    }
}

impl Snapshot {
    /// The key that holds a record's dispatch time.
    pub fn time_key(&self, record: usize) -> &'static str {
        first_key(Index::default().read(self.record_text(record)), &TIME_KEYS).unwrap_or("registered_at")
    }
}

fn first_key(object: Json<'_>, keys: &[&'static str]) -> Option<&'static str> {
    keys.iter().copied().find(|key| object.get(key).exists())
}

/// A registry of the whole records in damaged text.
fn salvage(text: &str) -> String {
    let is_record = |json: Json<'_>| json.any(ID_KEYS).exists();
    let find = |text: &str| -> Vec<String> {
        let spans = json::whole_objects(text.as_bytes(), true, is_record);
        spans.into_iter().map(|span| text[span].to_owned()).collect()
    };
    // Two writers at once leave a whole registry with the tail of a longer one after it.
    if let Ok((Some(_), end)) = List::find(text) {
        return format!("{}{}", &text[..end], line_end(text.as_bytes()));
    }
    let mut records = find(text);
    if records.is_empty() {
        records = find(text.split_once('{').map_or("", |(_, inside)| inside));
    }
    let list = |indent: &str| match records.is_empty() {
        true => "[]".to_owned(),
        false => format!("[\n{indent}  {}\n{indent}]", records.join(&format!(",\n{indent}  "))),
    };
    let is_bare = text.trim_start().starts_with('[');
    let rebuilt = if is_bare { list("") + "\n" } else { EMPTY.replace("[]", &list("  ")) };
    rebuilt.replace("\r\n", "\n").replace('\n', line_end(text.as_bytes()))
}
