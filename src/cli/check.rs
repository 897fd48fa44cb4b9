//! `teardown check`.

use std::path::PathBuf;

use super::Status;
use crate::error::{Error, Result};

#[derive(clap::Args)]
pub struct Args {
    /// Files and folders to check; `-` is standard input [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
}

pub fn run(_args: Args) -> Result<Status> {
    Err(Error::new("`check` is not joined to the engine yet"))
}
