//! The shape of the source, as `ARCHITECTURE.md` describes it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use regex::Regex;

/// A folder imports only from the layers before its own.
const LAYERS: &[&[&str]] = &[
    &["base"],
    &["messages"],
    &["json", "protocol", "sys"],
    &["input"],
    &["model"],
    &["config", "store", "transcript"],
    &["hosts", "roster"],
    &["discover", "fix"],
    &["rules"],
    &["engine"],
    &["hook", "report", "setup"],
    &["cli", "fuzzing"],
];

/// Each source file's path under `src/`, without `.rs`, and its text without its tests.
fn sources() -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let source = |path: std::path::PathBuf| {
        let name = path.strip_prefix(&root).unwrap().to_str()?.strip_suffix(".rs")?.replace('\\', "/");
        let text = std::fs::read_to_string(&path).unwrap();
        Some((name, text.split("\nmod tests {").next()?.to_owned()))
    };
    let sources: Vec<_> = files.filter_map(source).filter(|(name, _)| name.contains('/')).collect();
    assert!(sources.len() > 100);
    sources
}

fn layer_of(folder: &str) -> usize {
    LAYERS.iter().position(|layer| layer.contains(&folder)).unwrap_or_else(|| panic!("{folder} has no layer"))
}

/// The names that follow `prefix::` in a file, those in a `{…}` list included.
fn imported(text: &str, prefix: &str) -> Vec<String> {
    let pattern = Regex::new(&format!(r"[^:$]\b{prefix}::(?:(\w+)|\{{([^}}]*)\}})")).unwrap();
    let lists = pattern.captures_iter(text).map(|found| found.get(1).or(found.get(2)).unwrap().as_str());
    lists
        .flat_map(|list| list.split(','))
        .map(|name| name.trim().to_owned())
        .filter(|name| !name.is_empty())
        .collect()
}

#[test]
fn folders_import_only_from_lower_layers() {
    for (name, text) in sources() {
        let own = name.split('/').next().unwrap();
        for other in imported(&text, "crate").iter().filter(|other| *other != own) {
            assert!(layer_of(other) < layer_of(own), "{name} imports {other}");
        }
    }
}

#[test]
fn files_of_one_folder_do_not_import_each_other_in_a_circle() {
    let mut imports = BTreeMap::<String, BTreeSet<String>>::new();
    for (name, text) in sources() {
        let module = name.trim_end_matches("/mod");
        let Some((parent, _)) = module.rsplit_once('/') else { continue };
        let siblings = imported(&text, "super").into_iter().map(|other| format!("{parent}/{other}"));
        imports.entry(module.to_owned()).or_default().extend(siblings);
    }
    // Take away the files that import nothing that is left. Only a circle can remain.
    while let Some(leaf) =
        imports.iter().find(|(_, others)| others.iter().all(|other| !imports.contains_key(other)))
    {
        let leaf = leaf.0.clone();
        imports.remove(&leaf);
    }
    assert!(imports.is_empty(), "{imports:#?}");
}

#[test]
fn no_code_outside_hosts_names_a_host() {
    let sources = sources();
    let folders = sources.iter().filter_map(|(name, _)| name.strip_prefix("hosts/")?.split_once('/'));
    let words: BTreeSet<&str> = folders.map(|(host, _)| host).chain(["rollout", "subagents"]).collect();
    assert!(words.len() > 2);
    for (name, text) in sources.iter().filter(|(name, _)| !name.starts_with("hosts/")) {
        let text = text.to_lowercase();
        assert_eq!(words.iter().find(|word| text.contains(**word)), None, "in {name}");
    }
}

#[test]
fn rules_and_their_input_use_no_file_environment_or_clock() {
    let outside = Regex::new(r"\b(fs|env|process)::|::now\(").unwrap();
    for (name, text) in sources() {
        if ["rules/", "roster/", "model/"].iter().any(|folder| name.starts_with(folder)) {
            assert_eq!(outside.find(&text).map(|found| found.as_str()), None, "in {name}");
        }
    }
}
