//! Writes a new record in the layout, and with the keys, of those around it.

use super::read::RecordList;
use super::record::{ID_KEYS, TIME_KEYS, first_key};
use crate::base::text;
use crate::base::time::Time;
use crate::json::{Fields, Index, ObjectStyle};

#[derive(Debug)]
pub struct NewRecord {
    pub id: String,
    pub time: Time,
    pub fields: Fields,
}

/// How a registry writes its records.
pub struct RegistryStyle {
    pub list: ObjectStyle,
    record: ObjectStyle,
    id_key: &'static str,
    time_key: &'static str,
}

impl RegistryStyle {
    pub fn detect(text: &str, list: &RecordList) -> Self {
        let mut style = Self::of_empty(text, list);
        let (Some(first), Some(last)) = (list.items.first(), list.items.last()) else { return style };
        let mut index = Index::default();
        let neighbour = index.read(&text[last.clone()]);
        style.record = ObjectStyle::detect(&text[last.clone()], neighbour).unwrap_or(style.record);
        style.id_key = first_key(neighbour, &ID_KEYS).unwrap_or(style.id_key);
        style.time_key = first_key(neighbour, &TIME_KEYS).unwrap_or(style.time_key);
        let opening = &text[list.span.start + 1..first.start];
        let comma = match &list.items[..] {
            [.., before, _] => text[before.end..last.start].to_owned(),
            _ if opening.is_empty() => style.record.colon.replace(':', ","),
            _ => format!(",{opening}"),
        };
        style.list = ObjectStyle::new(opening, "", &comma, &text[last.end..list.span.end - 1]);
        style
    }

    fn of_empty(text: &str, list: &RecordList) -> Self {
        let indent = |line: &str| line[..line.len() - line.trim_start_matches([' ', '\t']).len()].to_owned();
        let (list, record) = if text.trim().contains('\n') {
            let own = indent(text[..list.span.start].rsplit('\n').next().unwrap_or(""));
            let unit = if own.is_empty() { "  " } else { &own };
            let at = |depth: usize| format!("{}{own}{}", text::line_end(text.as_bytes()), unit.repeat(depth));
            let style = |depth: usize| {
                ObjectStyle::new(&at(depth + 1), ": ", &format!(",{}", at(depth + 1)), &at(depth))
            };
            (style(0), style(1))
        } else {
            (ObjectStyle::new("", "", ", ", ""), ObjectStyle::new("", ": ", ", ", ""))
        };
        Self { list, record, id_key: "agent_id", time_key: "registered_at" }
    }

    pub fn write(&self, NewRecord { id, time, fields }: &NewRecord) -> String {
        // Use the default key if the caller gave an alias of the file's usual one.
        let has = |key| fields.get(key).is_some();
        let id_key = if ID_KEYS.into_iter().any(has) { "agent_id" } else { self.id_key };
        let time_key = if TIME_KEYS[1..].iter().copied().any(has) { "registered_at" } else { self.time_key };
        let mut record = Fields::default().text(id_key, id).time(time_key, *time);
        // `harness-engine.py` reads no other key.
        if time_key != "registered_at" {
            record = record.time("registered_at", *time);
        }
        record.0.retain(|(key, _)| fields.get(key).is_none());
        record.0.extend(fields.0.iter().cloned());
        record.write(&self.record)
    }
}
