//! `teardown.toml`. Every fault is reported at its line.

use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::globs::Globs;
use super::{HookMode, Settings, values};
use crate::error::{Error, Result};
use crate::finding::Severity;
use crate::input::{Encoding, Source};
use crate::marker::Protocol;
use crate::rules::Rule;
use crate::time::{self, Zone};
use crate::{paths, words};

const KEYS: &[&str] = &[
    "data-dir",
    "include",
    "exclude",
    "baseline",
    "ttl",
    "ceiling",
    "timezone",
    "max-depth",
    "max-result-bytes",
    "max-total-result-bytes",
    "rules",
    "protocol",
    "hook",
];
const PROTOCOL_KEYS: &[&str] = &["accept-tags", "dispatch-tools"];
const HOOK_KEYS: &[&str] = &["mode"];

pub fn apply(path: &Path, settings: &mut Settings) -> Result<()> {
    let bytes = Source::disk(path).read_raw().map_err(|cause| Error::io("read", path, &cause))?;
    let (text, _) = Encoding::decode_exactly(&bytes).ok_or_else(|| Error::at(path, "it is not text"))?;
    File { path, text: &text }.apply(settings)
}

#[derive(Clone, Copy)]
struct File<'a> {
    path: &'a Path,
    text: &'a str,
}

#[derive(Clone, Copy)]
struct Entry<'a> {
    file: File<'a>,
    key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
    /// Where a fault in it is reported.
    offset: usize,
}

impl<'a> File<'a> {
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
                "ttl" => settings.ttl = entry.parse(time::parse_duration)?,
                "ceiling" => settings.ceiling = entry.parse(values::ceiling)?.0,
                "timezone" => settings.zone = entry.parse(Zone::named)?,
                "max-depth" => settings.max_depth = Some(entry.parse(values::depth)?),
                "max-result-bytes" => settings.max_result_bytes = Some(entry.parse(values::size)?),
                "max-total-result-bytes" => {
                    settings.max_total_result_bytes = Some(entry.parse(values::size)?)
                }
                "rules" => settings.levels = entry.table()?.into_iter().map(level).collect::<Result<_>>()?,
                "protocol" => settings.protocol = protocol(entry)?,
                "hook" => settings.hook_mode = hook_mode(entry)?,
                _ => return Err(entry.unknown(KEYS)),
            }
        }
        Ok(())
    }

    /// In the file's order, so that the first fault is the one reported.
    fn entries(self, table: &'a DeTable<'a>) -> Vec<Entry<'a>> {
        let mut entries: Vec<_> = table
            .iter()
            .map(|(key, value)| Entry { file: self, key: key.get_ref(), value, offset: key.span().start })
            .collect();
        entries.sort_by_key(|entry| entry.offset);
        entries
    }

    fn fault(self, offset: usize, cause: impl Display) -> Error {
        let line = self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1;
        Error::new(format!("{}:{line}: {cause}", paths::show(self.path)))
    }

    fn syntax_fault(self, span: Option<Range<usize>>, cause: &str) -> Error {
        let offset = self.text.floor_char_boundary(span.map_or(0, |span| span.start));
        let start = self.text[..offset].rfind('\n').map_or(0, |end| end + 1);
        let line = words::name(self.text[start..].lines().next().unwrap_or_default().trim());
        let hint = match cause {
            _ if cause.contains("quoted") => "; write it in straight quotes, as in ttl = \"30m\"",
            _ if line.contains('\\') => "; write a path with `/`, or in single quotes",
            _ => "",
        };
        self.fault(offset, format!("`{line}` is not valid TOML: {cause}{hint}"))
    }
}

impl<'a> Entry<'a> {
    fn fault(self, cause: impl Display) -> Error {
        self.file.fault(self.offset, format!("`{}`: {cause}", words::name(self.key)))
    }

    fn expected(self, what: &str) -> Error {
        self.fault(format!("expected {what}, found {}", self.value.get_ref().type_str()))
    }

    fn unknown(self, known: &[&str]) -> Error {
        let advice =
            self.proper_place().unwrap_or_else(|| match words::closest(self.key, known.iter().copied()) {
                Some(right) => format!("did you mean `{right}`?"),
                None => format!("the keys here are {}", known.join(", ")),
            });
        self.file.fault(self.offset, format!("unknown key `{}`; {advice}", words::name(self.key)))
    }

    /// For a real key in the wrong table, as one that is appended to the file will be.
    fn proper_place(self) -> Option<String> {
        let place = match self.key {
            key if KEYS.contains(&key) => "above the first [table]",
            key if PROTOCOL_KEYS.contains(&key) => "under [protocol]",
            key if HOOK_KEYS.contains(&key) => "under [hook]",
            key if Rule::named(key).is_ok() => "under [rules]",
            _ => return None,
        };
        Some(format!("it belongs {place}"))
    }

    fn table(self) -> Result<Vec<Self>> {
        let table = self.value.get_ref().as_table().ok_or_else(|| self.expected("a table"))?;
        Ok(self.file.entries(table))
    }

    /// A string, or a number or boolean as it is written.
    fn parse<T>(self, parse: impl FnOnce(&str) -> Result<T, String>) -> Result<T> {
        let parsed = match self.value.get_ref() {
            DeValue::String(text) => parse(text),
            DeValue::Array(_) | DeValue::Table(_) => return Err(self.expected("one value")),
            _ => parse(&self.file.text[self.value.span()].replace('_', "")),
        };
        parsed.map_err(|cause| self.fault(cause))
    }

    fn string(self) -> Result<&'a str> {
        match self.value.get_ref().as_str() {
            Some(text) if text.trim().is_empty() => Err(self.fault("it is empty")),
            Some(text) => Ok(text),
            None => Err(self.expected("a string")),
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
        Ok(values::path(paths::folder_of(self.file.path), Path::new(self.string()?)))
    }

    fn add_to(self, globs: &mut Globs) -> Result<()> {
        let base = paths::folder_of(self.file.path);
        self.items()
            .into_iter()
            .try_for_each(|item| globs.add(base, item.string()?).map_err(|cause| item.fault(cause)))
    }
}

fn level(entry: Entry<'_>) -> Result<(Rule, Option<Severity>)> {
    let rule = values::rule(entry.key).map_err(|cause| match entry.proper_place() {
        Some(_) => entry.unknown(&[]),
        None => entry.file.fault(entry.offset, cause),
    })?;
    let level = entry.parse(|text| match &*text.to_ascii_lowercase() {
        "off" | "false" => Ok(None),
        "warning" | "warn" => Ok(Some(Severity::Warning)),
        "error" => Ok(Some(Severity::Error)),
        _ => Err(format!("`{text}` is not a level; expected \"off\", \"warning\" or \"error\"")),
    })?;
    Ok((rule, level))
}

fn protocol(table: Entry<'_>) -> Result<Protocol> {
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

fn hook_mode(table: Entry<'_>) -> Result<HookMode> {
    table.table()?.into_iter().try_fold(HookMode::Block, |_, entry| match entry.key {
        "mode" => entry.parse(|text| match &*text.to_ascii_lowercase() {
            "block" => Ok(HookMode::Block),
            "warn" | "warning" => Ok(HookMode::Warn),
            _ => Err(format!("`{text}` is not a mode; expected \"block\" or \"warn\"")),
        }),
        _ => Err(entry.unknown(HOOK_KEYS)),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::time::{Clock, Duration};

    fn read(text: &str) -> Result<Settings> {
        let mut settings = Settings::new(Clock::new(None));
        File { path: Path::new("teardown.toml"), text }.apply(&mut settings).map(|()| settings)
    }

    #[test]
    fn values_may_be_numbers_or_strings() {
        let text = "ttl = 45\nceiling = false\nmax-depth = '3'\nmax-result-bytes = 65_536\n\
                    [rules]\nstale-agent = 'warn'\n[hook]\nmode = 'warn'";
        let settings = read(text).unwrap();
        assert_eq!((settings.ttl, settings.ceiling), (Duration::from_mins(45), None));
        assert_eq!((settings.max_depth, settings.max_result_bytes), (Some(3), Some(65_536)));
        assert_eq!(settings.level(Rule::StaleAgent), Some(Severity::Warning));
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
