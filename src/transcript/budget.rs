//! Counts an agent's tool results against the size budgets.

use super::content::texts;
use crate::json::Json;
use crate::model::{EventKind, Settings};

/// The size of one agent's tool results.
#[derive(Debug, Default)]
pub struct Budget {
    total: u64,
}

impl Budget {
    pub fn is_set(settings: &Settings) -> bool {
        settings.max_result_bytes.or(settings.max_total_result_bytes).is_some()
    }

    /// Counts a result, and gives an event for each limit that it crosses.
    pub fn count_result(
        &mut self,
        result: Json<'_>,
        settings: &Settings,
    ) -> impl Iterator<Item = EventKind> + use<> {
        let bytes = match result.is_object() {
            _ if !Self::is_set(settings) => 0,
            true => result.raw().len(),
            false => texts(result).map(|text| text.text().len()).sum(),
        } as u64;
        let before = self.total;
        self.total += bytes;
        let alone = settings.max_result_bytes.filter(|limit| bytes > *limit).map(|_| (bytes, false));
        let crossed = settings.max_total_result_bytes.filter(|limit| (before..self.total).contains(limit));
        let over = alone.into_iter().chain(crossed.map(|_| (self.total, true)));
        over.map(|(bytes, is_total)| EventKind::OverBudget { bytes, is_total })
    }
}
