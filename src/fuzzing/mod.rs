//! What must hold for any bytes. The targets in `.fuzz/` and the property tests both call these.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::time::{Clock, Zone};
use crate::discover::{Inventory, group_files};
use crate::engine;
use crate::input::{Overlay, Source};
use crate::json::{FULL_DEPTH, Index, Json};
use crate::model::{AgentRef, EventKind, Settings, Transcript};
use crate::report::{OutputFormat, Report};
use crate::store::{self, LOG, LineRepair, Parts, Release, Snapshot};
use crate::transcript::Candidate;

#[cfg(test)]
mod properties;

/// Separates the files in one input.
const NEXT_FILE: &[u8] = b"\n=====\n";

const MAX_FILES: usize = 4;

static SETTINGS: LazyLock<Settings> = LazyLock::new(|| Settings {
    zone: Zone::named("+00:00").unwrap(),
    max_result_bytes: Some(40),
    max_total_result_bytes: Some(100),
    ..Settings::new(Clock::new(Some("2026-06-15T12:00:00Z".parse().unwrap())))
});

/// A folder that does not exist, so that nothing on disk takes part.
fn nowhere() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(".fuzz/nowhere")
}

/// The index accepts exactly what `serde_json` does, and reads the same values.
pub fn json(bytes: &[u8]) {
    let Ok(text) = str::from_utf8(bytes) else { return };
    let mut index = Index::default();
    let entry = index.add(text, FULL_DEPTH);
    assert_eq!(entry.is_ok(), serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok());
    if let (Ok(entry), Ok(value)) = (entry, serde_json::from_str(text)) {
        assert_same(index.value(text, &entry), &value, FULL_DEPTH);
        assert_eq!(serde_json::from_str::<serde_json::Value>(&Json::compact(text)).unwrap(), value);
    }
}

fn assert_same(ours: Json<'_>, theirs: &serde_json::Value, depth: usize) {
    assert_eq!(&serde_json::from_str::<serde_json::Value>(ours.raw()).unwrap(), theirs);
    assert_eq!(ours.text(), theirs.as_str().unwrap_or_default());
    let Some(depth) = depth.checked_sub(1) else { return };
    if let Some(items) = theirs.as_array() {
        // Deep in a record, only the strings and containers of a list are indexed.
        let is_indexed = |item: &&serde_json::Value| {
            depth + 2 >= FULL_DEPTH || item.is_string() || item.is_array() || item.is_object()
        };
        let items = items.iter().filter(is_indexed);
        assert_eq!(ours.items().count(), items.clone().count());
        ours.items().zip(items).for_each(|(ours, theirs)| assert_same(ours, theirs, depth));
    }
    // A key with an escape is looked up by what it decodes to, and a backslash in it would match twice.
    for (key, value) in theirs.as_object().into_iter().flatten().filter(|(key, _)| !key.contains('\\')) {
        assert_same(ours.get(key), value, depth);
    }
}

/// The marker grammar, as it reads one message in a format that records its own tool calls.
pub fn markers(bytes: &[u8]) {
    let words = String::from_utf8_lossy(bytes);
    let record = serde_json::json!({"type": "assistant", "message": {"content": words}});
    check(&[("s.jsonl", record.to_string().as_bytes())]);
}

/// The files of one session of any host. The first line of each is its path.
pub fn host_files(bytes: &[u8]) {
    let ends = memchr::memmem::find_iter(bytes, NEXT_FILE).chain([bytes.len()]);
    let mut start = 0;
    let files = ends.take(MAX_FILES).filter_map(|end| {
        let part = &bytes[std::mem::replace(&mut start, end + NEXT_FILE.len())..end];
        let (name, content) = part.split_at(memchr::memchr(b'\n', part)?);
        let is_inside = |name: &&str| name.split('/').all(store::is_file_safe) && !name.contains("..");
        Some((str::from_utf8(name).ok().filter(is_inside)?, &content[1..]))
    });
    check(&files.collect::<Vec<_>>());
}

/// Chat JSON and event lines, as lines or as a document.
pub fn chat(bytes: &[u8]) {
    check(&[("chat", bytes)]);
}

pub fn text(bytes: &[u8]) {
    check(&[("chat.md", bytes)]);
}

/// Reads the files and checks them. Any findings are found again, and rendered.
fn check(files: &[(&str, &[u8])]) {
    // Handing work to another thread would take longer than a small input does.
    if cfg!(fuzzing) {
        rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().ok();
    }
    let files = files.iter().map(|(name, bytes)| {
        let source = Source::memory(nowhere().join(name), *bytes);
        Candidate::named(source)
    });
    let candidates: Vec<Candidate> = files.collect();
    for group in group_files(candidates.clone()).groups {
        assert_in_order(&group.read(&SETTINGS).expect("a named file is always read"));
    }
    let run = || {
        let inventory = Inventory { candidates: candidates.clone(), ..Inventory::default() };
        engine::run(inventory, &SETTINGS, engine::Options { needs_summaries: true, ..Default::default() })
    };
    let outcome = run();
    if outcome.findings.is_empty() {
        return;
    }
    let again = run();
    assert_eq!(format!("{:?}", outcome.findings), format!("{:?}", again.findings));
    for format in [OutputFormat::Pretty, OutputFormat::Concise] {
        let mut drawn = Vec::new();
        Report::new(&outcome, &SETTINGS).write(format, &mut drawn).unwrap();
        assert!(!drawn.contains(&0x1b), "an escape reached the terminal");
    }
}

/// No agent speaks before it is dispatched, and every quote holds its span.
fn assert_in_order(transcript: &Transcript) {
    let mut calls = FxHashSet::default();
    for event in &transcript.events {
        assert!(event.site.location.quote.get(event.site.location.span()).is_some(), "{event:?}");
        if let AgentRef::Id(call) = &event.speaker {
            assert!(calls.contains(call), "{event:?}");
        }
        if let EventKind::Dispatch(dispatch) = &event.kind {
            calls.insert(&dispatch.call);
        }
    }
}

/// Repairing a log leaves no damage, keeps every release, and loses no byte but white space.
pub fn repairer(bytes: &[u8]) {
    let load = |bytes: &[u8]| {
        let dir: Arc<Path> = nowhere().into();
        let overlay = Overlay { replaced: [(dir.join(LOG), bytes.into())].into() };
        Snapshot::load(&dir, &overlay, &SETTINGS, Parts::WITH_LOG)
    };
    let before = load(bytes);
    if !before.problems.is_empty() {
        return;
    }
    let damaged = before.log.damaged.iter().filter_map(|damage| damage.location.line);
    let lines: FxHashMap<u32, LineRepair> =
        damaged.map(|line| (line, LineRepair::KeepWholeRecords)).collect();
    let repaired = before.log.repaired(&lines);
    if lines.is_empty() && !before.log.stored.needs_conversion() {
        assert_eq!(repaired.bytes, bytes);
    }
    let after = load(&repaired.bytes);
    assert!(after.log.damaged.is_empty(), "{:?}", after.log.damaged);
    let is_sound = |release: &&Release| !lines.contains_key(&release.line);
    assert!(after.log.releases.len() >= before.log.releases.iter().filter(is_sound).count());
    // Count only bytes that cannot be part of a time, since times may be rewritten.
    let weigh = |bytes: &[u8]| bytes.iter().filter(|byte| b"{}[]\"gnrs".contains(byte)).count();
    assert!(
        before.log.stored.needs_conversion()
            || weigh(&repaired.bytes) + weigh(&repaired.rejected) >= weigh(bytes)
    );
}
