//! What closes a report for people, so that silence is not mistaken for a pass.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::{Detail, Report, count_of, path_and_line};
use crate::finding::Severity;
use crate::outcome::{Note, Outcome};
use crate::paths;
use crate::words::{self, count, inert};

const NOTES_OF_A_KIND: usize = 3;
const FIXES_SHOWN: usize = 20;

/// What was fixed, the notes, and the verdict, as whole lines.
pub fn closing(report: &Report) -> String {
    if report.detail == Detail::Quiet {
        return String::new();
    }
    [fixes(report), remarks(report), verdict(report)].concat()
}

/// The part of `closing` that a format for machines has no place for.
pub fn asides(report: &Report) -> String {
    match report.detail {
        Detail::Quiet => String::new(),
        _ if report.outcome.is_empty() || (report.audit.is_some() && report.outcome.transcripts == 0) => {
            closing(report)
        }
        _ => remarks(report),
    }
}

pub(super) fn fixes(report: &Report) -> String {
    let (fixed, terminal) = (&report.outcome.fixed, report.terminal);
    let shown = if report.detail == Detail::Verbose { fixed.len() } else { FIXES_SHOWN };
    let mut text = String::new();
    for finding in fixed.iter().take(shown) {
        let done = finding.fix.as_ref().map_or(&finding.message, |fix| &fix.description);
        let (lead, place) = (terminal.good("fixed"), path_and_line(&finding.place));
        text += &format!("{lead} {} at {place}: {}\n", finding.rule.name(), inert(done));
    }
    if fixed.len() > shown {
        text += &format!("{} {} more, which --verbose lists\n", terminal.good("fixed"), fixed.len() - shown);
    }
    if fixed.is_empty() { text } else { text + "\n" }
}

/// The files of a verbose run, and the notes.
pub(super) fn remarks(report: &Report) -> String {
    let terminal = report.terminal;
    let file = |(path, fate): &(Arc<Path>, String)| {
        format!("{} {}: {}\n", terminal.dim("file:"), inert(&paths::show(path)), inert(fate))
    };
    let note = |text: String| terminal.paragraph(&terminal.accent("note: "), &text) + "\n";
    report.outcome.files.iter().map(file).chain(notes(report).into_iter().map(note)).collect()
}

/// Inert, and with many of one kind folded.
pub(super) fn notes(report: &Report) -> Vec<String> {
    let mut kinds: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    // Most sessions of a history dispatch nobody, and its totals count them.
    let is_routine =
        |note: &&Note| note.kind == "no-events" && report.audit.is_some() && report.detail != Detail::Verbose;
    for note in report.outcome.notes.iter().filter(|note| !is_routine(note)) {
        kinds.entry(note.kind).or_default().push(&note.text);
    }
    let mut lines = Vec::new();
    for texts in kinds.values() {
        if texts.len() > NOTES_OF_A_KIND && report.detail != Detail::Verbose {
            lines.push(format!(
                "{} (and {} more like it, which --verbose lists)",
                inert(texts[0]),
                texts.len() - 1
            ));
        } else {
            lines.extend(texts.iter().map(|text| inert(text).into_owned()));
        }
    }
    lines
}

pub(super) fn verdict(report: &Report) -> String {
    let outcome = report.outcome;
    let mut sentences = Vec::new();
    if !outcome.is_empty() {
        sentences.push(format!("{} in {}.", found(report), what_was_read(outcome)));
        sentences.extend(what_became_of_the_rest(report));
    } else if outcome.problems.is_empty() && outcome.is_staged {
        sentences
            .push("Nothing to check: no transcript is staged, and there is no data directory.".to_owned());
    } else if outcome.problems.is_empty() && report.audit.is_none() {
        sentences.push(nothing_to_check(outcome.passed_over));
    }
    if !outcome.problems.is_empty() {
        let problems = count(outcome.problems.len(), "problem");
        sentences
            .push(report.terminal.alarm(Severity::Error, format!("{problems} kept the run from finishing.")));
    }
    let search = report.audit.filter(|_| outcome.transcripts == 0).map(|audit| audit.none_found.clone());
    let result = (!sentences.is_empty()).then(|| report.terminal.paragraph("", &sentences.join(" ")));
    search.into_iter().chain(result).map(|lines| lines + "\n").collect()
}

fn found(report: &Report) -> String {
    let tally = [Severity::Error, Severity::Warning].into_iter().filter_map(|severity| {
        let number = count_of(severity, &report.outcome.findings);
        (number > 0).then(|| report.terminal.alarm(severity, count(number, super::level(severity))))
    });
    match (words::list(&tally.collect::<Vec<_>>()), report.outcome.fixed.is_empty()) {
        (tally, true) if tally.is_empty() => report.terminal.good("No findings"),
        (tally, false) if tally.is_empty() => report.terminal.good("No findings left"),
        (tally, true) => tally,
        (tally, false) => tally + " left",
    }
}

pub(super) fn what_was_read(outcome: &Outcome) -> String {
    format!("{} and {}", count(outcome.transcripts, "transcript"), count(outcome.data_dirs, "data directory"))
}

fn what_became_of_the_rest(report: &Report) -> impl Iterator<Item = String> {
    let outcome = report.outcome;
    let fixes = || outcome.findings.iter().filter_map(|finding| finding.fix.as_ref());
    let risky = fixes().filter(|fix| fix.risk.is_some()).count();
    let risky_words = match report.after_fixing {
        true => "held back as unsafe, which --unsafe-fixes applies",
        false => "can be fixed only with --fix --unsafe-fixes",
    };
    [
        (outcome.fixed.len(), "fixed"),
        (fixes().count() - risky, "can be fixed with --fix"),
        (risky, risky_words),
        (outcome.settled, "settled in the log"),
        (outcome.baselined, "in the baseline"),
    ]
    .into_iter()
    .filter(|(number, _)| *number > 0)
    .map(|(number, words)| format!("{number} {words}."))
}

fn nothing_to_check(passed_over: usize) -> String {
    let passed = match passed_over {
        0 => String::new(),
        _ => format!(" Passed over {}, which --verbose lists.", count(passed_over, "text file")),
    };
    format!(
        "Nothing to check: found no transcript and no data directory.{passed} Name a transcript, or add some with \
         --include 'notes/*.md'. For your Claude Code and Codex sessions, run `teardown audit`."
    )
}
