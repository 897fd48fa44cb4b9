//! Lines that show a lead's team, without saying who dispatched it. All text here is in lower case.

use rustc_hash::FxHashSet;

use super::assignment::{Assignment, AssignmentForm, has_not_started, under_tag};
use super::line::ascii_forms;
use super::mention::mentions;
use super::sentence::{is_denied, is_example};
use super::verdict::clauses;
use super::vocabulary::Vocabulary;
use super::words::Protocol;
use super::{dispatch, name};

impl Protocol {
    pub fn tells_of_team_at_work(&self, report: &str) -> bool {
        report.lines().any(|line| !at_work(&ascii_forms(line).to_ascii_lowercase(), self.words()).is_empty())
    }
}

/// `P8-api、P8-web 都还在跑`.
pub fn at_work(text: &str, words: &Vocabulary) -> Vec<Assignment> {
    let working = &words.assignment.working;
    if !working.occurs_in(text) {
        return Vec::new();
    }
    by_lead(text, words, |clause| {
        working.find_all(clause).next().is_some_and(|word| !is_denied(&clause[..word.start], words))
    })
}

/// What a line shows of a team, whatever else it says.
#[derive(Debug)]
pub enum Presence {
    /// It speaks of these agents as being there.
    Present(Vec<Assignment>),
    /// There is no team, or these agents are only planned or have gone.
    Absent(Vec<String>),
    /// These were never started, whatever an earlier line made of them.
    Unstarted(Vec<String>),
}

pub fn presence(text: &str, words: &Vocabulary) -> Presence {
    let Vocabulary { assignment, rotation, tags, .. } = words;
    let is_absent =
        || [&assignment.plans, &assignment.departures, &tags.teardown].iter().any(|it| it.occurs_in(text));
    let is_unstarted = || {
        assignment.drafts.occurs_in(text)
            || dispatch::has_failed(text, words)
            || clauses(text).any(|clause| has_not_started(&text[clause], words))
    };
    let named = mentions(text, words, &|_| false).into_iter().map(|word| text[word].to_owned());
    let owners: Vec<_> = named.filter(|written| name::declared_level(written) == Some(8)).collect();
    let is_real =
        |clause: &str| assignment.hedges.find_all(clause).all(|it| assignment.passives.has(&clause[it]));
    match owners.is_empty() {
        true if rotation.teamless.occurs_in(text) => Presence::Absent(owners),
        false if is_unstarted() => {
            let working: FxHashSet<_> =
                at_work(text, words).into_iter().flat_map(|team| team.children).collect();
            Presence::Unstarted(owners.into_iter().filter(|owner| !working.contains(owner)).collect())
        }
        false if is_absent() => Presence::Absent(owners),
        _ => Presence::Present(by_lead(text, words, is_real)),
    }
}

/// The agents of the clauses that pass a test, each under the P9 that was named last.
fn by_lead(text: &str, words: &Vocabulary, test: impl Fn(&str) -> bool) -> Vec<Assignment> {
    if words.verdicts.conditions.occurs_in(text) || is_example(text, words) {
        return Vec::new();
    }
    let is_stated = |clause: &&str| test(clause) && !clause.ends_with('?');
    // In `p8-a 在调参数, p8-b 在改缓存, 都还在跑` the last clause speaks of the whole sentence.
    let is_of_all = |clause: &str| {
        words.verdicts.everyone.occurs_in(clause) && mentions(clause, words, &|_| false).is_empty()
    };
    let (mut teams, mut lead) = (Vec::<Assignment>::new(), under_tag(text, 9, words).lead);
    for sentence in text.split_inclusive([';', '.', '!', '?']) {
        let is_whole = sentence.split_inclusive(',').filter(is_stated).any(is_of_all);
        for clause in sentence.split_inclusive(',') {
            let mut named = under_tag(clause, 9, words);
            lead = named.lead.or(lead);
            named.children.retain(|child| name::is_labelled(child) && (is_whole || is_stated(&clause)));
            match teams.last_mut().filter(|team| team.lead == lead) {
                Some(team) => team.children.extend(named.children),
                None => teams.push(Assignment { lead: lead.clone(), form: AssignmentForm::Status, ..named }),
            }
        }
    }
    teams.retain(|team| !team.children.is_empty());
    teams
}
