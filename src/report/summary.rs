//! What closes a report for people, so that silence is not mistaken for a pass.

use std::path::Path;
use std::sync::Arc;

use super::finding_text::{count_of, path_and_line};
use super::options::{Detail, Report};
use crate::base::paths;
use crate::base::text::{escape_controls, printable};
use crate::hosts;
use crate::messages::{ClosingText, Count, FileUse, Joint, List, Note, Noun, Optional, Prefix, ReportText};
use crate::model::{Finding, Outcome, Severity};

const NOTES_OF_A_KIND: usize = 3;
const FIXES_SHOWN: usize = 20;

/// What was fixed, the notes, and the verdict, as whole lines.
pub fn closing(report: &Report) -> String {
    if report.detail == Detail::Quiet {
        return String::new();
    }
    [fixes(report), remarks(report), conclusion(report)].concat()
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

pub fn fixes(report: &Report) -> String {
    let (fixed, terminal) = (&report.outcome.fixed, report.terminal);
    let shown = if report.detail == Detail::Verbose { fixed.len() } else { FIXES_SHOWN };
    let mut text = String::new();
    for finding in fixed.iter().take(shown) {
        let summary =
            finding.fix.as_ref().map_or_else(|| printable(&finding.message), |fix| printable(&fix.summary));
        let (rule, location) = (finding.rule.name(), path_and_line(&finding.location));
        let summary = if is_only_settled(finding) { printable(&finding.message) } else { summary };
        let line = ReportText::FixedAt { rule, location, summary };
        text += &format!(
            "{} {line}\n",
            terminal.good(if is_only_settled(finding) { Prefix::Settled } else { Prefix::Fixed })
        );
    }
    if fixed.len() > shown {
        text += &format!(
            "{} {}\n",
            terminal.good(Prefix::Fixed),
            ReportText::MoreFixed { number: fixed.len() - shown }
        );
    }
    if fixed.is_empty() { text } else { text + "\n" }
}

fn is_only_settled(finding: &Finding) -> bool {
    finding.fix.as_ref().is_some_and(|fix| fix.edits.is_empty())
}

/// The files of a verbose run, and the notes.
pub fn remarks(report: &Report) -> String {
    let terminal = report.terminal;
    let file = |(path, used): &(Arc<Path>, FileUse)| {
        format!(
            "{} {}: {}\n",
            terminal.dim(format!("{}:", Prefix::File)),
            escape_controls(&paths::show(path)),
            printable(used)
        )
    };
    let note =
        |text: String| terminal.paragraph(&terminal.accent(format!("{}: ", Prefix::Note)), &text) + "\n";
    report.outcome.files.iter().map(file).chain(notes(report).into_iter().map(note)).collect()
}

/// The notes, safe to print. Many of one kind are collapsed into one.
pub fn notes(report: &Report) -> Vec<String> {
    let is_verbose = report.detail == Detail::Verbose;
    let mut shown: Vec<&Note> = report.outcome.notes.iter().collect();
    shown.sort_by_key(|note| note.kind());
    let lines = |same: &[&Note]| match same {
        [first, rest @ ..] if same.len() > NOTES_OF_A_KIND && !is_verbose => {
            vec![ReportText::SimilarNotes { first: printable(first), number: rest.len() }.to_string()]
        }
        _ => same.iter().map(printable).collect(),
    };
    shown.chunk_by(|a, b| a.kind() == b.kind()).flat_map(lines).collect()
}

pub fn conclusion(report: &Report) -> String {
    let outcome = report.outcome;
    let mut sentences = Vec::new();
    if !outcome.is_empty() {
        sentences.push(
            ClosingText::Result { found: found(report), read: what_was_read(outcome).into() }.to_string(),
        );
        sentences.extend(what_became_of_the_rest(report));
    } else if outcome.problems.is_empty() && outcome.is_staged {
        sentences.push(ClosingText::NothingStaged.to_string());
    } else if outcome.problems.is_empty() && report.audit.is_none() {
        let files = Count(outcome.skipped, Noun::TextFile);
        let skipped = Optional((outcome.skipped > 0).then(|| ClosingText::Skipped { files }.into()));
        sentences.push(ClosingText::NothingToCheck { skipped, hosts: List(hosts::titles()) }.to_string());
    }
    if !outcome.problems.is_empty() {
        let problems = Count(outcome.problems.len(), Noun::Problem);
        sentences.push(report.terminal.alarm(Severity::Error, ClosingText::Problems { problems }));
    }
    let search = report.audit.filter(|_| outcome.transcripts == 0).map(|audit| audit.none_found.clone());
    let result = (!sentences.is_empty())
        .then(|| report.terminal.paragraph("", sentences.join(&Joint::Sentences.to_string())));
    search.into_iter().chain(result).map(|lines| lines + "\n").collect()
}

fn found(report: &Report) -> String {
    let tally = [(Severity::Error, Noun::Error), (Severity::Warning, Noun::Warning)].into_iter().filter_map(
        |(severity, noun)| {
            let number = count_of(severity, &report.outcome.findings);
            (number > 0).then(|| report.terminal.alarm(severity, Count(number, noun)))
        },
    );
    let found: List<String> = tally.collect();
    match (found.0.is_empty(), report.outcome.fixed.is_empty()) {
        (true, true) => report.terminal.good(ClosingText::NoFindings),
        (true, false) => report.terminal.good(ClosingText::NoFindingsLeft),
        (false, true) => found.to_string(),
        (false, false) => ClosingText::Left { found }.to_string(),
    }
}

pub fn what_was_read(outcome: &Outcome) -> ClosingText {
    if outcome.data_dirs == 0 {
        return ClosingText::OnlyTranscripts { transcripts: Count(outcome.transcripts, Noun::Transcript) };
    }
    ClosingText::WhatWasRead {
        transcripts: Count(outcome.transcripts, Noun::Transcript),
        data_dirs: Count(outcome.data_dirs, Noun::DataDirectory),
    }
}

fn what_became_of_the_rest(report: &Report) -> impl Iterator<Item = String> {
    let outcome = report.outcome;
    let fixes = || outcome.findings.iter().filter_map(|finding| finding.fix.as_ref());
    let risky = fixes().filter(|fix| fix.risk.is_some()).count();
    let sentence =
        |number: usize, text: fn(usize) -> ClosingText| (number > 0).then(|| text(number).to_string());
    let settled = outcome.fixed.iter().filter(|finding| is_only_settled(finding)).count();
    let had_no_fix = report.after_fixing
        && outcome.fixed.is_empty()
        && !outcome.findings.is_empty()
        && fixes().next().is_none();
    let sentences = [
        sentence(outcome.fixed.len() - settled, |number| ClosingText::Fixed { number }),
        sentence(settled, |number| ClosingText::OnlySettled { number }),
        had_no_fix.then(|| {
            if outcome.data_dirs == 0 { ClosingText::NothingToFix } else { ClosingText::NoFix }.to_string()
        }),
        sentence(fixes().count() - risky, |number| ClosingText::Fixable { number }),
        match report.after_fixing {
            true => sentence(risky, |number| ClosingText::HeldBack { number }),
            false => sentence(risky, |number| ClosingText::UnsafelyFixable { number }),
        },
        sentence(outcome.settled.saturating_sub(settled), |number| ClosingText::Settled { number }),
        sentence(outcome.baselined, |number| ClosingText::Baselined { number }),
    ];
    sentences.into_iter().flatten()
}
