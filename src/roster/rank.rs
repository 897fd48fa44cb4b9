//! Where an agent stands in the hierarchy, and whom it may dispatch.

use crate::messages::Breach;
use crate::protocol::Level;

/// Where an agent stands in the hierarchy.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Rank {
    pub level: Level,
    pub is_labelled: bool,
    pub depth: u32,
}

impl Rank {
    pub fn root(is_director: bool) -> Self {
        Self { level: if is_director { 10 } else { 9 }, is_labelled: false, depth: 0 }
    }

    pub fn child(self, label: Option<Level>) -> Self {
        Self { level: label.unwrap_or(self.level - 1), is_labelled: label.is_some(), depth: self.depth + 1 }
    }

    /// Such an agent is live until it is released, and not only while it runs.
    pub fn waits_for_signal(self) -> bool {
        self.is_labelled && matches!(self.level, 8 | 9)
    }

    /// Why an agent of this rank may not dispatch a child with that declared level, if it may not.
    pub fn breach(self, label: Option<Level>, max_depth: Option<u32>) -> Option<Breach> {
        let child = self.child(label);
        match max_depth {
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
