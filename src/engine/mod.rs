//! A run's three phases: group files into families, fold each into a roster, then join and judge.

mod case;
mod fixing;
mod harvest;
mod live;
mod notes;
mod reading;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

pub use live::{Standing, judge_session, read_session, reapable, standing};

use crate::config::Settings;
use crate::data::{Parts, Snapshot};
use crate::discover::{Inventory, Pairing};
use crate::input::View;
use crate::outcome::Outcome;
use crate::transcript::{self, Family};
use case::Case;
use reading::{Job, Reading, read_all};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Fixing {
    #[default]
    No,
    Diff {
        unsafe_too: bool,
    },
    Apply {
        unsafe_too: bool,
    },
}

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    pub fixing: Fixing,
    pub draws_sessions: bool,
    pub lists_files: bool,
    /// Told how many families are read, and of how many.
    pub progress: Option<&'a (dyn Fn(usize, usize) + Sync)>,
}

pub fn run(inventory: Inventory, settings: &Settings, options: Options<'_>) -> Outcome {
    let Inventory { candidates, data_dirs, view, passed_over, problems, is_partial, is_staged, paired_with } =
        inventory;
    let grouping = transcript::group(candidates);
    let mut outcome = Outcome { passed_over: passed_over.len(), problems, is_staged, ..Outcome::default() };
    outcome.problems.extend(grouping.problems);
    if options.lists_files {
        let unlooked = passed_over.into_iter().map(|path| (path, "it has no transcript's folder or name"));
        outcome.files.extend(
            unlooked.chain(grouping.passed_over).map(|(path, why)| (path, format!("passed over: {why}"))),
        );
    }

    let mut projects: BTreeMap<Arc<Path>, Vec<Job>> =
        data_dirs.into_iter().map(|dir| (dir, Vec::new())).collect();
    let (total, mut unpaired) = (grouping.families.len(), Vec::new());
    for (dir, job) in pair(grouping.families, settings) {
        dir.or_else(|| paired_with.clone())
            .map_or(&mut unpaired, |dir| projects.entry(dir).or_default())
            .push(job);
    }

    let run = Run { settings, options, view: &view, is_partial, total, done: AtomicUsize::new(0) };
    outcome.absorb(gather(unpaired, |job| run.alone(job)));
    outcome.absorb(gather(projects.into_iter().collect(), |(dir, jobs)| run.project(&dir, jobs)));
    outcome.sorted()
}

/// Each family with its data directory. Every new folder costs a few calls to the system, so many are shared out.
fn pair(families: Vec<Family>, settings: &Settings) -> Vec<(Option<Arc<Path>>, Job)> {
    const BATCH: usize = 64;
    let pair = |pairing: &mut Pairing, family: Family| {
        (pairing.data_dir_of(family.root()), Job::new(family, pairing))
    };
    if families.len() <= BATCH {
        let mut pairing = Pairing::new(settings);
        return families.into_iter().map(|family| pair(&mut pairing, family)).collect();
    }
    families.into_par_iter().with_min_len(BATCH).map_init(|| Pairing::new(settings), pair).collect()
}

/// In parallel, unless there is too little to be worth starting threads.
fn gather<T: Send>(items: Vec<T>, work: impl Fn(T) -> Outcome + Sync + Send) -> Outcome {
    let merge = |mut all: Outcome, more: Outcome| {
        all.absorb(more);
        all
    };
    match items.len() {
        0 | 1 => items.into_iter().map(work).fold(Outcome::default(), merge),
        // Sessions differ in size a thousandfold, so they are shared out a few at a time.
        length => {
            items.into_par_iter().with_max_len(length.div_ceil(512)).map(work).reduce(Outcome::default, merge)
        }
    }
}

struct Run<'a> {
    settings: &'a Settings,
    options: Options<'a>,
    view: &'a View,
    is_partial: bool,
    total: usize,
    done: AtomicUsize,
}

impl Run<'_> {
    fn read(&self, job: Job) -> Reading {
        let reading = job.read(self.settings);
        if let Some(progress) = self.options.progress {
            progress(self.done.fetch_add(1, Relaxed) + 1, self.total);
        }
        reading
    }

    /// With no data directory to wait for, a roster is judged and dropped at once.
    fn alone(&self, job: Job) -> Outcome {
        let mut outcome = Outcome::default();
        let case = Case::new(vec![self.read(job)], false, self.settings, self.options, &mut outcome);
        case.judge(None, |project, raised| harvest::into(&mut outcome, project, raised, self.options));
        outcome
    }

    fn project(&self, dir: &Arc<Path>, jobs: Vec<Job>) -> Outcome {
        let readings = read_all(jobs, |job| self.read(job));
        let mut outcome = Outcome { data_dirs: 1, ..Outcome::default() };
        let mut case = Case::new(readings, self.is_partial, self.settings, self.options, &mut outcome);
        case.date_sessions();
        let load = || Snapshot::load(dir, self.view, self.settings, Parts { log: true, other_jsonl: true });
        let mut snapshot = load();
        if let Fixing::Apply { unsafe_too } = self.options.fixing
            && case.judge_with(&mut snapshot, |project, raised| {
                !fixing::chosen(project, &raised, unsafe_too).is_empty()
            })
        {
            drop(snapshot);
            fixing::apply(&mut case, dir, unsafe_too, &mut outcome);
            snapshot = load();
        }
        case.judge_with(&mut snapshot, |project, raised| {
            if let Fixing::Diff { unsafe_too } = self.options.fixing {
                outcome.diff = fixing::diff(project, &raised, unsafe_too);
            }
            harvest::into(&mut outcome, project, raised, self.options);
        });
        outcome.problems.append(&mut snapshot.problems);
        if self.options.lists_files {
            outcome.files.push((dir.clone(), "data directory".to_owned()));
        }
        outcome
    }
}
