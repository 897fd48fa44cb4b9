//! Turns the fixes of many findings into one change.

use super::change_builder::ChangeBuilder;
use crate::base::time::Clock;
use crate::json::Fields;
use crate::model::{Edit, Fix, Reclaim};
use crate::store::{Change, LineRepair, Snapshot};

/// The fixes as one change, without those that cannot be carried out.
pub fn plan(snapshot: &Snapshot, fixes: &[&Fix], clock: Clock) -> Change {
    let mut builder = ChangeBuilder::new(snapshot, clock);
    for fix in fixes.iter().filter(|fix| is_possible(snapshot, fix)) {
        builder.add(fix);
    }
    builder.finish()
}

/// A fix is impossible if it cannot be logged, or if it changes records while the registry does not parse.
pub fn is_possible(snapshot: &Snapshot, fix: &Fix) -> bool {
    let (has_log, has_registry) = (snapshot.log.unwritable.is_none(), snapshot.registry.fault.is_none());
    let is_possible = |edit: &Edit| match edit {
        Edit::Reclaim(reclaim) => {
            let is_in_log = |record| {
                !snapshot.registry.has_details(record)
                    || snapshot.log.holds(snapshot.registry.record_text(record))
            };
            has_registry && (has_log || (reclaim.is_logged && reclaim.record.is_none_or(is_in_log)))
        }
        Edit::DropRecord(_) => has_registry && has_log,
        Edit::Register { .. } => has_registry,
        Edit::RebuildRegistry => true,
        Edit::RemoveWorktree(_) => false,
        Edit::LogTeardown { .. } | Edit::RepairLine(_) | Edit::ConvertTime(..) | Edit::SetAsideLine(_) => {
            has_log
        }
    };
    (has_log || fix.settles.is_empty()) && fix.edits.iter().all(is_possible)
}

impl ChangeBuilder<'_> {
    pub fn add(&mut self, fix: &Fix) {
        let lines: Vec<usize> = fix.edits.iter().filter_map(|edit| self.edit(edit)).collect();
        self.settle(&lines, fix.about.as_deref(), &fix.settles);
    }

    /// Returns the log line that tells of the edit, if it has one.
    fn edit(&mut self, edit: &Edit) -> Option<usize> {
        match edit {
            Edit::Reclaim(Reclaim { record: None, state_file: None, .. }) | Edit::RemoveWorktree(_) => {}
            Edit::Reclaim(reclaim) => return self.reclaim(reclaim),
            Edit::LogTeardown { agent, reason, session_id, time } => {
                return Some(self.log_teardown(agent, reason, session_id.as_deref(), *time));
            }
            Edit::Register { id, time, fields } => {
                let fields = fields.iter().fold(Fields::default(), |all, (key, value)| all.text(key, value));
                self.register(id, *time, fields);
            }
            Edit::DropRecord(record) => self.drop_duplicate(*record),
            Edit::RebuildRegistry => self.registry.rebuilds = true,
            Edit::RepairLine(line) => self.repair(*line, LineRepair::KeepWholeRecords),
            Edit::ConvertTime(line, time) => self.repair(*line, LineRepair::ConvertTime(*time)),
            Edit::SetAsideLine(line) => self.repair(*line, LineRepair::SetAside),
        }
        None
    }
}
