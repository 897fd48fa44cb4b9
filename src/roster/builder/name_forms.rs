//! An agent's names, in the forms in which they are compared.

use crate::protocol::{is_han, name};
use crate::roster::agent::Agent;

/// What is compared of an agent's names. It is kept, since each new name is tried against many agents.
pub struct NameForms {
    pub stems: Vec<String>,
    /// Of its labelled names and nicknames.
    pub has_chinese: bool,
    pub has_other_script: bool,
}

impl NameForms {
    pub fn of(agent: &Agent) -> Self {
        let names: Vec<String> = own_names(agent).chain(agent.nicknames.iter().cloned()).collect();
        let all = names.iter().chain([&agent.dispatch.name]).filter(|known| !known.is_empty());
        Self {
            stems: all.map(|known| name::stem(known)).collect(),
            has_chinese: names.iter().any(|known| known.contains(is_han)),
            has_other_script: names.iter().any(|known| !known.contains(is_han)),
        }
    }
}

/// The labelled names that its dispatch gave it, normalised.
pub fn own_names(agent: &Agent) -> impl Iterator<Item = String> {
    let dispatch = &agent.dispatch;
    let given =
        [Some(&*dispatch.name), name::opening_name(&dispatch.description), dispatch.briefing.name.as_deref()];
    given.into_iter().flatten().filter(|own| name::is_labelled(own)).map(name::normalise)
}
