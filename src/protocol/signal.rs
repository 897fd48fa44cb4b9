//! `[TEARDOWN]`, `[REASSIGN]` and `[TEARDOWN-CASCADE]`.

use super::line::{Line, Tag};
use super::name;
use super::vocabulary::Vocabulary;
use crate::messages::SignalFault;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SignalKind {
    Teardown,
    Reassign,
    Cascade,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Signal {
    pub kind: SignalKind,
    /// Names or globs.
    pub targets: Vec<String>,
    pub descendants: Vec<String>,
    pub reason: Option<String>,
    pub next_task: Option<String>,
    pub faults: Vec<SignalFault>,
}

impl SignalKind {
    pub fn from_tag(tag: &Tag, words: &Vocabulary) -> Option<Self> {
        let tags = &words.tags;
        let kinds = [
            (&tags.teardown, Self::Teardown),
            (&tags.reassign, Self::Reassign),
            (&tags.cascade, Self::Cascade),
        ];
        kinds.into_iter().find(|(tags, _)| tags.has(&tag.key)).map(|(_, kind)| kind)
    }

    /// A fault for each field that this kind of signal needs and does not have.
    pub fn lacks(self, has: impl Fn(&str) -> bool) -> Vec<SignalFault> {
        let required: &[&'static str] = match self {
            Self::Teardown => &["reason"],
            Self::Reassign => &["next_task"],
            Self::Cascade => &["descendants", "reason"],
        };
        required.iter().filter(|key| !has(key)).map(|key| SignalFault::Lacks { key }).collect()
    }

    /// The well-formed line to say for `target`. `detail` is the reason, next task or descendants.
    pub fn line(self, target: &str, detail: &str) -> String {
        match self {
            Self::Teardown => format!("[TEARDOWN] {target} | reason: {detail} | release_resources: true"),
            Self::Reassign => format!("[REASSIGN] {target} | next_task: {detail} | keep_agent: true"),
            Self::Cascade => {
                format!("[TEARDOWN-CASCADE] {target} | descendants: [{detail}] | reason: p9_rotation")
            }
        }
    }
}

const KEYS: [&str; 8] =
    ["reason", "next_task", "descendants", "release_resources", "keep_agent", "agent_id", "agent", "target"];
/// A model that writes Chinese may translate the keys too.
const TRANSLATED_KEYS: [(&str, &str); 6] = [
    ("原因", "reason"),
    ("理由", "reason"),
    ("下一任务", "next_task"),
    ("下一个任务", "next_task"),
    ("下个任务", "next_task"),
    ("下属", "descendants"),
];

impl Signal {
    /// Reads what follows the tag.
    pub fn parse(kind: SignalKind, text: &str) -> Self {
        let (head, fields) = split_fields(text);
        let field = |key: &str| fields.iter().find(|(found, _)| *found == key).map(|(_, value)| *value);
        let filled = |key: &str| field(key).filter(|value| !value.is_empty());
        let mut targets = names_in(head);
        if targets.is_empty() {
            targets = names_in(filled("agent_id").or(filled("agent")).or(filled("target")).unwrap_or(""));
        }
        let mut faults = kind.lacks(|key| filled(key).is_some());
        for (key, value) in &fields {
            let word =
                value.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or("").to_ascii_lowercase();
            match (*key, word.as_str()) {
                _ if holds_placeholder(value) => faults.push(SignalFault::Placeholder { key }),
                ("keep_agent", "false") if kind == SignalKind::Reassign => {
                    faults.push(SignalFault::DoesNotKeepAgent);
                }
                ("keep_agent" | "release_resources", "true" | "false") => {}
                ("keep_agent" | "release_resources", _) => faults.push(SignalFault::NotBoolean { key }),
                _ => {}
            }
        }
        let list = field("descendants").unwrap_or("");
        Self {
            kind,
            targets,
            descendants: names_in(list.split_once(']').map_or(list, |(inside, _)| inside)),
            reason: filled("reason").filter(|reason| !holds_placeholder(reason)).map(str::to_owned),
            next_task: filled("next_task").filter(|task| !holds_placeholder(task)).map(str::to_owned),
            faults,
        }
    }

    /// What a line adds to the signal above it, whose `fields` so far are given.
    pub fn continuation(&self, fields: &str, line: &Line<'_>) -> Option<String> {
        // `p8-a | reason: done` looks like a speaker in a log, so its label is taken too.
        let whole = line.plain.trim_start_matches([' ', '-', '*', '>', '▎']).trim_end();
        let opens_with_name = name::opening_name(whole).is_some() && whole.contains('|');
        let last = split_fields(fields).1.pop();
        let (separator, text) = match last {
            None if self.targets.is_empty() && opens_with_name => (" ", whole),
            _ if key_at(line.rest().trim_start_matches(['|', ' ', '*']), 0).is_some() => (" | ", line.rest()),
            Some(("descendants", names)) if line.is_item && !names.contains(']') => (", ", line.rest()),
            Some((_, "")) if line.indent() > 0 && line.speaker.is_none() => (" ", whole),
            _ => return None,
        };
        Some([separator, text].concat())
    }
}

/// The key at `at`, and where its value starts.
fn key_at(text: &str, at: usize) -> Option<(&'static str, usize)> {
    let bytes = text.as_bytes();
    if at > 0 && (bytes[at - 1].is_ascii_alphanumeric() || b"_-".contains(&bytes[at - 1])) {
        return None;
    }
    let same =
        |(seen, wanted): (&u8, u8)| seen.to_ascii_lowercase() == wanted || (*seen, wanted) == (b'-', b'_');
    KEYS.into_iter().map(|key| (key, key)).chain(TRANSLATED_KEYS).find_map(|(spelling, key)| {
        let written = bytes.get(at..at + spelling.len())?;
        let after = written.iter().zip(spelling.bytes()).all(same).then(|| &text[at + spelling.len()..])?;
        let value = after.trim_start_matches(['*', '"', ' ']).strip_prefix([':', '='])?;
        Some((key, text.len() - value.len()))
    })
}

/// The text before the fields, and each known field. Models drop the bars at times, so keys also part them.
fn split_fields(text: &str) -> (&str, Vec<(&'static str, &str)>) {
    let keys: Vec<_> = (0..text.len()).filter_map(|at| Some((at, key_at(text, at)?))).collect();
    let until_bar = |part: &'_ str| part.find('|').unwrap_or(part.len());
    let head = &text[..keys.first().map_or(text.len(), |(at, _)| *at)];
    let fields = keys.iter().enumerate().map(|(index, (_, (key, start)))| {
        let value = &text[*start..keys.get(index + 1).map_or(text.len(), |(next, _)| *next)];
        let value = value[..until_bar(value)].trim_start_matches([' ', '*', '`', '"', '\'']);
        let value = value.trim_end_matches([' ', '`', '"', '\'', ',', ';', '.']);
        (*key, value.strip_suffix("**").unwrap_or(value))
    });
    (&head[..until_bar(head)], fields.collect())
}

fn holds_placeholder(value: &str) -> bool {
    value.match_indices('<').any(|(at, _)| {
        // `Vec<String>` is code, and `<5` a comparison.
        let opens =
            value[at + 1..].starts_with(char::is_alphabetic) && (at == 0 || value[at..].contains('>'));
        opens && value[..at].chars().next_back().is_none_or(|before| " [,-_".contains(before))
    })
}

/// The names and globs of a list. Words that hold no labelled name are taken whole, as a description may be.
fn names_in(list: &str) -> Vec<String> {
    let mut names = Vec::new();
    for piece in list.split([',', '、', ';']) {
        let piece = piece.split('(').next().unwrap_or("").replace("**", "").replace(['`', '\\'], "");
        let piece = piece.trim_matches([' ', '[', ']', '"', '\'', ':', '.', '@']).trim_start_matches("* ");
        let before = names.len();
        for token in piece.split([' ', '/', '&', '和', '与']).filter(|token| !matches!(*token, "" | "and"))
        {
            match name::words(token).next().filter(|word| word.start == 0) {
                _ if token.contains('*') => names.push(token.to_owned()),
                Some(word) if name::declared_level(&token[word.clone()]).is_some() => {
                    // `p8-api@shop` and `p8-v1.2` are longer than their first word.
                    names.push(
                        if token.is_ascii() { token.trim_end_matches([':', '.']) } else { &token[word] }
                            .to_owned(),
                    );
                }
                _ => break,
            }
        }
        if names.len() == before && !piece.is_empty() && !piece.starts_with('<') {
            let is_everyone = matches!(piece.to_ascii_lowercase().as_str(), "all" | "全部" | "所有");
            names.push(if is_everyone { "*" } else { piece }.to_owned());
        }
    }
    names
}
