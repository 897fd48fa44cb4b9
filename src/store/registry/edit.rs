//! Editing the registry's text so that everything else in it keeps its bytes.

use rustc_hash::FxHashMap;

use super::read::{RecordList, Registry, RegistryFaultKind};
use super::record::{HEARTBEAT_KEYS, first_key};
use super::salvage::{EMPTY, salvage};
use super::style::{NewRecord, RegistryStyle};
use crate::base::time::Time;
use crate::input;
use crate::json::{Fields, Index, ObjectStyle};

#[derive(Debug)]
enum RecordEdit {
    Removed,
    Replaced(NewRecord),
    Rewritten(String),
}

/// Changes to the records of one registry, by position.
#[derive(Debug, Default)]
pub struct RegistryEdits {
    edits: FxHashMap<usize, RecordEdit>,
    added: Vec<NewRecord>,
    removed: usize,
    /// Makes a registry of what is whole in an empty or damaged file.
    pub rebuilds: bool,
}

impl RegistryEdits {
    /// Returns whether the record was still there.
    pub fn remove(&mut self, record: usize) -> bool {
        let was_there = !matches!(self.edits.insert(record, RecordEdit::Removed), Some(RecordEdit::Removed));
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
            Some(old) => drop(self.edits.insert(old, RecordEdit::Replaced(record))),
            None => self.added.push(record),
        }
    }

    pub fn set_heartbeat(&mut self, registry: &Registry, record: usize, time: Time) {
        let mut index = Index::default();
        let key = first_key(index.read(registry.record_text(record)), &HEARTBEAT_KEYS);
        self.amend(registry, record, &Fields::default().time(key.unwrap_or(HEARTBEAT_KEYS[0]), time));
    }

    /// Sets some of a record's keys and keeps the others.
    pub fn amend(&mut self, registry: &Registry, record: usize, fields: &Fields) {
        let (mut text, mut index) = (registry.record_text(record).to_owned(), Index::default());
        for (key, value) in &fields.0 {
            let object = index.read(&text);
            let Some(style) = ObjectStyle::detect(&text, object) else { return };
            let end = text.len() - 1 - style.closing.len();
            match object.get(key).span() {
                span if span.is_empty() => {
                    text.insert_str(end, &(style.comma.clone() + &style.member(key, value)))
                }
                span => text.replace_range(span, value),
            }
        }
        if text != registry.record_text(record) {
            self.edits.insert(record, RecordEdit::Rewritten(text));
        }
    }

    /// The registry's new bytes, if there is anything to change.
    pub fn apply(&self, registry: &Registry) -> Option<Vec<u8>> {
        let stored = &registry.stored;
        let fault = registry.fault.as_ref().map(|fault| fault.kind);
        let text = match (&stored.list, fault) {
            _ if self.edits.is_empty() && self.added.is_empty() && !(self.rebuilds && fault.is_some()) => {
                return None;
            }
            (Some(list), _) => self.splice(&stored.text, list),
            (None, None | Some(RegistryFaultKind::Empty)) => {
                self.splice(EMPTY, &RecordList::find(EMPTY).ok()?.0?)
            }
            (None, Some(RegistryFaultKind::Damaged)) if self.rebuilds => salvage(&stored.text),
            (None, Some(_)) => return None,
        };
        Some([input::kept_bom(stored.bytes.as_deref().unwrap_or_default()), &text].concat().into_bytes())
    }

    fn splice(&self, text: &str, list: &RecordList) -> String {
        let style = RegistryStyle::detect(text, list);
        let mut spliced = String::with_capacity(text.len() + 256);
        spliced.push_str(&text[..=list.span.start]);
        let mut is_first = true;
        let mut push = |gap: &str, record: &str| {
            spliced.push_str(if is_first { &style.list.opening } else { gap });
            spliced.push_str(record);
            is_first = false;
        };
        for (position, span) in list.items.iter().enumerate() {
            let gap = position.checked_sub(1).map_or("", |before| &text[list.items[before].end..span.start]);
            match self.edits.get(&position) {
                None => push(gap, &text[span.clone()]),
                Some(RecordEdit::Rewritten(record)) => push(gap, record),
                Some(RecordEdit::Replaced(record)) => push(gap, &style.write(record)),
                Some(RecordEdit::Removed) => {}
            }
        }
        for record in &self.added {
            push(&style.list.comma, &style.write(record));
        }
        spliced.push_str(if is_first { "" } else { &style.list.closing });
        spliced + &text[list.span.end - 1..]
    }
}
