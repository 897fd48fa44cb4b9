//! One run: groups the files, reads each group, and checks each data directory with its sessions.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::collect::collect_findings;
use super::commit_gate::is_ignored_at_commit;
use super::fixing;
use super::leftovers::Leftovers;
use super::load::{LoadedSession, SessionSource};
use super::options::{Fixing, Options};
use super::session_set::SessionSet;
use crate::base::{parallel, paths};
use crate::discover::{self, FileGroup, Inventory, Pairing, group_files};
use crate::input::Overlay;
use crate::messages::{FileUse, Note, SkipReason};
use crate::model::{Outcome, Settings};
use crate::roster::Context;
use crate::rules::RuleFinding;
use crate::store::{LogSpan, Parts, Snapshot};

pub fn run(inventory: Inventory, settings: &Settings, options: Options<'_>) -> Outcome {
    let Inventory {
        candidates,
        data_dirs,
        overlay,
        skipped,
        problems,
        is_partial,
        is_staged,
        paired_with,
        sessions_since_commit,
        ..
    } = inventory;
    let grouping = group_files(candidates);
    let mut outcome = Outcome { skipped: skipped.len(), problems, is_staged, ..Outcome::default() };
    outcome.problems.extend(grouping.problems);
    let binary = grouping.skipped.iter().filter(|(_, reason)| matches!(reason, SkipReason::Binary));
    outcome.notes.extend(binary.map(|(path, _)| Note::Binary { path: path.into() }));
    if options.lists_files {
        let unlooked = skipped.into_iter().map(|path| (path, SkipReason::NotNamedAsTranscript));
        outcome.files.extend(
            unlooked.chain(grouping.skipped).map(|(path, why)| (path, FileUse::Skipped { reason: why })),
        );
    }

    let mut projects: BTreeMap<Arc<Path>, Vec<SessionSource>> =
        data_dirs.into_iter().map(|dir| (dir, Vec::new())).collect();
    let (total, mut unpaired) = (grouping.groups.len(), Vec::new());
    for (dir, source) in pair(grouping.groups, settings) {
        dir.or_else(|| paired_with.clone())
            .map_or(&mut unpaired, |dir| projects.entry(dir).or_default())
            .push(source);
    }

    // What is staged is judged by itself, whatever else lies on the machine.
    let leftovers = (!is_staged).then(|| Leftovers::new(paths::working_dir(), options.is_audit, settings));
    let run = Runner {
        leftovers,
        sessions_since_commit,
        settings,
        options,
        overlay: &overlay,
        is_partial,
        total,
        done: AtomicUsize::new(0),
    };
    outcome.absorb(gather(unpaired, |source| run.alone(source)));
    outcome.absorb(gather(projects.into_iter().collect(), |(dir, sources)| run.with_data_dir(&dir, sources)));
    run.leftovers.into_iter().for_each(|leftovers| leftovers.finish(&mut outcome, options.fixing));
    outcome.sorted()
}

/// Pairs each group with its data directory. Each new folder costs a few system calls, so many are done in parallel.
fn pair(groups: Vec<FileGroup>, settings: &Settings) -> Vec<(Option<Arc<Path>>, SessionSource)> {
    const BATCH: usize = 64;
    let pair = |pairing: &mut Pairing, group: FileGroup| {
        (pairing.data_dir_of(group.root()), SessionSource::new(group, pairing))
    };
    if groups.len() <= BATCH {
        let mut pairing = Pairing::new(settings);
        return groups.into_iter().map(|group| pair(&mut pairing, group)).collect();
    }
    groups.into_par_iter().with_min_len(BATCH).map_init(|| Pairing::new(settings), pair).collect()
}

fn gather<T: Send>(items: Vec<T>, work: impl Fn(T) -> Outcome + Sync + Send) -> Outcome {
    let mut all = Outcome::default();
    parallel::map(items, 2, work).into_iter().for_each(|outcome| all.absorb(outcome));
    all
}

struct Runner<'a> {
    sessions_since_commit: FxHashSet<Arc<Path>>,
    leftovers: Option<Leftovers<'a>>,
    settings: &'a Settings,
    options: Options<'a>,
    overlay: &'a Overlay,
    is_partial: bool,
    total: usize,
    done: AtomicUsize,
}

impl Runner<'_> {
    fn read(&self, source: SessionSource) -> LoadedSession {
        let mut loaded = source.read(self.settings);
        if let Some((leftovers, session)) = self.leftovers.as_ref().zip(loaded.session.as_mut()) {
            leftovers.add_to(session);
        }
        if let Some(progress) = self.options.progress {
            progress(self.done.fetch_add(1, Relaxed) + 1, self.total);
        }
        loaded
    }

    fn collect(&self, outcome: &mut Outcome, context: &Context<'_>, mut found: Vec<RuleFinding>) {
        found.retain(|found| {
            !(self.sessions_since_commit.contains(&found.finding.location.path)
                && is_ignored_at_commit(context, found))
        });
        collect_findings(outcome, context, found, self.options);
    }

    /// A session with no data directory is checked and dropped at once, which keeps memory low.
    fn alone(&self, source: SessionSource) -> Outcome {
        let mut outcome = Outcome::default();
        let set = SessionSet::new(vec![self.read(source)], false, self.settings, self.options, &mut outcome);
        set.run_rules(None, |context, found| self.collect(&mut outcome, context, found));
        outcome
    }

    fn with_data_dir(&self, dir: &Arc<Path>, sources: Vec<SessionSource>) -> Outcome {
        let loaded = parallel::map(sources, 2, |source| self.read(source));
        let mut outcome = Outcome { data_dirs: 1, ..Outcome::default() };
        let mut set = SessionSet::new(loaded, self.is_partial, self.settings, self.options, &mut outcome);
        set.may_read_history = true;
        set.date_sessions();
        let load = || {
            Snapshot::load(dir, self.overlay, self.settings, Parts { log: LogSpan::Whole, other_jsonl: true })
        };
        let mut snapshot = load();
        if let Fixing::Apply { unsafe_too } = self.options.fixing
            && set.run_rules_loading_more(&mut snapshot, |context, found| {
                !fixing::chosen(context, &found, unsafe_too).is_empty()
            })
        {
            drop(snapshot);
            fixing::apply(&mut set, dir, unsafe_too, &mut outcome);
            snapshot = load();
        }
        set.run_rules_loading_more(&mut snapshot, |context, found| {
            if let Fixing::Diff { unsafe_too } = self.options.fixing {
                outcome.diff = fixing::diff(context, &found, unsafe_too);
            }
            self.collect(&mut outcome, context, found);
        });
        outcome.problems.append(&mut snapshot.problems);
        let refusal = snapshot.state_files.first().and_then(|_| discover::git_refusal(dir));
        outcome.notes.extend(refusal.map(|cause| Note::GitRefused { path: dir.into(), cause: cause.into() }));
        if self.options.lists_files {
            outcome.files.push((dir.clone(), FileUse::DataDirectory));
        }
        outcome
    }
}
