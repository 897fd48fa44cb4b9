//! CodeBuddy, Qwen Code, OpenCode, Copilot CLI and Gemini CLI, from the `cart` recordings in `tests/fixtures`.

mod hooks;
mod opencode;
mod records;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::project::{Project, Run};

/// The day after the recordings were made.
const LATER: &str = "2026-12-26T12:00:00Z";
const HOSTS: [&str; 5] = ["codebuddy", "qwen", "opencode", "copilot", "gemini"];
const BOTH_FAULTS: [&str; 2] = ["missing-release", "recursive-dispatch"];

/// A host's recording, moved from `/home/dev` into a scratch project and its home.
struct Cart {
    source: PathBuf,
    project: Project,
    /// Where the host keeps the session's files.
    sessions: PathBuf,
    /// The session's own file.
    root: PathBuf,
}

impl Cart {
    fn new(host: &str) -> Self {
        let project = Project::new();
        let folder = project.root.to_string_lossy().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        let sessions = project.home.join(match host {
            "codebuddy" => format!(".codebuddy/projects/{}", folder.trim_matches('-')),
            "qwen" => format!(".qwen/projects/{folder}"),
            "copilot" => ".copilot/session-state".into(),
            "gemini" => ".gemini/tmp/shop".into(),
            _ => ".local/share/opencode".into(),
        });
        let mut versions =
            Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(host).read_dir().unwrap();
        let source = versions.next().unwrap().unwrap().path().join("cart");
        let mut cart = Self { source, root: sessions.join("opencode.db"), project, sessions };
        if host == "opencode" {
            fs::create_dir_all(&cart.sessions).unwrap();
            cart.database().execute_batch(&cart.read("opencode.sql")).unwrap();
            return cart;
        }
        let names = files_under(&cart.source.join("sessions"));
        for name in &names {
            cart.project.file(cart.sessions.join(name), cart.read(Path::new("sessions").join(name)));
        }
        let transcripts = names.iter().filter(|name| name.extension().is_some_and(|it| it == "jsonl"));
        cart.root = cart.sessions.join(transcripts.min_by_key(|name| name.components().count()).unwrap());
        cart
    }

    fn read(&self, file: impl AsRef<Path>) -> String {
        let root = self.project.root.to_string_lossy().replace('\\', "/");
        fs::read_to_string(self.source.join(file)).unwrap().replace("/home/dev/shop", &root)
    }

    fn database(&self) -> rusqlite::Connection {
        let connection = rusqlite::Connection::open(&self.root).unwrap();
        connection.pragma_update(None, "foreign_keys", false).unwrap();
        connection
    }

    fn append(&self, records: &[Value]) {
        let lines: String = records.iter().map(|record| format!("{record}\n")).collect();
        self.project.file(&self.root, self.project.read(&self.root) + &lines);
    }

    fn run(&self, args: &[&str]) -> Run {
        self.project.run(&[args, &["--format", "json", "--now", LATER]].concat())
    }

    fn rules(&self, args: &[&str]) -> Vec<String> {
        rules_in(&self.run(args))
    }
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    entries
        .filter(|it| it.file_type().is_file())
        .map(|it| it.path().strip_prefix(folder).unwrap().into())
        .collect()
}

fn rules_in(run: &Run) -> Vec<String> {
    let findings = run.json()["findings"].as_array().unwrap().clone();
    let mut rules: Vec<String> =
        findings.iter().map(|found| found["rule"].as_str().unwrap().into()).collect();
    rules.sort();
    rules
}

/// These keys of each agent in a tree.
fn agents_in(run: Run, keys: &[&str]) -> Vec<String> {
    let report = run.exits(0).json();
    let agents = report["sessions"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|session| session["agents"].as_array().unwrap());
    agents
        .map(|agent| Vec::from_iter(keys.iter().map(|key| agent[key].to_string().replace('"', ""))).join(" "))
        .collect()
}

#[test]
fn a_session_is_found_in_the_history_under_a_folder_and_by_name() {
    for host in HOSTS {
        let cart = Cart::new(host);
        // Gemini's agents cannot dispatch.
        let expected = &BOTH_FAULTS[..if host == "gemini" { 1 } else { 2 }];
        for args in [
            &["audit"][..],
            &["check", cart.sessions.to_str().unwrap()],
            &["check", cart.root.to_str().unwrap()],
        ] {
            let run = cart.run(args).exits(1);
            assert_eq!(rules_in(&run), expected, "{host} {args:?}");
            assert_eq!(run.json()["summary"]["transcripts"], 1, "{host} {args:?}");
            assert!(!run.stderr.contains("note"), "{host}: {}", run.stderr);
        }
    }
}

#[test]
fn each_agent_has_its_depth_and_its_own_tokens() {
    for host in HOSTS {
        let cart = Cart::new(host);
        let agents = agents_in(cart.run(&["tree"]), &["depth", "state"]);
        let nested = ["1 returned", "2 returned", "3 returned"];
        assert_eq!(agents, nested[..if host == "gemini" { 1 } else { 3 }], "{host}");
        if host != "gemini" {
            cart.project.run(&["audit"]).prints("120 spent by recursive agents");
        }
    }
}

#[test]
fn another_project_s_sessions_are_left_out() {
    for host in HOSTS {
        let cart = Cart::new(host);
        let other = cart.project.file("../other/teardown.toml", "").path("../other");
        let audit = |flags: &[&str]| {
            let mut command = cart.project.command(crate::project::PROGRAM);
            Run::of(
                command.current_dir(&other).args(["audit", "--format", "json", "--now", LATER]).args(flags),
            )
            .json()
        };
        assert_eq!(audit(&[])["summary"]["transcripts"], 0, "{host}");
        assert_eq!(audit(&["--all"])["summary"]["transcripts"], 1, "{host}");
    }
}

#[test]
fn what_a_host_prints_is_read_as_its_own() {
    for (host, format) in HOSTS.into_iter().zip(["CodeBuddy", "Qwen", "opencode run", "Copilot", "Gemini"]) {
        let cart = Cart::new(host);
        cart.project.file("run.jsonl", cart.read("stdout.jsonl"));
        cart.project.run(&["check", "-v", "run.jsonl"]).exits(1).prints("missing-release").prints(format);
        assert_eq!(
            agents_in(cart.run(&["tree", "run.jsonl"]), &["name", "state"])[0],
            "p8-cart returned",
            "{host}"
        );
    }
}

#[test]
fn a_record_of_an_unknown_type_is_named_and_hides_nothing() {
    for host in ["codebuddy", "qwen", "copilot", "gemini"] {
        let cart = Cart::new(host);
        cart.append(&[json!({"type": "hologram", "id": "h"})]);
        let run =
            cart.project.run(&["check", cart.root.to_str().unwrap()]).exits(1).prints("missing-release");
        run.prints("`hologram`").prints(cart.root.file_name().unwrap().to_str().unwrap());
    }
}

#[test]
fn a_file_of_no_known_format_is_not_input() {
    let project = Project::new();
    project.file("sessions/a.jsonl", r#"{"type": "user", "uuid": "u", "message": {"pieces": ["Go."]}}"#);
    project.run(&["check", "sessions/a.jsonl"]).exits(0).prints("no known format");
    project.run(&["check", "--require-input", "sessions/a.jsonl"]).exits(2);
    project.file("sessions/b.md", "Hello.").run(&["check", "--require-input", "sessions"]).exits(0);
}
