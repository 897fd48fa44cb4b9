//! From what the rules raised to what is reported.

use super::{Options, notes};
use crate::finding::Finding;
use crate::fix;
use crate::outcome::Outcome;
use crate::roster::Project;
use crate::rules::Raised;

/// It is not in a transcript that was read only to see who is at work.
fn is_wanted(project: &Project<'_>, raised: &Raised) -> bool {
    let session =
        raised.member.and_then(|member| project.members[member].agent).filter(|_| raised.is_history);
    session.is_none_or(|(session, _)| {
        session.is_selected && !session.unselected_forks.contains(&raised.finding.place.path)
    })
}

fn is_settled(project: &Project<'_>, raised: &Raised) -> bool {
    raised.is_history
        && project.data.is_some_and(|data| data.log.settled.contains(&raised.finding.fingerprint))
}

pub fn is_open(project: &Project<'_>, raised: &Raised) -> bool {
    is_wanted(project, raised) && !is_settled(project, raised)
}

pub fn into(outcome: &mut Outcome, project: &Project<'_>, mut raised: Vec<Raised>, options: Options<'_>) {
    raised.retain(|raised| is_wanted(project, raised));
    if options.draws_sessions {
        draw(outcome, project, &raised);
    }
    for session in project.sessions.iter().filter(|session| session.is_selected) {
        outcome.transcripts += 1 + session.transcript.forks.len() - session.unselected_forks.len();
        outcome.agents += session.known_agents().count();
        outcome.problems.extend(session.transcript.problems.iter().cloned());
    }
    outcome.agents += project
        .members
        .iter()
        .filter(|member| member.has_remains() && member.agent.is_none_or(|(session, _)| !session.is_selected))
        .count();
    outcome.notes.extend(notes::of(project));
    for raised in raised {
        if is_settled(project, &raised) {
            outcome.settled += 1;
        } else {
            outcome.findings.push(with_possible_fix(project, raised.finding));
        }
    }
}

/// A fix that cannot be carried out is not offered.
fn with_possible_fix(project: &Project<'_>, mut finding: Finding) -> Finding {
    let is_impossible =
        finding.fix.take_if(|fix| project.data.is_none_or(|data| !fix::is_possible(data, fix))).is_some();
    if is_impossible && project.data.is_none() {
        finding
            .help
            .push_str("\nor, if the session is over, make a `data/` folder or give --data-dir, and --fix will settle this");
    }
    finding
}

fn draw(outcome: &mut Outcome, project: &Project<'_>, raised: &[Raised]) {
    let mut views: Vec<_> =
        project.sessions.iter().map(|session| session.is_selected.then(|| session.view())).collect();
    for raised in raised {
        let fingerprint = raised.finding.fingerprint;
        for (session, agent) in
            raised.member.iter().chain(&raised.survivors).filter_map(|member| project.locate(*member))
        {
            let Some((view, positions)) = &mut views[session] else { continue };
            if view.findings.last() != Some(&fingerprint) {
                view.findings.push(fingerprint);
            }
            if let Some(position) = positions[agent] {
                view.agents[position].findings.push(fingerprint);
            }
        }
    }
    outcome.sessions.extend(views.into_iter().flatten().map(|(view, _)| view));
}

impl Outcome {
    pub(super) fn absorb(&mut self, mut other: Self) {
        self.findings.append(&mut other.findings);
        self.fixed.append(&mut other.fixed);
        self.diff.push_str(&other.diff);
        self.transcripts += other.transcripts;
        self.data_dirs += other.data_dirs;
        self.agents += other.agents;
        self.settled += other.settled;
        self.notes.append(&mut other.notes);
        self.problems.append(&mut other.problems);
        self.files.append(&mut other.files);
        self.sessions.append(&mut other.sessions);
    }

    /// The same order on every run, however the work was shared out.
    pub(super) fn sorted(mut self) -> Self {
        for findings in [&mut self.findings, &mut self.fixed] {
            findings.sort_by_cached_key(|finding| {
                (
                    crate::paths::show(&finding.place.path),
                    finding.place.line,
                    finding.place.column,
                    finding.rule,
                )
            });
        }
        self.notes.sort();
        self.problems.sort();
        self.problems.dedup();
        self.files.sort();
        self.sessions.sort_by(|a, b| a.path.cmp(&b.path));
        self
    }
}
