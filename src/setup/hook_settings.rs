//! The `hooks` of a host's JSON settings, edited so that every other byte stays as it is.

use std::path::{Path, PathBuf};

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstObject, CstRootNode};
use regex::Regex;
use serde_json::{Value, json};

use super::{file, hook_command};
use crate::base::paths;
use crate::hosts::{HookHost, HookKind, SettingsFile};
use crate::input::{self, Decoded};
use crate::messages::{Error, InputFault, Result, SetupFault};

const HOOKS: &str = "hooks";
const MATCHER: &str = "matcher";
const VERSION: &str = "version";
const SHELL: &str = "shell";
const COMMAND_KEYS: [&str; 4] = ["command", "commandWindows", "bash", "powershell"];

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
    /// One for each shell.
    pub commands: Vec<String>,
    node: CstObject,
    /// None where the host lists handlers directly under their event.
    group: Option<CstObject>,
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
            for entry in objects(event.array_value()) {
                let group = entry.get(HOOKS).map(|_| entry.clone());
                for node in objects(entry.array_value(HOOKS)).chain(group.is_none().then_some(entry)) {
                    let commands: Vec<String> =
                        COMMAND_KEYS.iter().filter_map(|key| text(&node, key)).collect();
                    if !commands.is_empty()
                        && commands.iter().all(|it| hook_command::is_ours(it, self.host.info.id))
                    {
                        let event = event.decoded_name().unwrap_or_default();
                        handlers.push(Handler { event, commands, node, group: group.clone() });
                    }
                }
            }
        }
        handlers
    }

    /// Gives every event a handler that runs `program`, and brings those that are there up to date. A command that
    /// the user has reworded is left as it is. `tools` are the configured dispatch tools.
    pub fn add(&self, program: &str, tools: &[String]) -> Result<()> {
        let (hooks, misshapen) = (self.host.hooks, |fault: SetupFault| Error::at(&self.path, fault));
        let top = self.root.object_value_or_create().ok_or_else(|| misshapen(SetupFault::NotObject))?;
        if let Some(version) = hooks.settings_version().filter(|_| top.get(VERSION).is_none()) {
            top.append(VERSION, input(version.into()));
        }
        let events =
            top.object_value_or_create(HOOKS).ok_or_else(|| misshapen(SetupFault::HooksNotObject))?;
        let present = self.handlers();
        for &(event, kind) in hooks.events() {
            let fresh = hooks.handler(&hook_command::for_event(program, self.host, kind));
            let mut own = present.iter().filter(|handler| handler.event == event).peekable();
            if own.peek().is_some() {
                own.filter(|handler| handler.program().is_some()).for_each(|handler| handler.update(&fresh));
                continue;
            }
            let entry = match hooks.dispatch_matcher() {
                Some(matcher) if kind == HookKind::BeforeTool => json!({MATCHER: matcher, HOOKS: [fresh]}),
                Some(_) => json!({HOOKS: [fresh]}),
                None => fresh,
            };
            let entries = events.array_value_or_create(event);
            entries
                .ok_or_else(|| misshapen(SetupFault::EventNotList { event: event.into() }))?
                .append(input(entry));
        }
        for tool in self.unguarded(tools) {
            let Some(guard) = self.guards().pop() else { break };
            // Widening a group that holds the user's handlers too would run theirs for more tools.
            match guard.group.filter(|group| objects(group.array_value(HOOKS)).count() == 1) {
                Some(group) => set(
                    &group,
                    MATCHER,
                    &format!("{}|{}", text(&group, MATCHER).unwrap_or_default(), regex::escape(&tool)),
                ),
                None => {
                    let fresh =
                        hooks.handler(&hook_command::for_event(program, self.host, HookKind::BeforeTool));
                    let entry = input(json!({MATCHER: regex::escape(&tool), HOOKS: [fresh]}));
                    events.array_value(&guard.event).map(|entries| entries.append(entry));
                }
            }
        }
        Ok(())
    }

    /// Our handlers that run before a tool call.
    fn guards(&self) -> Vec<Handler> {
        let events = self.host.hooks.events();
        let mut handlers = self.handlers();
        handlers.retain(|handler| events.contains(&(&handler.event, HookKind::BeforeTool)));
        handlers
    }

    /// The tools among `tools` that no guard's matcher lets through.
    pub fn unguarded(&self, tools: &[String]) -> Vec<String> {
        let matchers: Vec<_> = self.guards().into_iter().map(|guard| text(&guard.group?, MATCHER)).collect();
        let matches = |matcher: &Option<String>, tool: &str| match matcher.as_deref() {
            None | Some("" | "*") => true,
            Some(pattern) => {
                Regex::new(&format!("^(?:{pattern})$")).is_ok_and(|pattern| pattern.is_match(tool))
            }
        };
        let is_missed =
            |tool: &&String| !matchers.is_empty() && !matchers.iter().any(|matcher| matches(matcher, tool));
        tools.iter().filter(is_missed).cloned().collect()
    }

    /// Removes our handlers, and whatever held nothing else.
    pub fn remove(&self) {
        let is_empty = |list: Option<CstArray>| list.is_some_and(|list| list.elements().is_empty());
        for Handler { event, node, group, .. } in self.handlers() {
            node.remove();
            if let Some(group) = group.filter(|group| is_empty(group.array_value(HOOKS))) {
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
                let rest = self.root.object_value().map(|top| top.properties()).unwrap_or_default();
                if let ([only], Some(_)) = (&rest[..], self.host.hooks.settings_version())
                    && only.decoded_name().as_deref() == Some(VERSION)
                {
                    only.clone().remove();
                }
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
    /// The program, where the commands are just as `add` writes them.
    pub fn program(&self) -> Option<PathBuf> {
        let programs: Option<Vec<_>> =
            self.commands.iter().map(|command| hook_command::program_in(command)).collect();
        programs?.into_iter().next()
    }

    /// It is as the first release wrote it, and fails where the program is missing.
    pub fn can_fail(&self) -> bool {
        self.program().is_some() && self.commands.iter().all(|command| hook_command::bare(command) == command)
    }

    /// Takes over the commands of `fresh`, and keeps the rest, such as a timeout of the user's.
    fn update(&self, fresh: &Value) {
        if self.program().as_deref()
            != fresh["command"].as_str().and_then(hook_command::program_in).as_deref()
        {
            // The shell was chosen for the old program's path.
            self.node.get(SHELL).into_iter().for_each(|shell| shell.remove());
        }
        for key in COMMAND_KEYS.into_iter().chain([SHELL]) {
            fresh[key].as_str().into_iter().for_each(|value| set(&self.node, key, value));
        }
    }
}

fn text(object: &CstObject, key: &str) -> Option<String> {
    object.get(key)?.value()?.as_string_lit()?.decoded_value().ok()
}

fn set(object: &CstObject, key: &str, value: &str) {
    match object.get(key) {
        Some(_) if text(object, key).as_deref() == Some(value) => {}
        Some(old) => old.set_value(value.into()),
        None => drop(object.append(key, value.into())),
    }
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
