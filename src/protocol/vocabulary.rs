//! `vocabulary.toml`, parsed.

use std::ops::Range;
use std::sync::OnceLock;

use regex::Regex;
use serde::Deserialize;

use super::name::normalise;

/// Every level, the plugins' own tags, and a sentence that tells of a dispatch.
const OTHER_TRIGGERS: [&str; 9] = ["p7", "p8", "p9", "p10", "[pua", "[紧箍咒", "spawn", "派", "sub-agent"];

#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Vocabulary {
    pub dispatch_tools: Vec<String>,
    pub dispatch_verbs: Words,
    pub dispatch_failures: Words,
    pub not_in_names: String,
    pub team_tool: String,
    pub lead_command: String,
    pub director_command: String,
    pub dismiss_command: String,
    pub any_command: String,
    pub shutdown: Words,
    pub tags: Tags,
    pub topics: Topics,
    pub quoting: QuotingWords,
    pub requests: RequestWords,
    pub briefing: BriefingWords,
    pub assignment: AssignmentWords,
    pub speakers: Speakers,
    pub verdicts: Verdicts,
    pub untagged: Untagged,
    pub rotation: RotationWords,
    #[serde(skip)]
    triggers: OnceLock<Option<Regex>>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tags {
    pub teardown: Words,
    pub reassign: Words,
    pub cascade: Words,
    pub dispatch: Words,
    pub dismiss: Words,
    pub hibernate: Words,
    pub completion: Words,
    pub report: Words,
    pub labels: Words,
    pub review: Words,
    pub accept: Words,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Topics {
    pub assignment: Words,
    pub review: Words,
    pub coaching: Words,
    pub retrospective: Words,
    pub other: Words,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct QuotingWords {
    pub examples: Words,
    pub page_words: Words,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct BriefingWords {
    pub addresses: Words,
    pub possessives: Words,
    pub pages: Words,
    pub modes: Words,
    pub suggestions: Words,
    pub injections: Words,
    pub successions: Words,
    pub lookups: Words,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct AssignmentWords {
    pub verbs: Words,
    pub nameless: Words,
    pub fillers: Words,
    pub hedges: Words,
    pub relations: Words,
    pub refusals: Words,
    pub uses: Words,
    pub working: Words,
    pub delays: Words,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Speakers {
    pub user: Words,
    pub assistant: Words,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Verdicts {
    pub accepted: Words,
    pub curt: Words,
    pub rejected: Words,
    pub decisive: Words,
    pub outright: Words,
    pub contrasts: Words,
    pub past: Words,
    pub tests: Words,
    pub pending: Words,
    pub conditions: Words,
    pub neutral: Words,
    pub negations: Words,
    pub negation_fillers: String,
    pub checks: Words,
    pub handovers: Words,
    pub exceptions: Words,
    pub criteria: Words,
    pub refusals: Words,
    pub everyone: Words,
    pub connectors: Words,
    pub fields: Words,
    pub name_enders: Words,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Untagged {
    pub after: Patterns,
    pub before: Patterns,
    pub rejected: Patterns,
    pub clues: Words,
    pub alone: Words,
    pub conclusions: Words,
    pub proposals: Words,
    pub wishes: Words,
    pub denials: Words,
    pub harmless: Words,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct RotationWords {
    pub words: Words,
    pub certain: Words,
    pub fillers: Words,
    pub removals: Words,
    pub takeovers: Words,
    pub stays: Words,
    pub newcomers: Words,
    pub moves: Patterns,
    pub switches: Words,
    pub projects: Words,
    pub same_project: Words,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RequestWords {
    pub lead: Patterns,
    pub subjects: Words,
    pub questions: Words,
}

impl Topics {
    pub fn all(&self) -> impl Iterator<Item = &Words> {
        [&self.assignment, &self.review, &self.coaching, &self.retrospective, &self.other].into_iter()
    }
}

impl Vocabulary {
    pub fn load(accept_tags: &[String], dispatch_tools: &[String]) -> Self {
        let mut words: Self =
            toml::from_str(include_str!("vocabulary.toml")).expect("a valid built-in vocabulary.toml");
        let tags = accept_tags.iter().map(|tag| tag_key(tag.trim_matches(['[', ']', '【', '】'])));
        words.tags.accept.0.extend(tags.filter(|tag| !tag.is_empty()));
        words.dispatch_tools.extend(dispatch_tools.iter().filter(|tool| !tool.is_empty()).cloned());
        words
    }

    /// A quick filter: false if the text cannot hold a marker, as nearly all text cannot.
    pub fn may_contain_marker(&self, text: &str) -> bool {
        let triggers = self.triggers.get_or_init(|| {
            let Tags { teardown, reassign, cascade, dispatch, hibernate, completion, review, accept, .. } =
                &self.tags;
            let tags = [teardown, reassign, cascade, dispatch, hibernate, completion, review, accept]
                .map(|tags| &tags.0);
            // The parts of a tag may be joined in several ways, so its longest stands for it.
            let tags =
                tags.into_iter().flatten().filter_map(|tag| tag.split('-').max_by_key(|part| part.len()));
            let listed =
                [&self.dispatch_verbs, &self.rotation.words, &self.untagged.clues].map(|list| &list.0);
            let listed = listed.into_iter().flatten().map(String::as_str);
            let words = tags
                .chain(listed)
                .chain(self.written_tools())
                .chain([&*self.team_tool])
                .chain(OTHER_TRIGGERS);
            let pattern = words.map(regex::escape).collect::<Vec<_>>().join("|");
            Regex::new(&pattern.to_ascii_lowercase()).ok()
        });
        // Plain words are searched for many times faster than words in any case.
        triggers.as_ref().is_none_or(|triggers| triggers.is_match(&text.to_ascii_lowercase()))
    }

    /// The tools whose name dispatches in plain text. `Task:` and `Agent:` open too many other lines.
    pub fn written_tools(&self) -> impl Iterator<Item = &str> {
        self.dispatch_tools.iter().map(String::as_str).filter(|tool| !matches!(*tool, "Task" | "Agent"))
    }
}

/// The form in which the inside of a tag is compared.
pub fn tag_key(inside: &str) -> String {
    let parts = inside.split([' ', '-', '_', '\\', '*']).filter(|part| !part.is_empty());
    normalise(&parts.collect::<Vec<_>>().join("-"))
}

/// Words in lower case, the longest first. They are looked for in text that is in lower case too.
#[derive(Debug, Deserialize)]
#[serde(from = "Vec<String>")]
pub struct Words(Vec<String>);

impl From<Vec<String>> for Words {
    fn from(mut words: Vec<String>) -> Self {
        words.iter_mut().for_each(|word| word.make_ascii_lowercase());
        words.sort_by_key(|word| std::cmp::Reverse(word.len()));
        Self(words)
    }
}

impl Words {
    pub fn has(&self, word: &str) -> bool {
        self.0.iter().any(|listed| listed.eq_ignore_ascii_case(word))
    }

    /// The length of the word that starts at `at`.
    pub fn at(&self, text: &str, at: usize) -> Option<usize> {
        let rest = text.as_bytes().get(at..)?;
        let starts =
            |word: &&String| word.as_bytes().first() == rest.first() && rest.starts_with(word.as_bytes());
        self.0.iter().filter(starts).map(String::len).find(|length| is_whole(text, at..at + length))
    }

    pub fn ends(&self, text: &str) -> bool {
        self.0.iter().any(|word| text.ends_with(word) && is_whole(text, text.len() - word.len()..text.len()))
    }

    pub fn find_all<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> {
        text.char_indices().filter_map(move |(at, _)| Some(at..at + self.at(text, at)?))
    }

    pub fn occurs_in(&self, text: &str) -> bool {
        self.0.iter().any(|word| text.contains(word)) && self.find_all(text).next().is_some()
    }

    /// Whether the text has no words but these.
    pub fn covers(&self, text: &str) -> bool {
        is_made_of(text, &[self])
    }
}

/// Whether the text has no words but those of these lists.
pub fn is_made_of(text: &str, lists: &[&Words]) -> bool {
    let mut covered = 0;
    text.char_indices().all(|(at, c)| {
        if at >= covered {
            covered = at + lists.iter().filter_map(|list| list.at(text, at)).max().unwrap_or(0);
        }
        at < covered || !c.is_alphanumeric()
    })
}

/// Chinese has no spaces, so only an end in ASCII has to be the end of a word.
fn is_whole(text: &str, span: Range<usize>) -> bool {
    let is_part = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_alphanumeric);
    let runs_on = |at: usize| at > 0 && is_part(at - 1) && is_part(at);
    !runs_on(span.start) && !runs_on(span.end)
}

/// Regular expressions, compiled on first use. Each list is always tried in the same one way.
#[derive(Debug, Deserialize)]
#[serde(from = "Vec<String>")]
pub struct Patterns(String, OnceLock<Regex>);

impl From<Vec<String>> for Patterns {
    fn from(patterns: Vec<String>) -> Self {
        Self(patterns.join("|"), OnceLock::new())
    }
}

impl Patterns {
    /// The length of the match at the start.
    pub fn opening(&self, text: &str) -> Option<usize> {
        self.compiled("^", "").find(text).map(|found| found.end())
    }

    pub fn find(&self, text: &str) -> Option<Range<usize>> {
        self.compiled("", "").find(text).map(|found| found.range())
    }

    pub fn matches_end(&self, text: &str) -> bool {
        self.compiled("", "$").is_match(text)
    }

    fn compiled(&self, start: &str, end: &str) -> &Regex {
        self.1.get_or_init(|| Regex::new(&format!("{start}(?:{}){end}", self.0)).expect("a valid pattern"))
    }
}
