//! The commands that keep the registry.

use serde_json::{Value, json};

use crate::project::{Project, ago};

pub const REGISTRY: &str = "data/active-agents.json";
pub const LOG: &str = "data/teardown.jsonl";

impl Project {
    /// The log's lines, or none where there is no log.
    pub fn log_lines(&self) -> Vec<Value> {
        let text = std::fs::read_to_string(self.path(LOG)).unwrap_or_default();
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn records(&self) -> Vec<Value> {
        serde_json::from_str::<Value>(&self.read(REGISTRY)).unwrap()["agents"].as_array().unwrap().clone()
    }

    pub fn names_in(&self, folder: &str) -> Vec<String> {
        let entries = self.path(folder).read_dir().unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

/// A registry of these ids, each dispatched that many minutes ago.
pub fn registry_of(agents: &[(&str, u64)]) -> String {
    let record = |&(id, minutes): &(&str, u64)| json!({"agent_id": id, "dispatch_time": ago(minutes)});
    json!({"agents": agents.iter().map(record).collect::<Vec<_>>()}).to_string()
}

pub fn texts<'a>(values: &'a [Value], key: &str) -> Vec<&'a str> {
    values.iter().filter_map(|value| value[key].as_str()).collect()
}

#[test]
fn an_agent_is_registered_replaced_and_cleaned_up() {
    let project = Project::new();
    let printed = project.at_now(&["register", "p8-a", r#"{"task": "登录"}"#]).exits(0).json();
    assert_eq!(printed, json!({"registered": true, "agent_id": "p8-a", "total": 1}));
    project.at_now(&["register", "p8-b"]).exits(0);
    assert_eq!(project.at_now(&["register", "p8-a", r#"{"try": 2}"#]).json()["total"], 2);
    let record = json!({"agent_id": "p8-a", "registered_at": "2026-06-15T12:00:00+00:00", "try": 2});
    assert_eq!(project.records()[0], record);

    project.file("data/agent-p8-a.state", "");
    let printed = project.at_now(&["cleanup", "p8-a", "done"]).exits(0).json();
    let expected =
        json!({"cleanup": true, "agent_id": "p8-a", "reason": "done", "remaining": 1, "state_cleaned": true});
    assert_eq!(printed, expected);
    project.at_now(&["cleanup", "p8-a", "again"]).exits(0);
    let time = &record["registered_at"];
    let line =
        json!({"agent": "p8-a", "reason": "done", "ts": time, "record": record, "registered_at": time});
    let first = json!({"agent_id": "p8-a", "registered_at": time, "task": "登录"});
    let replaced = json!({"event": "record_replaced", "about": "p8-a", "ts": time, "record": first});
    assert_eq!(project.log_lines(), [replaced, line]);
    assert_eq!(project.names_in("data"), ["active-agents.json", "teardown.jsonl"]);
}

#[test]
fn an_id_that_was_never_registered_is_logged_once() {
    let project = Project::new();
    for _ in 0..2 {
        project.at_now(&["cleanup", "p7-a", "done"]).exits(0);
    }
    assert_eq!(texts(&project.log_lines(), "agent"), ["p7-a"]);
}

#[test]
fn teardown_all_releases_each_id_once_and_keeps_what_a_duplicate_held() {
    let project = Project::new();
    project.file(REGISTRY, registry_of(&[("a", 9), ("b", 5), ("a", 3)]));
    let printed = project.at_now(&["teardown-all"]).exits(0).json();
    assert_eq!((&printed["released"], &printed["reason"]), (&json!(2), &json!("cascade")));
    assert_eq!(printed["results"][1]["remaining"], 0);
    assert_eq!(texts(&project.log_lines(), "agent"), ["b", "a"]);
    assert!(project.read(LOG).contains(&ago(9)));
    assert_eq!(project.read(REGISTRY), r#"{"agents":[]}"#);
}

#[test]
fn a_new_record_looks_like_its_neighbours_and_leaves_no_trace() {
    let layouts = [
        (
            "[{\"id\":\"a\",\"spawn_time\":1781524000}]",
            ",{\"id\":\"b\",\"spawn_time\":\"2026-06-15T12:00:00+00:00\",\"registered_at\":\"2026-06-15T12:00:00+00:00\"}]",
        ),
        (
            "\u{feff}{\r\n\t\"agents\": [\r\n\t\t{ \"agent\": \"a\", \"n\": 1.50 }\r\n\t],\r\n\t\"z\": \"\\u4e2d\"\r\n}",
            "},\r\n\t\t{ \"agent\": \"b\", \"registered_at\": \"2026-06-15T12:00:00+00:00\" }\r\n\t],",
        ),
        (
            "{\n    \"agents\": []\n}\n",
            "[\n        {\n            \"agent_id\": \"b\",\n            \"registered_at\"",
        ),
    ];
    for (before, added) in layouts {
        let project = Project::new();
        project.file(REGISTRY, before).at_now(&["register", "b"]).exits(0);
        assert!(project.read(REGISTRY).contains(added), "{}", project.read(REGISTRY));
        project.at_now(&["cleanup", "b", "done"]).exits(0);
        assert_eq!(project.read(REGISTRY), before);
    }
}

#[test]
fn converted_files_keep_their_line_ends() {
    let wide = |text: &str| -> Vec<u8> {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let project = Project::new();
    project.file(REGISTRY, b"[{\"id\":\"a\"},{\"id\":\"\xba\xf3\xb6\xcb\"}]").file(LOG, wide("{}\r\n{}"));
    project.at_now(&["cleanup", "a", "完成"]).exits(0);
    assert_eq!(project.read(REGISTRY), r#"[{"id":"后端"}]"#);
    let line = r#"{"agent":"a","reason":"完成","ts":"2026-06-15T12:00:00+00:00","record":{"id":"a"}}"#;
    assert_eq!(project.read(LOG), format!("{{}}\r\n{{}}\r\n{line}\r\n"));
}

#[test]
fn touch_sets_the_heartbeat_and_the_state_file() {
    let project = Project::new();
    project.file(REGISTRY, r#"[{"id": "a", "heartbeat": 5}, {"id": "b"}]"#).aged(
        "data/agent-a.state",
        90,
        "mine",
    );
    for id in ["a", "b"] {
        project.at_now(&["touch", id]).exits(0);
    }
    let now = "\"2026-06-15T12:00:00+00:00\"";
    let expected = format!(r#"[{{"id": "a", "heartbeat": {now}}}, {{"id": "b", "last_activity": {now}}}]"#);
    assert_eq!(project.read(REGISTRY), expected);
    let modified = project.path("data/agent-a.state").metadata().unwrap().modified().unwrap();
    assert_eq!(jiff::Timestamp::try_from(modified).unwrap().to_string(), ago(0));
    assert_eq!(project.read("data/agent-a.state"), "mine");
}

#[test]
fn bad_arguments_are_refused_and_make_nothing() {
    let project = Project::new();
    project.run(&["register", "a", "{oops"]).exits(2).complains("not valid JSON");
    project.run(&["register", "a", "[1]"]).exits(2).complains("must be an object");
    project.run(&["register", "a", r#"{"agent_id":"b"}"#]).exits(2).complains("another `agent_id`");
    project.run(&["register", "a", r#"{"dispatch_time":"soon"}"#]).exits(2).complains("cannot be read");
    project.run(&["cleanup", " ", "done"]).exits(2).complains("it is empty");
    project.run(&["touch", "a"]).exits(2).complains("a is not registered");
    project.run(&["teardown-all"]).exits(0);
    assert!(project.names_in(".").is_empty());
}
