//! `teardown explain`.

use super::{Status, console};
use crate::error::{Error, Result};
use crate::report::{Color, Terminal, manual};
use crate::rules::Rule;

#[derive(clap::Args)]
pub struct Args {
    /// A rule, such as missing-release [default: list them all]
    rule: Option<String>,

    /// When to use colours
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    color: Color,
}

pub fn run(args: Args) -> Result<Status> {
    let terminal = Terminal::stdout(args.color);
    let text = match &args.rule {
        // A diagnostic's heading can be pasted as it is.
        Some(name) => {
            manual::page(Rule::named(name.trim_start_matches("teardown::")).map_err(Error::new)?, terminal)
        }
        None => manual::index(terminal),
    };
    console::print(&text)?;
    Ok(Status::Clean)
}
