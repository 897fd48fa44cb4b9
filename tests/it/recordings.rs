//! Recordings of real hosts, from `tests/fixtures`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::project::{Project, Run};
use crate::registry::{REGISTRY, texts};

/// The day after the recordings were made.
const LATER: &str = "2026-12-26T12:00:00Z";

const TEAM: &str = "claude/2.1.358/team";
const TOOLS_V1: &str = "codex/0.177.3/tools-v1";
const TOOLS_V2: &str = "codex/0.177.3/tools-v2";

/// A recording, moved from `/home/dev` into a scratch project and its home.
struct Recording {
    host: &'static str,
    source: PathBuf,
    project: Project,
    /// Where the host keeps the session's files.
    sessions: PathBuf,
}

impl Recording {
    fn new(name: &'static str) -> Self {
        let (host, project) = (name.split('/').next().unwrap(), Project::new());
        let folder = project.root.to_string_lossy().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        let sessions = match host {
            "claude" => project.home.join(".claude/projects").join(folder),
            _ => project.home.join(".codex/sessions"),
        };
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name);
        Self { host, source, project, sessions }
    }

    fn read(&self, file: impl AsRef<Path>) -> String {
        let escaped = |path: &Path| json!(path).to_string().trim_matches('"').to_owned();
        fs::read_to_string(self.source.join(file))
            .unwrap()
            .replace("/home/dev/.claude/projects/-home-dev-shop", &escaped(&self.sessions))
            .replace("/home/dev/.codex/sessions", &escaped(&self.sessions))
            .replace("/home/dev/shop", &escaped(&self.project.root))
    }

    /// Writes the first lines of one of the session's files.
    fn write(&self, name: &Path, lines: usize) {
        let text = self.read(Path::new("sessions").join(name));
        self.project
            .file(self.sessions.join(name), text.split_inclusive('\n').take(lines).collect::<String>());
    }

    fn finished(self) -> Self {
        let source = self.source.join("sessions");
        for entry in walkdir::WalkDir::new(&source).into_iter().map(Result::unwrap) {
            if entry.file_type().is_file() {
                self.write(entry.path().strip_prefix(&source).unwrap(), usize::MAX);
            }
        }
        self
    }

    fn run(&self, args: &[&str]) -> Run {
        self.project.run(&[args, &["--format", "json", "--now", LATER]].concat())
    }

    /// Asserts what `check` and `audit` find, as rule, the end of the file's name, and line.
    #[track_caller]
    fn finds(&self, expected: &[(&str, &str, u64)]) {
        for args in [&["check", self.sessions.to_str().unwrap()][..], &["audit"]] {
            let run = self.run(args);
            let report = run.json();
            let paths = texts(report["findings"].as_array().unwrap(), "path");
            let path = |end| paths.iter().copied().find(|path| path.ends_with(end)).unwrap_or(end);
            run.finds(&expected.iter().map(|&(rule, end, line)| (rule, path(end), line)).collect::<Vec<_>>());
            assert_eq!(report["summary"]["transcripts"], 1, "{args:?}");
        }
    }

    /// Each agent's depth, name and state.
    fn tree(&self, path: impl AsRef<Path>) -> Vec<String> {
        let report = self.run(&["tree", path.as_ref().to_str().unwrap()]).exits(0).json();
        let sessions = report["sessions"].as_array().unwrap();
        let agents = sessions.iter().flat_map(|session| session["agents"].as_array().unwrap());
        agents.map(|it| format!("{} {} {}", it["depth"], it["name"], it["state"]).replace('"', "")).collect()
    }

    /// Checks what the host printed.
    fn check_stdout(&self) -> Run {
        self.project.file("stdout.jsonl", self.read("stdout.jsonl"));
        self.run(&["check", "stdout.jsonl"])
    }

    /// Sends each payload with the files as they then were. Returns each event, who is registered after it
    /// and any reply, and then the log.
    fn replay(&self) -> String {
        self.project.file(REGISTRY, r#"{"agents": []}"#);
        let mut said = String::new();
        for line in self.read("hooks.jsonl").lines() {
            let call: Value = serde_json::from_str(line).unwrap();
            for (name, lines) in
                serde_json::from_value::<BTreeMap<PathBuf, usize>>(call["lines"].clone()).unwrap()
            {
                self.write(&name, lines);
            }
            let args = ["hook", self.host, "--now", call["time"].as_str().unwrap()];
            let run = self.project.run_with_input(&args, call["payload"].to_string());
            let registered: Vec<_> = self.project.records().iter().map(name_or_id).collect();
            let event = call["payload"]["hook_event_name"].as_str().unwrap();
            said += &format!("{event}: exit {}, registered [{}]\n", run.status, registered.join(", "));
            // The command that it suggests holds the scratch path.
            let reply = run.stdout.lines().chain(run.stderr.lines()).filter(|line| !line.contains(".jsonl"));
            said.extend(reply.map(|line| format!("    {line}\n")));
        }
        for line in self.project.log_lines() {
            said += &format!("logged {}: {}\n", name_or_id(&line), line["reason"].as_str().unwrap());
        }
        assert_eq!(self.project.names_in("data"), ["active-agents.json", "teardown.jsonl"]);
        said
    }
}

fn name_or_id(entry: &Value) -> String {
    ["name", "agent_id", "agent"].iter().find_map(|key| entry[key].as_str()).unwrap().to_owned()
}

const TEAM_TREE: [&str; 4] =
    ["1 p8-cart released", "2 p7-tax returned", "3 Find the rate returned", "1 p8-mail returned"];

#[test]
fn claude_code_s_files() {
    let recording = Recording::new(TEAM).finished();
    recording.finds(&[
        ("missing-release", "325cbc1dbad5.jsonl", 15),
        ("recursive-dispatch", "agent-ab437566f05ac48f2.jsonl", 2),
    ]);
    assert_eq!(recording.tree(&recording.sessions), TEAM_TREE);
}

#[test]
fn claude_code_s_stream_json() {
    let recording = Recording::new(TEAM);
    recording
        .check_stdout()
        .finds(&[("recursive-dispatch", "stdout.jsonl", 11), ("missing-release", "stdout.jsonl", 31)]);
    assert_eq!(recording.tree("stdout.jsonl"), TEAM_TREE);
}

#[test]
fn codex_s_rollouts_with_version_1_tools() {
    let recording = Recording::new(TOOLS_V1).finished();
    recording.finds(&[("unclosed-agent", "385309311355.jsonl", 5)]);
    assert_eq!(recording.tree(&recording.sessions), ["1 Hooke returned", "1 Russell released"]);
}

#[test]
fn codex_s_rollouts_with_version_2_tools() {
    let recording = Recording::new(TOOLS_V2).finished();
    recording.finds(&[
        ("missing-release", "4f418d7d21a1.jsonl", 15),
        ("recursive-dispatch", "2783dfecb6fe.jsonl", 5),
    ]);
    assert_eq!(
        recording.tree(&recording.sessions),
        ["1 p8_cart returned", "2 p7_tax returned", "3 rate returned"]
    );
}

#[test]
fn codex_s_exec_json() {
    Recording::new(TOOLS_V2).check_stdout().finds(&[("missing-release", "stdout.jsonl", 9)]);
    let recording = Recording::new(TOOLS_V1);
    recording.check_stdout().finds(&[]);
    assert_eq!(
        recording.tree("stdout.jsonl"),
        ["1 @@photos Resize the photos. returned", "1 @@prices Round the prices. released"]
    );
}

#[test]
fn claude_code_s_hooks() {
    insta::assert_snapshot!(Recording::new(TEAM).replay());
}

#[test]
fn codex_s_hooks_with_version_1_tools() {
    insta::assert_snapshot!(Recording::new(TOOLS_V1).replay());
}

#[test]
fn codex_s_hooks_with_version_2_tools() {
    insta::assert_snapshot!(Recording::new(TOOLS_V2).replay());
}
