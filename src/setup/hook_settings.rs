//! The `hooks` of a host's JSON settings, edited so that every other byte stays as it is.

use std::path::{Path, PathBuf};

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstObject, CstRootNode};
use serde_json::Value;

use super::{file, program};
use crate::base::paths;
use crate::hosts::{HookHost, SettingsFile};
use crate::input::{self, Decoded};
use crate::messages::{Error, InputFault, Result, SetupFault};

const HOOKS: &str = "hooks";

pub struct HookSettings {
    pub path: PathBuf,
    host: HookHost,
    root: CstRootNode,
    bom: &'static str,
    original: String,
}

/// One of our handlers in the file.
pub struct Handler {
    pub event: String,
    pub command: String,
    node: CstObject,
    group: CstObject,
}

/// Each event that the host should call us for, with its matcher group.
pub fn definitions(host: HookHost) -> Vec<(String, Value)> {
    let shipped: Value = serde_json::from_str(host.hooks.definitions()).unwrap_or_default();
    let events = shipped[HOOKS].as_object().into_iter().flatten();
    events.map(|(event, groups)| (event.clone(), groups[0].clone())).collect()
}

impl HookSettings {
    /// A file that is missing or blank is an empty object.
    pub fn read(path: &Path, host: HookHost) -> Result<Self> {
        let bytes = file::read(path)?.unwrap_or_default();
        let Decoded { text, is_lossy: false, .. } = input::decode(&bytes) else {
            return Err(Error::at(path, InputFault::NotText));
        };
        let original = if text.trim().is_empty() { "{}\n".to_owned() } else { text.into_owned() };
        let options = ParseOptions {
            allow_loose_object_property_names: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            ..ParseOptions::default()
        };
        let root = CstRootNode::parse(&original, &options)
            .map_err(|cause| Error::at(path, SetupFault::InvalidJson { cause: cause.to_string() }))?;
        Ok(Self { path: path.to_owned(), host, root, bom: input::kept_bom(&bytes), original })
    }

    /// Whether the host can parse it: this reader also takes comments and trailing commas.
    pub fn is_strict_json(&self) -> bool {
        serde_json::from_str::<serde::de::IgnoredAny>(&self.original).is_ok()
    }

    /// The top-level settings that are strict JSON.
    pub fn file(&self) -> SettingsFile {
        let properties = self.root.object_value().into_iter().flat_map(|top| top.properties());
        let values = properties.filter_map(|property| {
            Some((property.decoded_name()?, serde_json::from_str(&property.value()?.to_string()).ok()?))
        });
        SettingsFile { path: self.path.clone(), values: values.collect() }
    }

    pub fn handlers(&self) -> Vec<Handler> {
        let mut handlers = Vec::new();
        for event in self.events().iter().flat_map(CstObject::properties) {
            for group in objects(event.array_value()) {
                for node in objects(group.array_value(HOOKS)) {
                    let command = node.get("command").and_then(|command| command.value()?.as_string_lit());
                    let command =
                        command.and_then(|literal| literal.decoded_value().ok()).unwrap_or_default();
                    if is_ours(&command, self.host.info.id) {
                        let event = event.decoded_name().unwrap_or_default();
                        handlers.push(Handler { event, command, node, group: group.clone() });
                    }
                }
            }
        }
        handlers
    }

    /// Gives every event a handler that runs `program`. One that the user has reworded is left as it is.
    pub fn add(&self, program: &str) -> Result<()> {
        let command = format!("{program} hook {}", self.host.info.id);
        let misshapen = |fault: SetupFault| Error::at(&self.path, fault);
        let top = self.root.object_value_or_create().ok_or_else(|| misshapen(SetupFault::NotObject))?;
        let events =
            top.object_value_or_create(HOOKS).ok_or_else(|| misshapen(SetupFault::HooksNotObject))?;
        let present = self.handlers();
        for handler in
            present.iter().filter(|handler| handler.command != command && handler.program().is_some())
        {
            handler.node.get("command").inspect(|old| old.set_value(command.as_str().into()));
        }
        for (event, mut group) in definitions(self.host) {
            if !present.iter().any(|handler| handler.event == event) {
                group[HOOKS][0]["command"] = command.as_str().into();
                let groups = events.array_value_or_create(&event);
                groups
                    .ok_or_else(|| misshapen(SetupFault::EventNotList { event: event.clone() }))?
                    .append(input(group));
            }
        }
        Ok(())
    }

    /// Removes our handlers, and whatever held nothing else.
    pub fn remove(&self) {
        let is_empty = |list: Option<CstArray>| list.is_some_and(|list| list.elements().is_empty());
        for Handler { event, node, group, .. } in self.handlers() {
            node.remove();
            if is_empty(group.array_value(HOOKS)) {
                group.remove();
            }
            let Some(events) = self.events() else { continue };
            if let Some(emptied) = events.get(&event).filter(|event| is_empty(event.array_value())) {
                emptied.remove();
            }
            if events.properties().is_empty()
                && let Some(emptied) = self.root.object_value().and_then(|top| top.get(HOOKS))
            {
                emptied.remove();
            }
        }
    }

    /// Says whether anything changed. A file that is left with nothing is removed.
    pub fn save(&self) -> Result<bool> {
        let text = self.root.to_string();
        if text == self.original {
            return Ok(false);
        }
        if text.split_whitespace().collect::<String>() == "{}" && !self.path.is_symlink() {
            file::remove(&self.path)?;
            // This fails, as it should, unless the folder is empty.
            drop(std::fs::remove_dir(paths::folder_of(&self.path)));
        } else {
            file::write(&self.path, [self.bom, &text].concat().as_bytes())?;
        }
        Ok(true)
    }

    fn events(&self) -> Option<CstObject> {
        self.root.object_value()?.object_value(HOOKS)
    }
}

impl Handler {
    /// The program, where the command is just as `add` writes it.
    pub fn program(&self) -> Option<PathBuf> {
        let (word, host) = self.command.rsplit_once(" hook ")?;
        program::path_in(word).filter(|_| !host.contains(' '))
    }
}

/// A command that runs our hook and nothing else.
fn is_ours(command: &str, host: &str) -> bool {
    command.rsplit_once(&format!(" hook {host}")).is_some_and(|(before, after)| {
        let is_one_command = program::path_in(before).is_some() || !before.contains(['&', ';', '|', '\n']);
        let file_name = before.rsplit(['/', '\\', ' ']).next().unwrap_or_default();
        file_name.trim_start_matches(['"', '\'']).starts_with(program::NAME)
            && is_one_command
            && (after.is_empty() || (after.starts_with(' ') && !after.contains(['&', ';', '|', '\n'])))
    })
}

fn objects(list: Option<CstArray>) -> impl Iterator<Item = CstObject> {
    list.into_iter().flat_map(|list| list.elements()).filter_map(|element| element.as_object())
}

fn input(value: Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text),
        Value::Array(items) => CstInputValue::Array(items.into_iter().map(input).collect()),
        Value::Object(fields) => {
            CstInputValue::Object(fields.into_iter().map(|(key, value)| (key, input(value))).collect())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_our_own_commands_are_ours() {
        for (command, expected) in [
            ("teardown hook own", true),
            ("'/opt/R&D tools/teardown' hook own", true),
            ("uv run teardown hook own --ttl 5m", true),
            ("teardown hook other", false),
            ("/src/teardown/other hook own", false),
            ("teardown hook own && notify", false),
            ("notify; teardown hook own", false),
        ] {
            assert_eq!(is_ours(command, "own"), expected, "{command}");
        }
    }
}
