//! `teardown.toml`. Every fault is reported at its line.

use std::ops::Range;
use std::path::{Path, PathBuf};

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::values;
use crate::base::{paths, spelling};
use crate::input::{self, Decoded, Source};
use crate::messages::{
    Action, ConfigFault, Error, InputFault, KeyHint, Message, Optional, Result, SyntaxHint, ValueFault,
};
use crate::model::{Globs, HookMode, Rule, Settings, Severity};
use crate::protocol::Protocol;

const KEYS: &[&str] = &[
    "data-dir",
    "include",
    "exclude",
    "baseline",
    "ttl",
    "ceiling",
    "timezone",
    "sessions",
    "lang",
    "max-depth",
    "max-agents",
    "max-dispatches",
    "max-result-bytes",
    "max-total-result-bytes",
    "rules",
    "protocol",
    "hook",
];
const PROTOCOL_KEYS: &[&str] = &["accept-tags", "dispatch-tools"];
const HOOK_KEYS: &[&str] = &["mode"];

pub fn apply(path: &Path, settings: &mut Settings) -> Result<()> {
    let bytes = Source::disk(path).read_raw().map_err(|cause| Error::io(Action::Read, path, cause))?;
    let Decoded { text, is_lossy: false, .. } = input::decode(&bytes) else {
        return Err(Error::at(path, InputFault::NotText));
    };
    ConfigFile { path, text: &text }.apply(settings)
}

#[derive(Clone, Copy)]
struct ConfigFile<'a> {
    path: &'a Path,
    text: &'a str,
}

#[derive(Clone, Copy)]
struct ConfigEntry<'a> {
    file: ConfigFile<'a>,
    key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
    /// Where a fault in it is reported.
    offset: usize,
}

impl<'a> ConfigFile<'a> {
    fn apply(self, settings: &mut Settings) -> Result<()> {
        let table =
            DeTable::parse(self.text).map_err(|cause| self.syntax_fault(cause.span(), cause.message()))?;
        for entry in self.entries(table.get_ref()) {
            match entry.key {
                "data-dir" => {
                    (settings.data_dir, settings.is_data_dir_configured) = (Some(entry.path()?), true)
                }
                "include" => entry.add_to(&mut settings.include)?,
                "exclude" => entry.add_to(&mut settings.exclude)?,
                "baseline" => settings.baseline = Some(entry.path()?),
                "ttl" => settings.ttl = entry.parse(values::duration)?,
                "ceiling" => settings.ceiling = entry.parse(values::ceiling)?.0,
                "timezone" => settings.zone = entry.parse(values::zone)?,
                "lang" => entry.parse(values::language)?.ask_for(),
                "sessions" => settings.sessions = Some(entry.parse(values::switch)?),
                "max-depth" => settings.max_depth = Some(entry.parse(values::depth)?),
                "max-agents" => settings.max_agents = Some(entry.parse(values::agents)?),
                "max-dispatches" => settings.max_dispatches = Some(entry.parse(values::agents)?),
                "max-result-bytes" => settings.max_result_bytes = Some(entry.parse(values::size)?),
                "max-total-result-bytes" => {
                    settings.max_total_result_bytes = Some(entry.parse(values::size)?)
                }
                "rules" => {
                    settings.severities = entry.table()?.into_iter().map(severity).collect::<Result<_>>()?
                }
                "protocol" => settings.protocol = protocol(entry)?,
                "hook" => settings.hook_mode = hook_mode(entry)?,
                _ => return Err(entry.unknown(KEYS)),
            }
        }
        Ok(())
    }

    /// In the file's order, so that the first fault is the one reported.
    fn entries(self, table: &'a DeTable<'a>) -> Vec<ConfigEntry<'a>> {
        let mut entries: Vec<_> = table
            .iter()
            .map(|(key, value)| ConfigEntry {
                file: self,
                key: key.get_ref(),
                value,
                offset: key.span().start,
            })
            .collect();
        entries.sort_by_key(|entry| entry.offset);
        entries
    }

    fn fault(self, offset: usize, cause: impl Message) -> Error {
        let line = self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1;
        Error::Line { path: self.path.into(), line, cause: cause.into() }
    }

    fn syntax_fault(self, span: Option<Range<usize>>, cause: &str) -> Error {
        let offset = self.text.floor_char_boundary(span.map_or(0, |span| span.start));
        let start = self.text[..offset].rfind('\n').map_or(0, |end| end + 1);
        let line = self.text[start..].lines().next().unwrap_or_default().trim();
        let value = line.split_once('=').map_or("", |(_, value)| value.trim_start());
        let hint = if line.contains('\\') && value.starts_with(['"', '[']) {
            Some(SyntaxHint::Backslash)
        } else {
            value.starts_with(|first: char| !"\"'[{".contains(first)).then_some(SyntaxHint::Quotes)
        };
        self.fault(
            offset,
            ConfigFault::Syntax { line: line.into(), cause: cause.to_owned(), hint: Optional(hint) },
        )
    }
}

impl<'a> ConfigEntry<'a> {
    fn fault(self, cause: ValueFault) -> Error {
        self.file.fault(self.offset, ConfigFault::Value { key: self.key.into(), cause })
    }

    fn type_name(self) -> &'static str {
        self.value.get_ref().type_str()
    }

    fn unknown(self, known: &[&'static str]) -> Error {
        let hint =
            self.proper_place().unwrap_or_else(|| match spelling::closest(self.key, known.iter().copied()) {
                Some(right) => KeyHint::Mistyped { right },
                None => KeyHint::Known { keys: known.join(", ") },
            });
        self.file.fault(self.offset, ConfigFault::UnknownKey { key: self.key.into(), hint })
    }

    /// Where a real key belongs. One that is appended to the file lands in the last table by mistake.
    fn proper_place(self) -> Option<KeyHint> {
        let table = match self.key {
            key if KEYS.contains(&key) => return Some(KeyHint::AtTop),
            key if PROTOCOL_KEYS.contains(&key) => "protocol",
            key if HOOK_KEYS.contains(&key) => "hook",
            key if Rule::named(key).is_ok() => "rules",
            _ => return None,
        };
        Some(KeyHint::InTable { table })
    }

    fn table(self) -> Result<Vec<Self>> {
        let table = self
            .value
            .get_ref()
            .as_table()
            .ok_or_else(|| self.fault(ValueFault::NotTable { found: self.type_name() }))?;
        Ok(self.file.entries(table))
    }

    /// A string, or a number or boolean as it is written.
    fn parse<T>(self, parse: impl FnOnce(&str) -> Result<T, ValueFault>) -> Result<T> {
        let parsed = match self.value.get_ref() {
            DeValue::String(text) => parse(text),
            DeValue::Array(_) | DeValue::Table(_) => {
                return Err(self.fault(ValueFault::NotOneValue { found: self.type_name() }));
            }
            _ => parse(&self.file.text[self.value.span()].replace('_', "")),
        };
        parsed.map_err(|cause| self.fault(cause))
    }

    fn string(self) -> Result<&'a str> {
        match self.value.get_ref().as_str() {
            Some(text) if text.trim().is_empty() => Err(self.fault(ValueFault::Empty)),
            Some(text) => Ok(text),
            None => Err(self.fault(ValueFault::NotString { found: self.type_name() })),
        }
    }

    /// A lone value is a list of one.
    fn items(self) -> Vec<Self> {
        match self.value.get_ref().as_array() {
            Some(items) => {
                items.iter().map(|value| Self { value, offset: value.span().start, ..self }).collect()
            }
            None => vec![self],
        }
    }

    fn strings(self) -> Result<Vec<String>> {
        self.items().into_iter().map(|item| Ok(item.string()?.trim().to_owned())).collect()
    }

    fn path(self) -> Result<PathBuf> {
        Ok(paths::expand(paths::folder_of(self.file.path), Path::new(self.string()?)))
    }

    fn add_to(self, globs: &mut Globs) -> Result<()> {
        let base = paths::folder_of(self.file.path);
        self.items()
            .into_iter()
            .try_for_each(|item| globs.add(base, item.string()?).map_err(|cause| item.fault(cause)))
    }
}

fn severity(entry: ConfigEntry<'_>) -> Result<(Rule, Option<Severity>)> {
    let rule = values::parse_rule(entry.key).map_err(|cause| match entry.proper_place() {
        Some(_) => entry.unknown(&[]),
        None => entry.file.fault(entry.offset, cause),
    })?;
    let severity = entry.parse(|text| match &*text.to_ascii_lowercase() {
        "off" | "false" => Ok(None),
        "warning" | "warn" => Ok(Some(Severity::Warning)),
        "error" => Ok(Some(Severity::Error)),
        _ => Err(ValueFault::Severity { text: text.to_owned() }),
    })?;
    Ok((rule, severity))
}

fn protocol(table: ConfigEntry<'_>) -> Result<Protocol> {
    let (mut tags, mut tools) = (Vec::new(), Vec::new());
    for entry in table.table()? {
        match entry.key {
            "accept-tags" => tags = entry.strings()?,
            "dispatch-tools" => tools = entry.strings()?,
            _ => return Err(entry.unknown(PROTOCOL_KEYS)),
        }
    }
    let bare = tags.iter().map(|tag| tag.trim_matches(['[', ']', '【', '】']).to_owned());
    Ok(Protocol::with(bare.collect(), tools))
}

fn hook_mode(table: ConfigEntry<'_>) -> Result<HookMode> {
    table.table()?.into_iter().try_fold(HookMode::Block, |_, entry| match entry.key {
        "mode" => entry.parse(|text| match &*text.to_ascii_lowercase() {
            "block" => Ok(HookMode::Block),
            "warn" | "warning" => Ok(HookMode::Warn),
            _ => Err(ValueFault::HookMode { text: text.to_owned() }),
        }),
        _ => Err(entry.unknown(HOOK_KEYS)),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::time::{Clock, Duration};

    fn read(text: &str) -> Result<Settings> {
        let mut settings = Settings::new(Clock::new(None));
        ConfigFile { path: Path::new("teardown.toml"), text }.apply(&mut settings).map(|()| settings)
    }

    #[test]
    fn values_may_be_numbers_or_strings() {
        let text = "ttl = 45\nceiling = false\nmax-depth = '3'\nmax-result-bytes = 65_536\n\
                    [rules]\nstale-agent = 'warn'\n[hook]\nmode = 'warn'";
        let settings = read(text).unwrap();
        assert_eq!((settings.ttl, settings.ceiling), (Duration::from_mins(45), None));
        assert_eq!((settings.max_depth, settings.max_result_bytes), (Some(3), Some(65_536)));
        assert_eq!(settings.severity(Rule::StaleAgent), Some(Severity::Warning));
        assert_eq!(settings.hook_mode, HookMode::Warn);
    }

    #[test]
    fn a_fault_is_at_its_line_with_the_remedy() {
        for (text, line, remedy) in [
            ("\ndata_dir = 'x'", 2, "did you mean `data-dir`?"),
            ("tll = '30m'", 1, "did you mean `ttl`?"),
            ("[rules]\n\nstale-agnet = 'off'", 3, "did you mean `stale-agent`?"),
            ("[rules]\nttl = '5m'", 2, "above the first [table]"),
            ("stale-agent = 'off'", 1, "under [rules]"),
            ("[rules]\nstale-agent = 'loud'", 2, "\"warning\""),
            ("ttl = 30m", 1, "in straight quotes"),
            ("ttl = ['30m']", 1, "expected one value"),
            ("include = [\n'a',\n'b[',\n]", 3, "not a glob"),
        ] {
            let message = read(text).unwrap_err().to_string();
            assert!(message.starts_with(&format!("teardown.toml:{line}: ")), "{message}");
            assert!(message.contains(remedy), "{message}");
        }
    }
}
