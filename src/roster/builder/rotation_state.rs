//! What the replay remembers of the leads and their teams.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::Site;
use crate::roster::agent::AgentId;

#[derive(Debug, Default)]
pub struct Rotations {
    /// By outgoing P9: its latest rotation, while it has dispatched nobody since.
    pub open: FxHashMap<AgentId, usize>,
    /// Not torn down, and not yet counted in any rotation's team.
    pub uncounted: BTreeSet<AgentId>,
    /// By outgoing P9: its rotations that no cascade has followed.
    pub uncascaded: FxHashMap<AgentId, Vec<usize>>,
    /// The P9s that assignment lines have named, or that have spoken of a team.
    pub named_leads: FxHashSet<String>,
    /// Those of them that a P10's line put in charge.
    pub appointed: FxHashSet<String>,
    /// The names of those that were rotated out.
    pub gone: FxHashSet<String>,
    /// The latest change of lead said that there is no team, and nobody has been dispatched since.
    pub is_teamless: bool,
    /// Some line, before a rotation or after it, says that a team was only planned or has gone.
    pub has_no_team: bool,
    /// The agents of which a line says that they were never started.
    pub unstarted: FxHashSet<AgentId>,
    /// The latest agents that were spoken of and are not known otherwise.
    pub mentioned: VecDeque<Mentioned>,
    pub last_command: Option<(String, Option<String>)>,
}

#[derive(Debug)]
pub struct Mentioned {
    pub name: String,
    /// The P9 that it was named with, normalised.
    pub lead: Option<String>,
    /// It was named with another P9 too, so it is not known whose it is.
    pub is_shared: bool,
    pub site: Arc<Site>,
}

impl Rotations {
    pub fn note_dispatch_by(&mut self, agent: AgentId) {
        self.open.remove(&agent);
        self.is_teamless = false;
    }
}
