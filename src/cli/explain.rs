//! `teardown explain`.

use super::exit::Exit;
use super::{console, language};
use crate::config;
use crate::messages::{Result, UsageFault};
use crate::report::{self, Color, Terminal};

#[derive(clap::Args)]
pub struct Args {
    /// A rule, such as missing-release [default: list them all]
    rule: Option<String>,

    /// When to use colours
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    color: Color,
}

pub fn run(args: Args) -> Result<Exit> {
    language::apply_setting();
    let terminal = Terminal::stdout(args.color);
    let text = match &args.rule {
        // A diagnostic's heading can be pasted as it is.
        Some(name) => {
            let rule =
                config::parse_rule(name).map_err(|cause| UsageFault::BadValue { cause: cause.into() })?;
            report::rule_page(rule, terminal)
        }
        None => report::rule_index(terminal),
    };
    console::print(&text)?;
    Ok(Exit::Clean)
}
