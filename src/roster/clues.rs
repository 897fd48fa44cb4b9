//! What the transcript shows that an agent may have left behind.

use std::sync::Arc;

use crate::model::Site;

#[derive(Debug, Default)]
pub struct Clues {
    /// The first request that it shut down since its latest work.
    pub shutdown_asked: Option<Arc<Site>>,
    pub deletion_refused: Option<Arc<Site>>,
    pub has_lost_process: bool,
    /// The last that its parent heard, if that was that it completed, with the start of its report.
    pub told_complete: Option<(Arc<Site>, String)>,
    /// The background commands that it started.
    pub shells: Vec<Shell>,
}

#[derive(Debug)]
pub struct Shell {
    pub site: Arc<Site>,
    pub id: String,
    pub command: String,
}
