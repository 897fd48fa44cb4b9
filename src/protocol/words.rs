//! The protocol's words: `vocabulary.toml`, and those that the configuration adds.

use std::sync::OnceLock;

use super::vocabulary::Vocabulary;

/// Built on first use, because most hook calls read no transcript.
#[derive(Debug, Default)]
pub struct Protocol {
    accept_tags: Vec<String>,
    dispatch_tools: Vec<String>,
    vocabulary: OnceLock<Vocabulary>,
}

impl Protocol {
    pub fn with(accept_tags: Vec<String>, dispatch_tools: Vec<String>) -> Self {
        Self { accept_tags, dispatch_tools, vocabulary: OnceLock::new() }
    }

    pub fn words(&self) -> &Vocabulary {
        self.vocabulary.get_or_init(|| Vocabulary::load(&self.accept_tags, &self.dispatch_tools))
    }

    pub fn configured_dispatch_tools(&self) -> &[String] {
        &self.dispatch_tools
    }

    pub fn is_dispatch_tool(&self, name: &str) -> bool {
        self.words().dispatch_tools.iter().any(|tool| tool == name)
    }

    pub fn may_contain_marker(&self, text: &str) -> bool {
        self.words().may_contain_marker(text)
    }

    /// Whether the words are those of a page about the protocol.
    pub fn is_about_protocol(&self, text: &str) -> bool {
        self.words().quoting.page_words.occurs_in(&text.to_ascii_lowercase())
    }

    pub fn is_user_role(&self, name: &str) -> bool {
        self.words().speakers.user.has(name)
    }

    /// Only a short message counts: a new task may well be about stopping or releasing something.
    pub fn asks_to_shut_down(&self, message: &str) -> bool {
        message.chars().nth(160).is_none() && self.words().shutdown.occurs_in(&message.to_ascii_lowercase())
    }
}
