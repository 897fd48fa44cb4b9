//! Members by parent. `parent` links in a registry can form a cycle, so every walk remembers where it has been.

use rustc_hash::FxHashSet;

use super::project::{MemberId, Project};

pub struct Tree {
    children: Vec<Vec<MemberId>>,
    tops: Vec<MemberId>,
}

impl Project<'_> {
    pub fn tree(&self) -> Tree {
        let mut tree = Tree { children: vec![Vec::new(); self.members.len()], tops: Vec::new() };
        for (id, member) in self.members.iter().enumerate() {
            member.parent.map_or(&mut tree.tops, |parent| &mut tree.children[parent]).push(id);
        }
        tree
    }
}

impl Tree {
    /// Each after its parent.
    pub fn with_descendants(&self, tops: impl IntoIterator<Item = MemberId>) -> Vec<MemberId> {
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

    /// Every member, those in cycles last.
    pub fn parents_first(&self) -> Vec<MemberId> {
        self.with_descendants(self.tops.iter().copied().chain(0..self.children.len()))
    }
}
