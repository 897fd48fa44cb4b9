//! Dispatches as they are written in plain text.

use super::name;
use super::vocabulary::Vocabulary;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct WrittenDispatch {
    pub child: String,
    pub parent: Option<String>,
    pub is_background: bool,
}

const CHILD_KEYS: [&str; 8] = ["agent_id", "name", "agent", "agent_name", "task_name", "id", "to", "target"];
const PARENT_KEYS: [&str; 4] = ["parent", "parent_id", "from", "by"];

/// Reads a line from the end of its decoration or tag.
pub fn in_line(text: &str, words: &Vocabulary) -> Option<WrittenDispatch> {
    let after_tool = |text: &str| {
        let rest = words.written_tools().find_map(|tool| text.strip_prefix(tool))?;
        (!rest.starts_with(is_name_char)).then_some(text.len() - rest.len())
    };
    if let Some(length) = after_tool(text) {
        let dispatch = after_verb(text[length..].trim_start_matches(['`', '*']), false);
        return dispatch
            .filter(|dispatch| !words.dispatch_failures.has(&dispatch.child) && !has_failed(text, words));
    }
    let (parent, rest) = take_name(text).filter(|(parent, _)| name::declared_level(parent).is_some())?;
    let verb = after_tool(rest).or_else(|| words.dispatch_verbs.at(rest, 0))?;
    let dispatch = after_verb(&rest[verb..], false)
        .filter(|dispatch| name::is_labelled(&dispatch.child) || after_tool(rest).is_some())?;
    Some(WrittenDispatch { parent: dispatch.parent.or_else(|| Some(parent.to_owned())), ..dispatch })
}

/// Whether the line goes on to say that the call failed, as in `dispatch_task(p8-a) -> error`.
pub fn has_failed(text: &str, words: &Vocabulary) -> bool {
    let result = text
        .rsplit_once(')')
        .map_or("", |(_, after)| after.trim_start_matches([' ', '-', '=', '>', '→', ':']));
    words.dispatch_failures.at(&result.to_ascii_lowercase(), 0).is_some()
}

/// Reads what follows `dispatch_task`, or the `[DISPATCH]` tag.
pub fn after_verb(text: &str, is_tagged: bool) -> Option<WrittenDispatch> {
    let argument = |keys: &[&str]| keys.iter().find_map(|key| argument(text, key));
    let mut dispatch = WrittenDispatch {
        child: String::new(),
        parent: argument(&PARENT_KEYS).map(str::to_owned),
        is_background: argument(&["background", "run_in_background"])
            .is_some_and(|value| value.eq_ignore_ascii_case("true")),
    };
    let text = text.trim_start();
    let pointed = ["->", "→", "=>", ":"].iter().find_map(|arrow| text.strip_prefix(arrow));
    let called = text.strip_prefix('(');
    let (first, rest) = take_name(pointed.or(called).unwrap_or(text).trim_start_matches([' ', '{']))?;
    let is_key =
        rest.starts_with('=') || (rest.starts_with(':') && (called.is_some() || CHILD_KEYS.contains(&first)));
    let child = if is_key {
        argument(&CHILD_KEYS)?
    } else if let Some(arrowed) = ["->", "→"].iter().find_map(|arrow| rest.strip_prefix(arrow)) {
        dispatch.parent = Some(first.to_owned());
        take_name(arrowed)?.0
    } else {
        let ends = rest.is_empty()
            || rest.starts_with(['|', ',', ')', '('])
            || take_name(rest).is_some_and(|(_, after)| after.starts_with('='));
        // Chinese has no spaces, so one "word" after the tool's name may be a whole sentence and not a name.
        let is_name = ends
            && (first.is_ascii()
                || called.is_some()
                || is_tagged
                || pointed.is_some_and(|_| first.chars().count() <= 6));
        let is_arrowed = pointed.is_some() && !text.starts_with(':');
        (is_name || is_arrowed || name::is_labelled(first)).then_some(first)?
    };
    dispatch.child = child.to_owned();
    Some(dispatch)
}

pub fn has_prompt_or_type(arguments: &str) -> bool {
    ["subagent_type", "prompt"].iter().any(|key| argument(arguments, key).is_some())
}

/// The labelled name among a call's keyword arguments, or else its labelled type.
pub fn labelled_child(arguments: &str) -> Option<&str> {
    let values = CHILD_KEYS.iter().chain(&["description", "subagent_type"]);
    let values = values.filter_map(|key| argument(arguments, key));
    values.filter_map(|value| Some(&value[name::words(value).next()?])).find(|word| name::is_labelled(word))
}

fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '-'
}

/// A name, quoted or not, and the text after it.
fn take_name(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start_matches([' ', '*', '`', '@']);
    let (found, rest) = match text.chars().next()? {
        quote @ ('"' | '\'') => text[1..].split_once(quote)?,
        '“' => text['“'.len_utf8()..].split_once('”')?,
        first if name::is_han(first) => text.split_at(text.find(|c| !is_name_char(c)).unwrap_or(text.len())),
        _ => text.split_at(name::words(text).next().filter(|word| word.start == 0)?.end),
    };
    let is_placeholder = found.starts_with(['<', '{', '$', '.', '…']);
    (!found.trim().is_empty() && !is_placeholder).then(|| (found, rest.trim_start_matches([' ', '*', '`'])))
}

/// The value of `key=value`, `key: value` or `"key": value`, outside any other argument's string.
fn argument<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    text.match_indices(key).take(8).find_map(|(at, _)| {
        let (before, after) = (&text[..at], &text[at + key.len()..]);
        let is_in_string =
            before.matches('"').count() % 2 == 1 && !(before.ends_with('"') && after.starts_with('"'));
        let value = after.trim_start_matches(['"', '\'', ' ']).strip_prefix(['=', ':'])?;
        take_name(value).filter(|_| !before.ends_with(is_name_char) && !is_in_string).map(|(value, _)| value)
    })
}
