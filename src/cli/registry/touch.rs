//! `teardown touch`.

use super::context::{self, RegistryArgs, RegistryContext};
use crate::base::shell;
use crate::cli::exit::Exit;
use crate::fix::{AgentIndex, ChangeBuilder};
use crate::json::Fields;
use crate::messages::{Action, Error, RegistryText, Result, UsageFault};
use crate::store::{self, Parts};

#[derive(clap::Args)]
pub struct Args {
    /// The agent that is still at work
    #[arg(value_parser = context::not_blank)]
    id: String,
    #[command(flatten)]
    context: RegistryArgs,
}

pub fn run(Args { id, context }: Args) -> Result<Exit> {
    let context = RegistryContext::new(context)?;
    let dir = context.dir_of(&id);
    context.update(dir, Parts::REGISTRY, |snapshot, clock| {
        let mut builder = ChangeBuilder::new(snapshot, clock);
        let (record, state_file) =
            (builder.records_of(&id).last().copied(), AgentIndex::new(snapshot).state_file(&id));
        if record.is_none() && state_file.is_none() {
            let word = shell::word(&id).into_owned();
            return Err(UsageFault::NotRegistered { id: (&id).into(), word }.into());
        }
        if let Some(path) = state_file.map(|file| &snapshot.state_files[file].path) {
            store::mark_active(path, clock.now).map_err(|cause| Error::io(Action::Touch, path, cause))?;
        }
        if let Some(record) = record {
            builder.registry.set_heartbeat(&snapshot.registry, record, clock.now);
        }
        Ok((builder.finish(), ()))
    })?;
    let json = Fields::default().raw("touched", true).text("agent_id", &id);
    context.print(std::slice::from_ref(dir), &json, || RegistryText::Touched { id: id.into() }.to_string())
}
