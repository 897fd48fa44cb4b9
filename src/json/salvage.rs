//! Finding the whole records in damaged text.

use std::ops::Range;

use super::index::{Index, JsonError, skip_space};

/// The spans of the complete objects in text such as `{…}{…}` or a cut record followed by a
/// whole one.
///
/// In a line, an object followed by a comma or bracket is nested in a cut record, so it is skipped.
/// In a document, commas separate the records, and `in_list` lets those objects count.
pub fn whole_objects(text: &[u8], in_list: bool) -> Vec<Range<usize>> {
    let (mut found, mut index, mut at) = (Vec::new(), Index::default(), 0);
    // Each failed attempt may read to the end, so without a budget `{"a":{"a":…` takes quadratic time.
    let mut budget = text.len().saturating_mul(32);
    while let Some(start) = memchr::memchr(b'{', &text[at..]).map(|offset| at + offset) {
        index.clear();
        at = start + 1;
        let end = match index.add_prefix(text, start, 0) {
            Ok((_, end)) => end,
            Err(JsonError::Invalid(stop)) if stop - start <= budget => {
                budget -= stop - start;
                continue;
            }
            Err(_) => break,
        };
        at = end;
        let is_member = text[..start].trim_ascii_end().ends_with(b":") || !in_list;
        let is_part = match text.get(skip_space(text, end)) {
            Some(b',') => is_member && (start > 0 || text.get(skip_space(text, end + 1)) == Some(&b'"')),
            Some(b'}' | b']') => is_member && start > 0,
            _ => false,
        };
        if !is_part {
            found.push(start..end);
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    fn salvaged(line: &str) -> Vec<&str> {
        let found = whole_objects(line.as_bytes(), false);
        found.into_iter().map(|span| &line[span]).collect()
    }

    #[test]
    fn whole_records_are_found_among_the_damage() {
        assert_eq!(salvaged(r#"{"id":1}{"id":2}"#), [r#"{"id":1}"#, r#"{"id":2}"#]);
        assert_eq!(salvaged(r#"{"id":1,"te{"id":2}"#), [r#"{"id":2}"#]);
        assert_eq!(salvaged(r#"{"id":1,"next":{"id":2}"#), [r#"{"id":2}"#]);
        assert_eq!(salvaged("\0\0{\"id\":2}"), [r#"{"id":2}"#]);
        assert_eq!(salvaged(r#"{"id":1},"#), [r#"{"id":1}"#]);
    }

    #[test]
    fn a_part_of_a_torn_record_is_no_record() {
        assert!(salvaged(r#"{"id":1,"inner":{"id":2},"mo"#).is_empty());
    }
}
