//! The findings about what agents leave behind besides their records.

use super::define::messages;
use super::values::Title;

messages! {
    pub enum LeakFinding {
        Unclosed { agent: Title } => "{agent} returned and was never closed, so it kept its slot",
        UnclosedAfterInterrupt { agent: Title } => "{agent} was interrupted and never closed, so it kept its slot",
    }

    pub enum LeakLabel {
        Returned => "returned here",
        Interrupted => "interrupted here",
    }
}
