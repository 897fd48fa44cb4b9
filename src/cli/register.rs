//! `teardown register`.

use super::Status;
use super::keeper::{self, Keeper};
use crate::data::{Fields, Parts, TIME_KEYS};
use crate::error::{Error, Result};
use crate::fix::Draft;
use crate::json::{self, Index};
use crate::time::Zone;
use crate::words;

#[derive(clap::Args)]
pub struct Args {
    /// The agent's id. Registering it again replaces its record
    #[arg(value_parser = keeper::not_blank)]
    id: String,
    /// More keys for the record, such as '{"parent": "p9-shop"}'
    #[arg(value_name = "JSON")]
    fields: Option<String>,
    #[command(flatten)]
    keeper: keeper::Args,
}

pub fn run(Args { id, fields, keeper }: Args) -> Result<Status> {
    let keeper = Keeper::new(keeper)?;
    let fields = match fields.filter(|text| !text.trim().is_empty()) {
        Some(text) => parse(&text, &id, &keeper.settings.zone)?,
        None => Fields::default(),
    };
    let total = keeper.update(Parts::REGISTRY, |snapshot, clock| {
        let mut draft = Draft::new(snapshot, clock);
        let total = snapshot.registry.records.len() + 1 - draft.records_of(&id).len();
        draft.register(&id, clock.now, fields.clone());
        Ok((draft.finish(), total))
    })?;
    let json = Fields::default().raw("registered", true).text("agent_id", &id).raw("total", total);
    keeper.print(&json, || {
        format!("Registered {}. The registry holds {}.", words::name(&id), words::count(total, "agent"))
    })
}

/// Refuses what would make a record that `check` cannot read, or one of another agent.
fn parse(text: &str, id: &str, zone: &Zone) -> Result<Fields> {
    let refusal = |cause: String| Err(Error::new(format!("the JSON argument {cause}")));
    let mut index = Index::default();
    let object = index.read(text);
    let (own_id, time) = (object.get("agent_id"), object.any(TIME_KEYS));
    let shown = |value: json::Json<'_>| words::name(value.raw());
    if !object.is_object() {
        return match json::explain(text).0 {
            cause if cause.is_empty() => refusal("must be an object".to_owned()),
            cause => refusal(format!("is not valid JSON: {cause}")),
        };
    }
    if !own_id.raw().is_empty() && own_id.word().as_deref() != Some(id) {
        return refusal(format!("has another `agent_id`: {}", shown(own_id)));
    }
    let time = if time.exists() { time } else { object.get("registered_at") };
    if !time.raw().is_empty() && time.word().and_then(|written| zone.parse(&written)).is_none() {
        return refusal(format!("has a dispatch time that cannot be read: {}", shown(time)));
    }
    Ok(Fields::of(object))
}
