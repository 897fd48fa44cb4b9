//! `teardown completions` and `teardown man`, both made from the arguments' own definitions.

use std::io::{self, Write};

use clap::{Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;

use super::{Cli, Status, console};
use crate::error::Result;

#[derive(clap::Args)]
pub struct Args {
    /// The shell to complete in
    shell: Shell,
}

pub fn completions(args: Args) -> Result<Status> {
    // The generator panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "teardown", &mut script);
    console::stream(|out| out.write_all(&script)).map(|()| Status::Clean)
}

pub fn man() -> Result<Status> {
    console::stream(write_page).map(|()| Status::Clean)
}

/// One page, with a section for each command, so that there is one file to install.
fn write_page(out: &mut dyn Write) -> io::Result<()> {
    let mut program = Cli::command().disable_help_subcommand(true);
    program.build();
    let page = Man::new(program.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    writeln!(out, ".SH SYNOPSIS\n\\fBteardown\\fR [\\fICOMMAND\\fR] [\\fIOPTIONS\\fR]")?;
    page.render_description_section(out)?;
    for command in program.get_subcommands().filter(|command| !command.is_hide_set()) {
        write_command(command, out)?;
    }
    page.render_extra_section(out)?;
    page.render_version_section(out)
}

fn write_command(command: &Command, out: &mut dyn Write) -> io::Result<()> {
    let (page, mut sections) = (Man::new(command.clone()), Vec::new());
    page.render_synopsis_section(&mut sections)?;
    page.render_description_section(&mut sections)?;
    page.render_options_section(&mut sections)?;
    writeln!(out, ".SH \"TEARDOWN {}\"", command.get_name().to_uppercase())?;
    out.write_all(String::from_utf8_lossy(&sections).replace("\n.SH ", "\n.SS ").as_bytes())
}
