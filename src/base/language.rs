//! The language of this run's messages.
//!
//! It is the flag's, else the setting's, else the system's. Nothing is looked up until a message is worded.

use std::env;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{LazyLock, OnceLock};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    English,
    Chinese,
}

static ASKED: OnceLock<Language> = OnceLock::new();
static IS_FOR_SCRIPTS: AtomicBool = AtomicBool::new(false);
static SYSTEM: LazyLock<Language> =
    LazyLock::new(|| locale().and_then(|tag| Language::named(&tag)).unwrap_or(Language::English));

impl Language {
    /// From a tag such as `zh`, `zh-CN` or `en_US.UTF-8`.
    pub fn named(tag: &str) -> Option<Self> {
        match &*tag.split(['-', '_', '.']).next()?.to_ascii_lowercase() {
            "en" => Some(Self::English),
            "zh" => Some(Self::Chinese),
            _ => None,
        }
    }

    pub fn current() -> Self {
        ASKED
            .get()
            .copied()
            .unwrap_or_else(|| if IS_FOR_SCRIPTS.load(Relaxed) { Self::English } else { *SYSTEM })
    }

    /// The first to ask decides.
    pub fn ask_for(self) {
        ASKED.get_or_init(|| self);
    }

    /// For output that scripts read, which must not change from one machine to the next.
    pub fn ignore_system() {
        IS_FOR_SCRIPTS.store(true, Relaxed);
    }

    /// For what people read once that output is written.
    pub fn follow_system() {
        IS_FOR_SCRIPTS.store(false, Relaxed);
    }

    pub fn tag(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Chinese => "zh-CN",
        }
    }
}

fn locale() -> Option<String> {
    let set = ["LC_ALL", "LC_MESSAGES", "LANG"]
        .into_iter()
        .find_map(|name| env::var(name).ok().filter(|value| !value.is_empty()));
    #[cfg(windows)]
    let set = set.or_else(sys_locale::get_locale);
    set
}
