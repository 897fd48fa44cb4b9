//! `teardown touch`.

use super::Status;
use super::keeper::{self, Keeper};
use crate::data::{Fields, Parts, store};
use crate::error::{Error, Result};
use crate::fix::{Draft, Traces};
use crate::words;

#[derive(clap::Args)]
pub struct Args {
    /// The agent that is still at work
    #[arg(value_parser = keeper::not_blank)]
    id: String,
    #[command(flatten)]
    keeper: keeper::Args,
}

pub fn run(Args { id, keeper }: Args) -> Result<Status> {
    let keeper = Keeper::new(keeper)?;
    keeper.update(Parts::REGISTRY, |snapshot, clock| {
        let mut draft = Draft::new(snapshot, clock);
        let (record, state_file) =
            (draft.records_of(&id).last().copied(), Traces::new(snapshot).state_file(&id));
        if record.is_none() && state_file.is_none() {
            let command = format!("teardown register {}", words::shell_word(&id));
            return Err(Error::new(format!("{} is not registered; run `{command}`", words::name(&id))));
        }
        if let Some(path) = state_file.map(|file| &snapshot.state_files[file].path) {
            store::bump(path, clock.now).map_err(|cause| Error::io("touch", path, &cause))?;
        }
        if let Some(record) = record {
            draft.registry.set_heartbeat(snapshot, record, clock.now);
        }
        Ok((draft.finish(), ()))
    })?;
    let json = Fields::default().raw("touched", true).text("agent_id", &id);
    keeper.print(&json, || format!("Touched {}.", words::name(&id)))
}
