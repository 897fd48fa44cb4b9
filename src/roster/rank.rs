//! Where an agent stands in the hierarchy, and whom it may dispatch.

use crate::messages::Breach;
use crate::protocol::Level;

/// With no protocol and no `max-depth`, agents nest as deep as the protocol's would.
const DEFAULT_DEPTH: u32 = 2;

/// Where an agent stands in the hierarchy.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Rank {
    pub level: Level,
    pub is_labelled: bool,
    pub depth: u32,
    /// The protocol is known to be running, so its level is more than a measure of its depth.
    pub is_in_protocol: bool,
}

impl Rank {
    pub fn root(is_director: bool) -> Self {
        Self {
            level: if is_director { 10 } else { 9 },
            is_labelled: false,
            depth: 0,
            is_in_protocol: is_director,
        }
    }

    /// The user's own session, where it starts the plugin's director as an agent.
    pub fn above_director() -> Self {
        Self { level: 11, ..Self::root(true) }
    }

    pub fn child(self, label: Option<Level>) -> Self {
        Self {
            level: label.unwrap_or(self.level - 1),
            is_labelled: label.is_some(),
            depth: self.depth + 1,
            is_in_protocol: self.is_in_protocol || label.is_some(),
        }
    }

    /// Such an agent is live until it is released, and not only while it runs.
    pub fn waits_for_signal(self) -> bool {
        self.is_labelled && matches!(self.level, 8 | 9)
    }

    /// Why an agent of this rank may not dispatch a child with that declared level, if it may not.
    pub fn breach(self, label: Option<Level>, max_depth: Option<u32>) -> Option<Breach> {
        let child = self.child(label);
        match max_depth.or((!self.is_in_protocol).then_some(DEFAULT_DEPTH)) {
            Some(limit) if !self.is_labelled && !child.is_labelled => {
                (child.depth > limit).then_some(Breach::TooDeep { depth: child.depth, limit })
            }
            _ if self.level <= 7 && !self.is_labelled => Some(Breach::CountsAsP7 { depth: self.depth }),
            _ if self.level <= 7 => Some(Breach::ByP7),
            _ if child.level < self.level => None,
            _ if self.level == 8 => Some(Breach::ByP8),
            _ => Some(Breach::NotBelow { level: self.level }),
        }
    }
}
