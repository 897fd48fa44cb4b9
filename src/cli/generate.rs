//! `teardown completions` and `teardown man`, both made from the arguments' own definitions.

use std::io::{self, Write};

use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;

use super::console;
use super::exit::Exit;
use crate::messages::Result;

#[derive(clap::Args)]
pub struct Args {
    /// The shell to complete in
    shell: Shell,
}

pub fn completions(args: Args, mut program: Command) -> Result<Exit> {
    // The generator panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut program, "teardown", &mut script);
    console::stream(|out| out.write_all(&script)).map(|()| Exit::Clean)
}

pub fn man(program: Command) -> Result<Exit> {
    console::stream(|out| write_page(program, out)).map(|()| Exit::Clean)
}

/// One page, with a section for each command, so that there is one file to install.
fn write_page(program: Command, out: &mut dyn Write) -> io::Result<()> {
    let mut program = program.disable_help_subcommand(true);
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
