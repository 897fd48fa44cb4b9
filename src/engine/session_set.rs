//! `SessionSet`: loads a data directory's sessions, and more of them before a fix removes an agent.

use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use rustc_hash::FxHashSet;

use super::load::{LoadedSession, SessionSource};
use super::options::Options;
use crate::base::parallel;
use crate::discover::{self, Pairing, group_files};
use crate::messages::{FileUse, SkipReason};
use crate::model::{Edit, Outcome, Settings, Worktree};
use crate::roster::{AgentId, Context, Session};
use crate::rules::{self, RuleFinding};
use crate::store::Snapshot;
use crate::transcript::{Candidate, dedup_candidates};

pub struct SessionSet<'a> {
    pub settings: &'a Settings,
    sessions: Vec<Session>,
    /// For each of `sessions`: how to read it again, and when it was last read.
    sources: Vec<(SessionSource, SystemTime)>,
    /// The project may have transcripts that have not been read.
    is_partial: bool,
    /// The hosts' own folders may be read, to see who is at work.
    pub may_read_history: bool,
    /// The transcripts that records name and that have been looked for.
    tried: FxHashSet<std::path::PathBuf>,
}

impl<'a> SessionSet<'a> {
    pub fn new(
        loaded: Vec<LoadedSession>,
        is_partial: bool,
        settings: &'a Settings,
        options: Options<'_>,
        outcome: &mut Outcome,
    ) -> Self {
        let mut set = Self::empty(is_partial, settings);
        for LoadedSession { source, session, started } in loaded {
            if options.lists_files {
                let skipped = FileUse::Skipped { reason: SkipReason::ChatWithoutMarkers };
                let what = session
                    .as_ref()
                    .map_or(skipped, |session| FileUse::Read { format: session.transcript.format });
                outcome
                    .files
                    .extend(source.group.candidates().map(|file| (file.source.path.clone(), what.clone())));
            }
            if let Some(session) = session {
                set.sessions.push(session);
                set.sources.push((source, started));
            }
        }
        set
    }

    pub fn empty(is_partial: bool, settings: &'a Settings) -> Self {
        Self {
            settings,
            sessions: Vec::new(),
            sources: Vec::new(),
            is_partial,
            may_read_history: false,
            tried: FxHashSet::default(),
        }
    }

    /// Gives each session the time that stands in for its missing time stamps.
    pub fn date_sessions(&mut self) {
        let is_stamped = |session: &Session| {
            session.transcript.has_reliable_times && session.transcript.last_timestamp.is_some()
        };
        let undated = self.sessions.iter_mut().filter(|session| session.file_time.is_none());
        let (stamped, unstamped): (Vec<_>, Vec<_>) = undated.partition(|session| is_stamped(session));
        stamped.into_iter().for_each(|session| session.file_time = session.transcript.last_timestamp);
        let times = discover::file_times(
            &unstamped.iter().map(|session| &*session.transcript.path).collect::<Vec<_>>(),
        );
        for (session, time) in unstamped.into_iter().zip(times) {
            session.file_time = time.or(Some(self.settings.clock.now));
        }
    }

    /// Reads again the sessions that have gone on since they were read.
    pub fn refresh(&mut self) {
        for (session, (source, read_at)) in self.sessions.iter_mut().zip(&mut self.sources) {
            if !source.has_changed_since(*read_at) {
                continue;
            }
            *read_at = SystemTime::now();
            if let Some(newer) = source.session(self.settings) {
                let (worktrees, orphans) =
                    (std::mem::take(&mut session.worktrees), std::mem::take(&mut session.orphans));
                let is_same = |(id, _): &(AgentId, Worktree)| {
                    newer.agents.get(*id).is_some_and(|agent| agent.id() == session.agents[*id].id())
                };
                let worktrees = worktrees.into_iter().filter(is_same).collect();
                *session = Session { is_selected: session.is_selected, worktrees, orphans, ..newer };
            }
        }
        self.date_sessions();
    }

    pub fn run_rules<T>(
        &self,
        snapshot: Option<&Snapshot>,
        conclude: impl FnOnce(&Context<'_>, Vec<RuleFinding>) -> T,
    ) -> T {
        let context = self.context(snapshot);
        conclude(&context, rules::check_all(&context))
    }

    pub fn context<'p>(&'p self, snapshot: Option<&'p Snapshot>) -> Context<'p> {
        Context::join(&self.sessions, snapshot, self.settings)
    }

    /// Other transcripts can only show activity, so they are loaded only if a fix would remove an agent.
    pub fn run_rules_loading_more<T>(
        &mut self,
        snapshot: &mut Snapshot,
        conclude: impl FnOnce(&Context<'_>, Vec<RuleFinding>) -> T,
    ) -> T {
        date_state_files(snapshot);
        let may_load_more = self.is_partial
            || self.may_read_history
            || snapshot.registry.records.iter().any(|record| record.transcript_path.is_some());
        {
            let context = self.context(Some(snapshot));
            let found = rules::check_all(&context);
            if !may_load_more || !found.iter().any(would_remove_agent) {
                return conclude(&context, found);
            }
        }
        self.load_named_transcripts(snapshot);
        self.load_project_transcripts(snapshot);
        self.run_rules(Some(snapshot), conclude)
    }

    pub fn load_named_transcripts(&mut self, snapshot: &Snapshot) {
        let named = snapshot.registry.records.iter().filter_map(|record| record.transcript_path.as_ref());
        let mut named: Vec<_> = named.filter(|path| self.tried.insert((*path).clone())).collect();
        if !named.is_empty() {
            let read = self.files_read();
            named.retain(|path| !read.contains(path.as_path()));
            self.load(named.into_iter().flat_map(|path| discover::session_files(path)).collect());
        }
    }

    pub fn load_project_transcripts(&mut self, snapshot: &Snapshot) {
        let (dir, records) = (&*snapshot.dir, &snapshot.registry.records);
        // The hooks' records name their transcripts, which spares a search for them.
        let has_unnamed = records.iter().any(|record| record.transcript_path.is_none())
            || snapshot.state_files.len() > records.len();
        if std::mem::take(&mut self.may_read_history) && (has_unnamed || discover::is_plugins_dir(dir)) {
            self.load(discover::sessions_within_ceiling(dir, self.settings));
        }
        if std::mem::take(&mut self.is_partial) {
            self.load(discover::project_transcripts(dir, self.settings));
        }
    }

    /// The files read from disk. A staged file does not count, because its copy on disk may show later activity.
    fn files_read(&self) -> FxHashSet<Arc<Path>> {
        let files = self.sources.iter().flat_map(|(source, _)| source.group.candidates());
        files.filter(|file| file.source.is_on_disk()).map(|file| file.source.path.clone()).collect()
    }

    fn load(&mut self, mut candidates: Vec<Candidate>) {
        let (read, mut pairing, settings) = (self.files_read(), Pairing::new(self.settings), self.settings);
        candidates.retain(|candidate| !read.contains(&candidate.source.path));
        dedup_candidates(&mut candidates);
        let sources: Vec<SessionSource> = group_files(candidates)
            .groups
            .into_iter()
            .map(|group| SessionSource::new(group, &mut pairing))
            .collect();
        for LoadedSession { source, session, started } in
            parallel::map(sources, 2, |source| source.read(settings))
        {
            if let Some(session) = session {
                self.sessions.push(Session { is_selected: false, ..session });
                self.sources.push((source, started));
            }
        }
        self.date_sessions();
    }
}

fn would_remove_agent(found: &RuleFinding) -> bool {
    found.finding.fix.iter().flat_map(|fix| &fix.edits).any(|edit| matches!(edit, Edit::Reclaim(_)))
}

/// Dates tracked state files by their last commit, so that a fresh clone does not make old state look new.
pub fn date_state_files(snapshot: &mut Snapshot) {
    let times =
        discover::file_times(&snapshot.state_files.iter().map(|file| &*file.path).collect::<Vec<_>>());
    for (file, time) in snapshot.state_files.iter_mut().zip(times) {
        file.time = time.map_or(file.time, |time| time.min(file.time));
    }
}
