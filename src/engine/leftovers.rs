//! Looks on the machine for what agents left behind, and removes worktrees.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::PoisonError;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashSet;

use super::options::Fixing;
use crate::base::{paths, shell};
use crate::discover::{self, Repository};
use crate::fix::ChangeBuilder;
use crate::hosts::HOSTS;
use crate::input::Overlay;
use crate::messages::{Error, Result, StoreFault};
use crate::model::{Finding, Fix, Outcome, Rule, Settings, Worktree};
use crate::roster::{AgentId, Session};
use crate::rules;
use crate::store::{self, LOG, Parts, Snapshot};

pub struct Leftovers<'a> {
    settings: &'a Settings,
    repository: Repository,
    /// Whether to look beyond the project: at the hosts' own folders, and at worktrees that no transcript names.
    is_audit: bool,
    claimed: Mutex<FxHashSet<PathBuf>>,
}

impl<'a> Leftovers<'a> {
    pub fn new(project: &Path, is_audit: bool, settings: &'a Settings) -> Self {
        Self { settings, repository: Repository::around(project), is_audit, claimed: Mutex::default() }
    }

    pub fn add_to(&self, session: &mut Session) {
        if self.settings.severity(Rule::LeftoverWorktree).is_some() {
            // An agent that is given a worktree again takes it over.
            let given = session
                .known_agents()
                .filter_map(|(id, agent)| Some((paths::resolve(agent.dispatch.worktree.as_ref()?), id)));
            let given: BTreeMap<PathBuf, AgentId> = given.collect();
            session.worktrees =
                given.iter().filter_map(|(path, id)| Some((*id, self.repository.inspect(path)?))).collect();
            self.claimed.lock().unwrap_or_else(PoisonError::into_inner).extend(given.into_keys());
        }
        if self.is_audit && session.agents.iter().any(|agent| agent.dispatch.is_teammate && !agent.is_closed)
        {
            session.orphans =
                HOSTS.iter().flat_map(|host| host.orphans(&session.transcript.session_ids)).collect();
        }
    }

    /// Adds the worktrees that only their lock tells of, and carries out the fixes of all.
    pub fn finish(self, outcome: &mut Outcome, fixing: Fixing) {
        if let Some(severity) = self.settings.severity(Rule::LeftoverWorktree).filter(|_| self.is_audit) {
            let claimed = self.claimed.lock().unwrap_or_else(PoisonError::into_inner);
            let unclaimed =
                self.repository.with_dead_locks().into_iter().filter(|path| !claimed.contains(*path));
            let worktrees = unclaimed.filter_map(|path| self.repository.inspect(path));
            outcome.findings.extend(
                worktrees.map(|worktree| Finding {
                    severity,
                    ..rules::unclaimed_worktree(&worktree, self.settings)
                }),
            );
        }
        if let Fixing::Diff { unsafe_too } = fixing {
            let fixes = outcome.findings.iter().filter_map(|finding| finding.fix.as_ref());
            for worktree in fixes.filter(|fix| unsafe_too || fix.risk.is_none()).filter_map(Fix::worktree) {
                outcome.diff +=
                    &format!("git worktree remove {}\n", shell::word(&paths::show(&worktree.path)));
            }
        }
        let Fixing::Apply { unsafe_too } = fixing else { return };
        for finding in std::mem::take(&mut outcome.findings) {
            let fix = finding.fix.as_ref().filter(|fix| unsafe_too || fix.risk.is_none());
            let removed = fix.and_then(Fix::worktree).map_or(Ok(false), |worktree| self.remove(worktree));
            let is_fixed = removed.map_err(|error| outcome.problems.push(error)) == Ok(true);
            (if is_fixed { &mut outcome.fixed } else { &mut outcome.findings }).push(finding);
        }
    }

    /// Returns false for a worktree that has changed since it was judged.
    fn remove(&self, worktree: &Worktree) -> Result<bool> {
        let dir: Arc<Path> = discover::registry_dir(self.settings, paths::working_dir(), true).into();
        if let Some(cause) =
            Snapshot::load(&dir, &Overlay::default(), self.settings, Parts::REGISTRY).log.unwritable
        {
            return Err(Error::at(&dir.join(LOG), StoreFault::LogUnwritable { cause }));
        }
        let repository = Repository::around(paths::working_dir());
        if repository.inspect(&worktree.path).as_ref() != Some(worktree) {
            return Ok(false);
        }
        repository.remove(worktree)?;
        store::update(&dir, self.settings, Parts::REGISTRY, |snapshot, clock| {
            let mut builder = ChangeBuilder::new(snapshot, clock);
            builder.log_removal(worktree);
            Ok((builder.finish(), true))
        })
    }
}
