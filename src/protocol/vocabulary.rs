//! `vocabulary.toml`, parsed.

use std::ops::Range;
use std::sync::OnceLock;

use regex::Regex;
use serde::Deserialize;

use super::name::normalise;
use super::word_list::Words;

/// Every level, the plugins' own tags, and a sentence that tells of a dispatch.
const OTHER_TRIGGERS: [&str; 10] =
    ["p7", "p8", "p9", "p10", "[pua", "[紧箍咒", "spawn", "派", "sub-agent", "agent("];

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
    pub helper_command: String,
    pub dismiss_command: String,
    pub any_command: String,
    pub shutdown: Words,
    pub selves: Words,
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
    pub suppositions: Words,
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
    pub passives: Words,
    pub relations: Words,
    pub refusals: Words,
    pub uses: Words,
    pub working: Words,
    pub delays: Words,
    pub counts: Words,
    pub purposes: Words,
    pub namings: Words,
    pub starts: Words,
    pub drafts: Words,
    pub plans: Words,
    pub departures: Words,
    pub recipients: Words,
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
    pub adverbs: Words,
    pub rejected: Words,
    pub symptoms: Words,
    pub pronouns: Words,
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
    pub tails: Words,
    pub proposals: Words,
    pub passives: Patterns,
    pub deliveries: Words,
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
    pub transfers: Words,
    pub movers: Words,
    pub directions: Words,
    pub takeovers: Words,
    pub stays: Words,
    pub newcomers: Words,
    pub teamless: Words,
    pub deliberations: Words,
    pub refusals: Words,
    pub moves: Patterns,
    pub switches: Words,
    pub abandons: Words,
    pub leading: Words,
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
        let built_in = words.tags.accept.iter().map(str::to_owned);
        words.tags.accept = built_in.chain(tags.filter(|tag| !tag.is_empty())).collect::<Vec<_>>().into();
        words.dispatch_tools.extend(dispatch_tools.iter().filter(|tool| !tool.is_empty()).cloned());
        words
    }

    /// A quick filter: false if the text cannot hold a marker, as nearly all text cannot.
    pub fn may_contain_marker(&self, text: &str) -> bool {
        let triggers = self.triggers.get_or_init(|| {
            let Tags { teardown, reassign, cascade, dispatch, hibernate, completion, review, accept, .. } =
                &self.tags;
            let tags = [teardown, reassign, cascade, dispatch, hibernate, completion, review, accept]
                .map(Words::iter);
            // The parts of a tag may be joined in several ways, so its longest stands for it.
            let tags =
                tags.into_iter().flatten().filter_map(|tag| tag.split('-').max_by_key(|part| part.len()));
            let listed = [&self.dispatch_verbs, &self.rotation.words, &self.untagged.clues].map(Words::iter);
            let listed = listed.into_iter().flatten();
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
