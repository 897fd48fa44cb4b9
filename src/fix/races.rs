//! What the writer does when a program that takes no lock gets in between its plan and its write.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use super::agent_index::AgentIndex;
use super::change_builder::ChangeBuilder;
use crate::base::time::{Clock, Time};
use crate::input::Overlay;
use crate::json::Fields;
use crate::model::Settings;
use crate::store::{self, Parts, REGISTRY, Snapshot};

/// Runs `interfere` between the first judgement and its write, as a program that takes no lock might.
fn with_interference(
    interfere: impl Fn(&Path),
    decide: impl Fn(&Snapshot, &mut ChangeBuilder<'_>),
) -> Snapshot {
    let scratch = tempfile::tempdir().unwrap();
    let (dir, settings): (Arc<Path>, _) = (scratch.path().into(), Settings::new(Clock::new(None)));
    fs::write(dir.join(REGISTRY), r#"[{"id":"a"}]"#).unwrap();
    let mut interfere = Some(interfere);
    let plan = |snapshot: &mut Snapshot, clock| {
        let mut builder = ChangeBuilder::new(snapshot, clock);
        decide(snapshot, &mut builder);
        interfere.take().inspect(|interfere| interfere(&dir));
        Ok((builder.finish(), ()))
    };
    store::update(&dir, &settings, Parts::WITH_LOG, plan).unwrap();
    Snapshot::load(&dir, &Overlay::default(), &settings, Parts::WITH_LOG)
}

#[test]
fn a_record_written_without_the_lock_is_not_lost() {
    let after = with_interference(
        |dir| fs::write(dir.join(REGISTRY), r#"[{"id":"b"}]"#).unwrap(),
        |_, builder| builder.register("c", Time::now(), Fields::default()),
    );
    let ids: Vec<_> = after.registry.records.iter().flat_map(|record| record.id.as_deref()).collect();
    assert_eq!(ids, ["b", "c"]);
}

#[test]
fn an_agent_that_wakes_meanwhile_is_judged_again() {
    let reap_if_silent = |snapshot: &Snapshot, builder: &mut ChangeBuilder<'_>| {
        if snapshot.state_files.is_empty() {
            builder.reclaim(&AgentIndex::new(snapshot).reclaim_record(0, "idle").unwrap());
        }
    };
    let after = with_interference(|dir| fs::write(dir.join("agent-a.state"), "").unwrap(), reap_if_silent);
    assert_eq!((after.registry.records.len(), after.log.line_count), (1, 0));
}
