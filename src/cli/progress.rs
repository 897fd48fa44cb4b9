//! A progress bar for a long run, on a terminal only.

use std::io::{self, IsTerminal};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::discover::Inventory;
use crate::engine::{self, Options};
use crate::messages::CliText;
use crate::model::{Outcome, Settings};
use crate::report::Detail;

/// A run that is over sooner shows no bar.
const PROGRESS_DELAY: Duration = Duration::from_millis(300);

pub fn run_engine(inventory: Inventory, settings: &Settings, options: Options, detail: Detail) -> Outcome {
    if detail == Detail::Quiet || !io::stderr().is_terminal() {
        return engine::run(inventory, settings, options);
    }
    let (started, bar) = (Instant::now(), OnceLock::new());
    let advance = |done: usize, total: usize| {
        if started.elapsed() > PROGRESS_DELAY {
            bar.get_or_init(|| new_bar(total)).set_position(done as u64);
        }
    };
    let outcome = engine::run(inventory, settings, Options { progress: Some(&advance), ..options });
    if let Some(bar) = bar.get() {
        bar.finish_and_clear();
    }
    outcome
}

fn new_bar(total: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {bar:30} {human_pos}/{human_len}");
    ProgressBar::new(total as u64)
        .with_message(CliText::Progress.to_string())
        .with_style(style.expect("a valid template"))
}
