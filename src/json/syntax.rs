//! Explains why a text is not JSON.

use crate::messages::JsonFault;

/// None if `text` is one JSON value.
pub fn syntax_error(text: &str) -> Option<JsonFault> {
    let error = serde_json::from_str::<serde::de::IgnoredAny>(text).err()?;
    if error.is_eof() {
        return Some(JsonFault::Unfinished);
    }
    // The caller shows the position in its own way.
    let position = format!(" at line {} column {}", error.line(), error.column());
    Some(JsonFault::Syntax { cause: error.to_string().trim_end_matches(&position).to_owned() })
}
