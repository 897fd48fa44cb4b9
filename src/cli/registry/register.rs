//! `teardown register`.

use super::context::{self, RegistryArgs, RegistryContext};
use crate::base::time::Zone;
use crate::cli::exit::Exit;
use crate::fix::ChangeBuilder;
use crate::json::{self, Fields, Index, Json};
use crate::messages::{Count, Name, Noun, RegistryText, Result, UsageFault};
use crate::store::{Parts, TIME_KEYS};

#[derive(clap::Args)]
pub struct Args {
    /// The agent's id. Registering it again replaces its record
    #[arg(value_parser = context::not_blank)]
    id: String,
    /// More keys for the record, such as '{"parent": "p9-shop"}'
    #[arg(value_name = "JSON")]
    fields: Option<String>,
    #[command(flatten)]
    context: RegistryArgs,
}

pub fn run(Args { id, fields, context }: Args) -> Result<Exit> {
    let context = RegistryContext::new(context)?;
    let dir = context.dir_of(&id);
    let fields = match fields.filter(|text| !text.trim().is_empty()) {
        Some(text) => parse(&text, &id, &context.settings.zone)?,
        None => Fields::default(),
    };
    let total = context.update(dir, Parts::REGISTRY, |snapshot, clock| {
        let mut builder = ChangeBuilder::new(snapshot, clock);
        let total = snapshot.registry.records.len() + 1 - builder.records_of(&id).len();
        builder.register(&id, clock.now, fields.clone());
        Ok((builder.finish(), total))
    })?;
    let json = Fields::default().raw("registered", true).text("agent_id", &id).raw("total", total);
    context.print(std::slice::from_ref(dir), &json, || {
        RegistryText::Registered { id: id.into(), total: Count(total, Noun::Agent) }.to_string()
    })
}

/// Refuses what would make a record that `check` cannot read, or one of another agent.
fn parse(text: &str, id: &str, zone: &Zone) -> Result<Fields> {
    let refusal = |fault: UsageFault| Err(fault.into());
    let mut index = Index::default();
    let object = index.read(text);
    let (own_id, time) = (object.get("agent_id"), object.first_of(TIME_KEYS));
    let shown = |value: Json<'_>| Name::from(value.raw());
    if !object.is_object() {
        return refusal(match json::syntax_error(text) {
            None => UsageFault::FieldsNotObject,
            Some(cause) => UsageFault::FieldsNotJson { cause: cause.into() },
        });
    }
    if !own_id.raw().is_empty() && own_id.non_blank().as_deref() != Some(id) {
        return refusal(UsageFault::FieldsOtherId { id: shown(own_id) });
    }
    // A key that is there and null would hide the time that is added.
    let time = if time.exists() {
        time
    } else {
        object.get_many(TIME_KEYS).into_iter().find(|null| !null.raw().is_empty()).unwrap_or(time)
    };
    if !time.raw().is_empty() && time.non_blank().and_then(|written| zone.parse(&written)).is_none() {
        return refusal(UsageFault::FieldsBadTime { time: shown(time) });
    }
    Ok(Fields::from_json(object))
}
