//! `teardown export`.

use std::fs;
use std::path::PathBuf;

use super::console;
use super::exit::Exit;
use super::history::HistoryArgs;
use crate::base::fingerprint::Fingerprint;
use crate::base::paths;
use crate::base::text::printable;
use crate::config::Flags;
use crate::messages::{Action, CliText, Count, Error, InputFault, Noun, Result};
use crate::roster::Session;
use crate::sys::atomic_write;
use crate::{discover, engine};

/// Marks the files that are this command's to replace.
const SUFFIX: &str = ".export.jsonl";

#[derive(clap::Args)]
pub struct Args {
    /// Transcripts and folders [default: the sessions that `audit` finds]
    #[arg(value_name = "PATH", conflicts_with_all = ["all", "since"])]
    paths: Vec<PathBuf>,
    /// The folder to write to
    #[arg(short, long, value_name = "DIR", default_value = "transcripts")]
    output: PathBuf,
    #[command(flatten)]
    history: HistoryArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let settings = args.history.settings(&Flags::default())?;
    let (mut inventory, audit) = match args.paths.is_empty() {
        true => args.history.find(&settings).map(|(inventory, audit)| (inventory, Some(audit)))?,
        false => (discover::named_paths(&args.paths, &settings)?, None),
    };
    inventory.candidates.retain(|file| !paths::file_name(&file.source.path).ends_with(SUFFIX));
    let export = |session: &Session| {
        (file_stem(session), !session.transcript.has_reliable_times, session.event_lines())
    };
    let (mut exports, problems) = engine::map_sessions(inventory, &settings, export);
    // A session and its streamed output have one id. The session keeps the plain name.
    exports.sort();
    exports.dedup_by(|again, kept| (&again.0, &again.2) == (&kept.0, &kept.2));
    if let Some(audit) = audit.filter(|_| exports.is_empty()) {
        console::eprint(&audit.none_found);
    }
    let (mut written, mut unchanged) = (0, 0);
    let named = exports.chunk_by(|a, b| a.0 == b.0).flat_map(|same| same.iter().zip(1..));
    for ((stem, _, lines), number) in named.filter(|((.., lines), _)| !lines.is_empty()) {
        let name = if number == 1 { format!("{stem}{SUFFIX}") } else { format!("{stem}-{number}{SUFFIX}") };
        let path = paths::resolve(&args.output).join(name);
        if path.is_symlink() {
            return Err(Error::at(&path, InputFault::NotRegularFile));
        }
        // Git may have changed the line ends.
        if fs::read_to_string(&path).is_ok_and(|old| old.lines().eq(lines.lines())) {
            unchanged += 1;
            continue;
        }
        atomic_write::replace(&path, lines.as_bytes())
            .map_err(|cause| Error::io(Action::Write, &path, cause))?;
        written += 1;
    }
    console::print(&printable(CliText::Exported {
        written: Count(written, Noun::Session),
        unchanged,
        folder: (&args.output).into(),
    }))?;
    problems.iter().for_each(console::print_error);
    Ok(if problems.is_empty() { Exit::Clean } else { Exit::Error })
}

fn file_stem(session: &Session) -> String {
    let day = session
        .transcript
        .started
        .map(|started| started.strftime("%Y-%m-%d-").to_string())
        .unwrap_or_default();
    let id = Fingerprint::from_texts(&[session.transcript.session_ids.first().unwrap_or(&session.key)])
        .to_string();
    format!("{day}{}", &id[..12])
}
