//! Rebuilds a registry from the whole records in a damaged one.

use super::read::RecordList;
use super::record::ID_KEYS;
use crate::base::text;
use crate::json::{self, Index};

pub const EMPTY: &str = "{\n  \"agents\": []\n}\n";

/// A registry of the whole records in damaged text.
pub fn salvage(text: &str) -> String {
    let is_record = |object: &&str| Index::default().read(object).first_of(ID_KEYS).exists();
    let find = |text: &str| -> Vec<String> {
        let spans = json::whole_objects(text.as_bytes(), true);
        spans.into_iter().map(|span| &text[span]).filter(is_record).map(str::to_owned).collect()
    };
    // Two writers at once leave a whole registry with the tail of a longer one after it.
    if let Ok((Some(_), end)) = RecordList::find(text) {
        return format!("{}{}", &text[..end], text::line_end(text.as_bytes()));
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
    rebuilt.replace("\r\n", "\n").replace('\n', text::line_end(text.as_bytes()))
}
