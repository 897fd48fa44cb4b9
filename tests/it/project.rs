//! A scratch project to run the program in, cut off from this machine's settings and clock.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};

use serde_json::Value;

/// The moment at which `check` and `at_now` judge everything.
pub const NOW: &str = "2026-06-15T12:00:00Z";
const NOW_SECONDS: u64 = 1_781_524_800;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_teardown");

/// The time stamp of that many minutes before `NOW`.
pub fn ago(minutes: u64) -> String {
    jiff::Timestamp::try_from(minutes_before_now(minutes)).unwrap().to_string()
}

fn minutes_before_now(minutes: u64) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs(NOW_SECONDS - minutes * 60)
}

pub struct Project {
    _scratch: tempfile::TempDir,
    pub root: PathBuf,
    /// The user's home, beside the project. From the project it is `../home`.
    pub home: PathBuf,
}

impl Project {
    pub fn new() -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let base = dunce::canonicalize(scratch.path()).unwrap();
        let (root, home) = (base.join("project"), base.join("home"));
        fs::create_dir(&root).unwrap();
        fs::create_dir(&home).unwrap();
        Self { _scratch: scratch, root, home }
    }

    /// A copy of a folder of this repository, such as `examples/faulty`.
    pub fn copy_of(folder: &str) -> Self {
        let project = Self::new();
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
        for entry in walkdir::WalkDir::new(&source).into_iter().map(Result::unwrap) {
            if entry.file_type().is_file() {
                project.file(entry.path().strip_prefix(&source).unwrap(), fs::read(entry.path()).unwrap());
            }
        }
        project
    }

    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.root.join(path)
    }

    /// Writes a file, and its folders, dated a minute before `NOW`.
    pub fn file(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        self.aged(path, 1, content)
    }

    /// Writes a file dated that many minutes before `NOW`.
    pub fn aged(&self, path: impl AsRef<Path>, minutes: u64, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let mut file = fs::File::create(path).unwrap();
        file.write_all(content.as_ref()).unwrap();
        file.set_modified(minutes_before_now(minutes)).unwrap();
        self
    }

    pub fn read(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// Any program, in the project, with a cleared environment and `teardown` first on its `PATH`.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let ours = Path::new(PROGRAM).parent().map(Path::to_owned);
        let path = std::env::join_paths(ours.into_iter().chain(std::env::split_paths(&inherited))).unwrap();
        let mut command = Command::new(program);
        command.current_dir(&self.root).env_clear().env("PATH", path).env("TZ", "UTC");
        command.env("HOME", &self.home).env("USERPROFILE", &self.home);
        command.env("APPDATA", self.home.join("Roaming")).env("LOCALAPPDATA", self.home.join("Local"));
        command.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CEILING_DIRECTORIES", self.root.parent().unwrap());
        for role in ["AUTHOR", "COMMITTER"] {
            command
                .env(format!("GIT_{role}_NAME"), "Test")
                .env(format!("GIT_{role}_EMAIL"), "test@example.com");
            command.env(format!("GIT_{role}_DATE"), ago(1));
        }
        for needed in ["SYSTEMROOT", "PATHEXT", "COMSPEC", "TEMP", "TMP", "LLVM_PROFILE_FILE"] {
            command.envs(std::env::var_os(needed).map(|value| (needed, value)));
        }
        command
    }

    /// `teardown` with exactly these arguments, on the real clock.
    pub fn run(&self, args: &[&str]) -> Run {
        self.run_with_input(args, "")
    }

    pub fn run_with_input(&self, args: &[&str], input: impl AsRef<[u8]>) -> Run {
        Run::with_input(self.command(PROGRAM).args(args), input.as_ref())
    }

    /// `teardown ARGS --now NOW`.
    pub fn at_now(&self, args: &[&str]) -> Run {
        self.run(&[args, &["--now", NOW]].concat())
    }

    /// `teardown check --format json ARGS --now NOW`.
    pub fn check(&self, args: &[&str]) -> Run {
        let mut run = self.at_now(&[&["check", "--format", "json"], args].concat());
        if args.first().is_none_or(|first| first.starts_with("--")) {
            let is_filled = |folder| self.path(folder).read_dir().is_ok_and(|mut all| all.next().is_some());
            let inputs = [("transcripts", "transcripts"), ("sessions", "transcripts"), ("data", "data_dirs")];
            run.must_read = inputs.iter().filter(|input| is_filled(input.0)).map(|input| input.1).collect();
        }
        run
    }

    /// A git command that has to succeed.
    #[track_caller]
    pub fn git(&self, args: &[&str]) -> Run {
        Run::of(self.command("git").args(args)).exits(0)
    }

    pub fn init_git(&self) -> &Self {
        self.git(&["init", "--quiet", "--initial-branch=main"]);
        self
    }

    /// Commits every file, dated that many minutes before `NOW`, and runs no hook.
    pub fn commit_all(&self, minutes: u64) -> &Self {
        self.git(&["add", "--all"]);
        let mut commit = self.command("git");
        commit.args(["commit", "--quiet", "--no-verify", "--message=Work"]);
        Run::of(commit.env("GIT_AUTHOR_DATE", ago(minutes)).env("GIT_COMMITTER_DATE", ago(minutes))).exits(0);
        self
    }
}

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
    /// The counts in the summary that the project's files must raise above zero.
    must_read: Vec<&'static str>,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        Self::with_input(command, b"")
    }

    pub fn with_input(command: &mut Command, input: &[u8]) -> Self {
        let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = piped.spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            // The program may end without reading it all.
            scope.spawn(move || stdin.write_all(input).ok());
            child.wait_with_output().unwrap()
        });
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let (stdout, stderr) = (text(&output.stdout), text(&output.stderr));
        assert!(!stderr.contains("panicked at"), "{stderr}");
        Self {
            status: output.status.code().expect("no signal ends it"),
            stdout,
            stderr,
            must_read: Vec::new(),
        }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "\nstdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that standard output holds `text`.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no `{text}` in:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that standard error holds `text`.
    #[track_caller]
    pub fn complains(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no `{text}` in:\n{}\nstdout:\n{}", self.stderr, self.stdout);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }

    /// The exit status that the findings of a JSON report call for.
    pub fn status_for_findings(&self) -> i32 {
        self.json()["findings"].as_array().unwrap().iter().any(|found| found["severity"] == "error").into()
    }

    /// As `lists`, and asserts that the input was read, since a skipped file has no findings either.
    #[track_caller]
    pub fn finds(self, expected: &[(&str, &str, u64)]) -> Self {
        let run = self.lists(expected);
        let summary = &run.json()["summary"];
        let was_read = |count: &str| summary[count].as_u64().unwrap() > 0;
        assert!(was_read("transcripts") || was_read("data_dirs"), "nothing was read: {run:#?}");
        assert!(run.must_read.iter().all(|count| was_read(count)), "some input was skipped: {run:#?}");
        let status = run.status_for_findings();
        run.exits(status)
    }

    /// Asserts the findings of a JSON report, as rule, path and line. A whole file's line is 0.
    #[track_caller]
    pub fn lists(self, expected: &[(&str, &str, u64)]) -> Self {
        let report = self.json();
        let found: Vec<_> = report["findings"].as_array().unwrap().iter().map(rule_path_line).collect();
        assert_eq!(found, expected, "\nstdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }
}

fn rule_path_line(finding: &Value) -> (&str, &str, u64) {
    let text = |key: &str| finding[key].as_str().unwrap();
    (text("rule"), text("path"), finding["line"].as_u64().unwrap_or(0))
}
