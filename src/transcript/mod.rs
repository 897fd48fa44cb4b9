//! What the readers of all formats share, and the readers that belong to no host.
//!
//! A `Candidate` is a file that may be a transcript. Once its `Format` is known it is a `SessionFile`. A host's reader
//! turns each file into a `ParsedFile`, with an `AgentLog` for each agent that wrote to it, and `merge_files` joins
//! those into one `Transcript`. `Turns` fills a log from an agent's prompts, words and tool calls.
//! `generic` reads chat JSON and event lines, and `plain_text` reads saved chats.

mod agent_log;
mod budget;
mod candidate;
pub mod content;
mod file_facts;
pub mod generic;
mod link;
pub mod marker_events;
mod merge;
pub mod plain_text;
mod session_file;
mod tool_call;
mod turns;

pub use self::agent_log::{AgentLog, DispatchState, LineTime, OWN, Phase, digest};
pub use self::candidate::{Candidate, Provenance, dedup_candidates};
pub use self::content::tagged;
pub use self::file_facts::FileFacts;
pub use self::generic::{CHAT, OTHER_JSONL};
pub use self::marker_events::Origin;
pub use self::merge::{ParsedFile, merge_files};
pub use self::plain_text::{Dialogue, TextLayout};
pub use self::session_file::{Format, GroupKey, JsonLayout, SessionFile};
pub use self::tool_call::{Answer, CallStatus, Task, ToolRequest};
pub use self::turns::{FileTurns, Turns, merge_turns};
