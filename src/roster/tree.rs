//! Tracked agents by parent. `parent` links in a registry can form a cycle, so every walk remembers where it has been.

use rustc_hash::FxHashSet;

use super::context::Context;
use super::tracked::TrackedId;

pub struct Tree {
    children: Vec<Vec<TrackedId>>,
    tops: Vec<TrackedId>,
}

impl Context<'_> {
    pub fn tree(&self) -> Tree {
        let mut tree = Tree { children: vec![Vec::new(); self.tracked_agents.len()], tops: Vec::new() };
        for (id, tracked) in self.tracked_agents.iter().enumerate() {
            tracked.parent.map_or(&mut tree.tops, |parent| &mut tree.children[parent]).push(id);
        }
        tree
    }
}

impl Tree {
    /// These agents and their descendants, each after its parent.
    pub fn with_descendants(&self, tops: impl IntoIterator<Item = TrackedId>) -> Vec<TrackedId> {
        let (mut seen, mut found, mut next) = (FxHashSet::default(), Vec::new(), 0);
        for top in tops {
            found.extend(seen.insert(top).then_some(top));
            while let Some(&parent) = found.get(next) {
                found.extend(self.children[parent].iter().filter(|child| seen.insert(**child)));
                next += 1;
            }
        }
        found
    }

    /// Every agent, each after its parent, and those in cycles last.
    pub fn parents_first(&self) -> Vec<TrackedId> {
        self.with_descendants(self.tops.iter().copied().chain(0..self.children.len()))
    }
}
