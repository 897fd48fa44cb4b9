//! What holds for any log and any registry.

use std::path::Path;
use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::change_builder::ChangeBuilder;
use crate::base::time::Clock;
use crate::input::Overlay;
use crate::json::Fields;
use crate::model::Settings;
use crate::store::{Change, LOG, LineRepair, Parts, REGISTRY, Snapshot};

fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

fn snapshot_of(name: &str, bytes: &[u8]) -> Snapshot {
    let dir: Arc<Path> = Path::new("no-such-folder").into();
    let overlay = Overlay { replaced: [(dir.join(name), bytes.into())].into() };
    Snapshot::load(&dir, &overlay, &Settings::new(Clock::new(None)), Parts::WITH_LOG)
}

fn repair(snapshot: &Snapshot) -> Change {
    let mut builder = ChangeBuilder::new(snapshot, Clock::new(None));
    for damage in &snapshot.log.damaged {
        builder.repair(damage.location.line.unwrap(), LineRepair::KeepWholeRecords);
    }
    for entry in &snapshot.log.invalid {
        builder.repair(entry.location.line.unwrap(), LineRepair::SetAside);
    }
    builder.finish()
}

fn damaged_log() -> impl Strategy<Value = Vec<u8>> {
    let whole =
        r#"{"agent":"p8-后端","reason":"done {}","ts":"2026-06-15T10:00:00Z","record":{"agent_id":"a"}}"#;
    let piece = prop_oneof![
        3 => Just(whole.as_bytes().to_vec()),
        3 => prop::sample::select(vec!["\n", "\r\n", " ", "\0\0", ",", "[1]", "{}"]).prop_map(Vec::from),
        2 => (0..whole.len()).prop_map(|end| whole.as_bytes()[..end].to_vec()),
        1 => prop::collection::vec(any::<u8>(), 0..6),
    ];
    prop::collection::vec(piece, 0..14)
        .prop_map(|pieces| [b"{\"_schema\":1}\n".to_vec(), pieces.concat()].concat())
}

fn census(bytes: &[u8]) -> [usize; 256] {
    let mut counts = [0; 256];
    bytes.iter().filter(|byte| !b"\r\n".contains(byte)).for_each(|&byte| counts[usize::from(byte)] += 1);
    counts
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn mending_loses_no_byte_and_is_done_in_one_go(log in damaged_log()) {
        let before = snapshot_of(LOG, &log);
        let Some(repaired) = repair(&before).repaired_log else { return Ok(()) };
        let kept = census(&[&repaired.bytes[..], &repaired.rejected].concat());
        prop_assert!(census(&log).iter().zip(kept).all(|(had, has)| has >= *had));
        let after = snapshot_of(LOG, &repaired.bytes);
        prop_assert!(repair(&after).is_empty());
        prop_assert!(after.log.releases.len() >= before.log.releases.len());
    }

    #[test]
    fn editing_a_registry_keeps_every_other_record(
        removed in prop::collection::vec(any::<bool>(), 0..6),
        space in prop::sample::select(vec!["", " ", "\n  ", "\r\n\t"]),
        adds in any::<bool>(),
    ) {
        let record = |number: usize| format!("{{{space}\"id\":{space}\"a{number}\",\"x\":[1.0,\"]\"]{space}}}");
        let records: Vec<String> = (0..removed.len()).map(record).collect();
        let text = format!("{{{space}\"agents\":[{space}{}{space}],\"z\":1}}", records.join(&format!(",{space}")));
        let before = snapshot_of(REGISTRY, text.as_bytes());
        let mut builder = ChangeBuilder::new(&before, Clock::new(None));
        let mut expected = Vec::new();
        for (position, record) in records.iter().enumerate() {
            if removed[position] { builder.registry.remove(position); } else { expected.push(record.as_str()); }
        }
        if adds {
            builder.register("new", Clock::new(None).now, Fields::default());
        }
        let after = snapshot_of(REGISTRY, builder.finish().registry.as_deref().unwrap_or(text.as_bytes()));
        prop_assert!(after.registry.fault.is_none());
        prop_assert_eq!(after.registry.records.len(), expected.len() + usize::from(adds));
        prop_assert_eq!((0..expected.len()).map(|at| after.registry.record_text(at)).collect::<Vec<_>>(), expected);
    }
}
