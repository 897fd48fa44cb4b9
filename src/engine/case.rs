//! The sessions of one data directory, and the other transcripts that must be heard before an agent is condemned.

use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use rustc_hash::FxHashSet;

use super::Options;
use super::reading::{Job, Reading, read_all};
use crate::config::Settings;
use crate::data::Snapshot;
use crate::discover::{self, Pairing};
use crate::finding::Edit;
use crate::input::Candidate;
use crate::outcome::Outcome;
use crate::roster::{Project, Session};
use crate::rules::{self, Raised};
use crate::transcript::{self, Format};

pub struct Case<'a> {
    pub settings: &'a Settings,
    sessions: Vec<Session>,
    /// Beside `sessions`: how to read each again, and when it last was.
    jobs: Vec<(Job, SystemTime)>,
    /// The project may have transcripts that have not been read.
    is_partial: bool,
    /// The transcripts that records name and that have been looked for.
    sought: FxHashSet<std::path::PathBuf>,
}

impl<'a> Case<'a> {
    pub fn new(
        readings: Vec<Reading>,
        is_partial: bool,
        settings: &'a Settings,
        options: Options<'_>,
        outcome: &mut Outcome,
    ) -> Self {
        let mut case = Self::empty(is_partial, settings);
        for Reading { job, session, started } in readings {
            if options.lists_files {
                let what =
                    session.as_ref().map_or("passed over: chat JSON with no dispatch or marker", |session| {
                        session.transcript.format.name()
                    });
                outcome
                    .files
                    .extend(job.family.files().map(|file| (file.source.path.clone(), what.to_owned())));
            }
            if let Some(session) = session {
                case.sessions.push(session);
                case.jobs.push((job, started));
            }
        }
        case
    }

    pub fn empty(is_partial: bool, settings: &'a Settings) -> Self {
        Self { settings, sessions: Vec::new(), jobs: Vec::new(), is_partial, sought: FxHashSet::default() }
    }

    /// Gives each session the time that stands in for its missing time stamps.
    pub fn date_sessions(&mut self) {
        let is_stamped = |session: &Session| {
            matches!(session.transcript.format, Format::Claude | Format::Codex)
                && session.transcript.last_word.is_some()
        };
        let undated = self.sessions.iter_mut().filter(|session| session.file_time.is_none());
        let (stamped, unstamped): (Vec<_>, Vec<_>) = undated.partition(|session| is_stamped(session));
        stamped.into_iter().for_each(|session| session.file_time = session.transcript.last_word);
        let times = discover::file_times(
            &unstamped.iter().map(|session| &*session.transcript.path).collect::<Vec<_>>(),
        );
        for (session, time) in unstamped.into_iter().zip(times) {
            session.file_time = time.or(Some(self.settings.clock.now));
        }
    }

    /// Reads again the sessions that have gone on since they were read.
    pub fn refresh(&mut self) {
        for (session, (job, read_at)) in self.sessions.iter_mut().zip(&mut self.jobs) {
            if !job.has_changed_since(*read_at) {
                continue;
            }
            *read_at = SystemTime::now();
            if let Some(newer) = job.session(self.settings) {
                *session = Session { is_selected: session.is_selected, ..newer };
            }
        }
        self.date_sessions();
    }

    pub fn judge<T>(
        &self,
        snapshot: Option<&Snapshot>,
        conclude: impl FnOnce(&Project<'_>, Vec<Raised>) -> T,
    ) -> T {
        let project = self.project(snapshot);
        conclude(&project, rules::check_all(&project))
    }

    pub fn project<'p>(&'p self, snapshot: Option<&'p Snapshot>) -> Project<'p> {
        Project::join(&self.sessions, snapshot, self.settings)
    }

    /// Other transcripts can only excuse an agent, so they are read only once one stands accused.
    pub fn judge_with<T>(
        &mut self,
        snapshot: &mut Snapshot,
        conclude: impl FnOnce(&Project<'_>, Vec<Raised>) -> T,
    ) -> T {
        date_state_files(snapshot);
        let may_hear_more = self.is_partial
            || snapshot.registry.records.iter().any(|record| record.transcript_path.is_some());
        {
            let project = self.project(Some(snapshot));
            let raised = rules::check_all(&project);
            if !may_hear_more || !raised.iter().any(threatens_an_agent) {
                return conclude(&project, raised);
            }
        }
        self.hear_named_transcripts(snapshot);
        self.hear_the_project(&snapshot.dir);
        self.judge(Some(snapshot), conclude)
    }

    pub fn hear_named_transcripts(&mut self, snapshot: &Snapshot) {
        let named = snapshot.registry.records.iter().filter_map(|record| record.transcript_path.as_ref());
        let mut named: Vec<_> = named.filter(|path| self.sought.insert((*path).clone())).collect();
        if !named.is_empty() {
            let read = self.files_read();
            named.retain(|path| !read.contains(path.as_path()) && path.is_file());
            self.hear(named.into_iter().flat_map(|path| discover::session_files(path)).collect());
        }
    }

    pub fn hear_the_project(&mut self, dir: &Path) {
        if std::mem::take(&mut self.is_partial) {
            self.hear(discover::project_transcripts(dir, self.settings));
        }
    }

    /// A staged file is not among them: its copy on disk may show more.
    fn files_read(&self) -> FxHashSet<Arc<Path>> {
        let files = self.jobs.iter().flat_map(|(job, _)| job.family.files());
        files.filter(|file| file.source.is_on_disk()).map(|file| file.source.path.clone()).collect()
    }

    fn hear(&mut self, mut candidates: Vec<Candidate>) {
        let (read, mut pairing, settings) = (self.files_read(), Pairing::new(self.settings), self.settings);
        candidates.retain(|candidate| !read.contains(&candidate.source.path));
        candidates.sort_by(|a, b| (&a.source.path, b.is_selected).cmp(&(&b.source.path, a.is_selected)));
        candidates.dedup_by(|again, kept| again.source.path == kept.source.path);
        let jobs: Vec<Job> = transcript::group(candidates)
            .families
            .into_iter()
            .map(|family| Job::new(family, &mut pairing))
            .collect();
        for Reading { job, session, started } in read_all(jobs, |job| job.read(settings)) {
            if let Some(session) = session {
                self.sessions.push(Session { is_selected: false, ..session });
                self.jobs.push((job, started));
            }
        }
        self.date_sessions();
    }
}

fn threatens_an_agent(raised: &Raised) -> bool {
    raised.finding.fix.iter().flat_map(|fix| &fix.edits).any(|edit| matches!(edit, Edit::Reclaim(_)))
}

/// A fresh clone must not make old state look new.
pub fn date_state_files(snapshot: &mut Snapshot) {
    let times =
        discover::file_times(&snapshot.state_files.iter().map(|file| &*file.path).collect::<Vec<_>>());
    for (file, time) in snapshot.state_files.iter_mut().zip(times) {
        file.time = time.map_or(file.time, |time| time.min(file.time));
    }
}
