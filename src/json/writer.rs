//! Writes JSON objects, on one line or in the style of an existing one.

use std::fmt;

use super::value::Json;
use crate::base::time::{self, Time};

/// The fields of a JSON object, in order, each value as JSON text.
#[derive(Debug, Clone, Default)]
pub struct Fields(pub Vec<(String, String)>);

impl Fields {
    pub fn from_json(object: Json<'_>) -> Self {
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
        self.raw(key, quote(text))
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

    pub fn write(&self, style: &ObjectStyle) -> String {
        let members: Vec<String> = self.0.iter().map(|(key, value)| style.member(key, value)).collect();
        format!("{{{}{}{}}}", style.opening, members.join(&style.comma), style.closing)
    }
}

/// On one line, with no spaces.
impl fmt::Display for Fields {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.write(&ObjectStyle::new("", ":", ",", "")))
    }
}

/// What stands between the parts of an object.
pub struct ObjectStyle {
    pub opening: String,
    pub colon: String,
    pub comma: String,
    pub closing: String,
}

impl ObjectStyle {
    pub fn new(opening: &str, colon: &str, comma: &str, closing: &str) -> Self {
        Self { opening: opening.into(), colon: colon.into(), comma: comma.into(), closing: closing.into() }
    }

    pub fn detect(text: &str, object: Json<'_>) -> Option<Self> {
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

    pub fn member(&self, key: &str, value: &str) -> String {
        format!("{}{}{value}", quote(key), self.colon)
    }
}

/// A JSON string literal that holds `text`.
pub fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

pub fn array(items: impl IntoIterator<Item = impl ToString>) -> String {
    format!("[{}]", items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(","))
}
