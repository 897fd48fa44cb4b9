//! What the commands that keep the registry share: their flags, their data directory and their output.

use std::io::IsTerminal;
use std::path::Path;
use std::sync::Arc;

use unicode_width::UnicodeWidthStr;

use super::{Status, console};
use crate::config::{self, RegistryFlags, Settings};
use crate::data::{Change, Fields, Parts, Snapshot, store};
use crate::error::{Error, Result};
use crate::input::View;
use crate::time::Clock;
use crate::{discover, paths, words};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Print JSON on a terminal too
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    flags: RegistryFlags,
}

pub struct Keeper {
    pub settings: Settings,
    dir: Arc<Path>,
    prints_json: bool,
}

impl Keeper {
    pub fn new(args: Args) -> Result<Self> {
        let settings = config::load(&args.flags.into(), paths::working_dir())?;
        let dir = discover::registry_dir(&settings, paths::working_dir(), false);
        if dir.exists() && !dir.is_dir() {
            return Err(Error::at(&dir, "the data directory must be a folder, and this is a file"));
        }
        Ok(Self { settings, dir: dir.into(), prints_json: args.json || !std::io::stdout().is_terminal() })
    }

    pub fn look(&self) -> Result<Snapshot> {
        let snapshot = Snapshot::load(&self.dir, &View::default(), &self.settings, Parts::WITH_LOG);
        snapshot.ensure_usable()?;
        Ok(snapshot)
    }

    pub fn update<T>(
        &self,
        parts: Parts,
        mut judge: impl FnMut(&mut Snapshot, Clock) -> Result<(Change, T)>,
    ) -> Result<T> {
        store::update(&self.dir, &self.settings, parts, |snapshot, clock| {
            snapshot.ensure_usable()?;
            judge(snapshot, clock)
        })
    }

    pub fn print(&self, json: &Fields, for_people: impl FnOnce() -> String) -> Result<Status> {
        console::print(&if self.prints_json { json.to_string() } else { for_people() })?;
        Ok(Status::Clean)
    }
}

/// For an id or a reason.
pub fn not_blank(text: &str) -> Result<String, &'static str> {
    if text.trim().is_empty() { Err("it is empty") } else { Ok(text.to_owned()) }
}

pub fn json_list(items: impl IntoIterator<Item = impl ToString>) -> String {
    format!("[{}]", items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(","))
}

/// Columns under their headings and then a closing line, or that line alone where there are no rows.
pub fn table<const N: usize>(
    headings: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
    closing: &str,
) -> String {
    let rows = rows.map(|row| row.map(|cell| words::name(&cell)));
    let rows: Vec<[String; N]> = [headings.map(str::to_owned)].into_iter().chain(rows).collect();
    if rows.len() == 1 {
        return closing.to_owned();
    }
    let widths: [usize; N] =
        std::array::from_fn(|at| rows.iter().map(|row| row[at].width()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let cells =
            row.iter().zip(widths).map(|(cell, width)| cell.clone() + &" ".repeat(width + 2 - cell.width()));
        cells.collect::<String>().trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect::<String>() + "\n" + closing
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_lines_up_wide_characters_and_disarms_escapes() {
        let rows = [["p8-后端", "done"], ["a\x1b[2J", "x"]].map(|row| row.map(str::to_owned));
        let expected = "AGENT    REASON\np8-后端  done\na␛[2J    x\n\nTwo.";
        assert_eq!(table(["AGENT", "REASON"], rows.into_iter(), "Two."), expected);
    }
}
