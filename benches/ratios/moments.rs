//! What people wait for many times a day: hooks, `status` and a commit.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::Result;
use crate::corpus::{Corpus, MB};
use crate::growth::write_lines;
use crate::measure::{Bench, Faults, print_ratio, run, side_by_side};

const AGENTS: usize = 100;

pub fn hooks(bench: &Bench) -> Result<()> {
    let (project, sessions) = (bench.folder("hooks")?, bench.folder("hooks-sessions")?);
    let project = &project.0;
    let session = Corpus::new(bench.seed).session(&sessions.0, 100 * MB, 20, 60_000)?;
    bench.git(project, &["init", "--quiet"])?;
    for number in 0..AGENTS {
        let record = json!({"session_id": session, "name": format!("p8-task{number}")});
        run(&mut bench.teardown(&["register", &format!("a{number}"), &record.to_string()], project))?;
        fs::write(project.join(format!("data/agent-a{number}.state")), "")?;
    }
    let hook = |event: &str| -> Result<Command> {
        let payload = json!({
            "hook_event_name": event, "session_id": session, "cwd": project,  "tool_name": "Bash",
            "transcript_path": sessions.0.join(format!("{session}.jsonl")), "tool_input": {"command": "ls"},
        });
        fs::write(sessions.0.join("payload"), payload.to_string())?;
        let mut command = bench.teardown(&["hook", "claude"], project);
        command.stdin(File::open(sessions.0.join("payload"))?);
        Ok(command)
    };
    let version = || Ok(bench.teardown(&["--version"], project));
    let status = || Ok(bench.teardown(&["status"], project));
    let [base, lead, status] = side_by_side(301, [&version, &|| hook("PostToolUse"), &status])?;
    print_ratio("The lead's `PostToolUse` hook, 100 agents", lead, "`--version`", base, "3 or less");
    print_ratio("`status`, 100 agents", status, "`--version`", base, "3 or less");
    // A heartbeat makes its record name the long session, which `status` would then read.
    for (host, payload) in heartbeats(project, &sessions.0, &session)? {
        let (file, state) = (sessions.0.join("heartbeat"), project.join("data/agent-a7.state"));
        fs::write(&file, payload.to_string())?;
        let before = state.metadata()?.modified()?;
        let heartbeat = || {
            let mut command = bench.teardown(&["hook", host], project);
            command.stdin(File::open(&file)?).env("COPILOT_HOME", &sessions.0);
            Ok(command)
        };
        let [base, heartbeat] = side_by_side(301, [&version, &heartbeat])?;
        if state.metadata()?.modified()? == before {
            return Err(format!("{host}'s heartbeat did not touch its state file").into());
        }
        print_ratio(&format!("A heartbeat, `hook {host}`"), heartbeat, "`--version`", base, "1.5 or less");
    }

    for event in ["Stop", "SessionEnd"] {
        let quiet = || {
            hook(event).map(|mut command| {
                command.stderr(std::process::Stdio::null());
                command
            })
        };
        let [cost] = side_by_side(5, [&quiet])?;
        println!(
            "| The `{event}` hook, a 100 MB session | {:.1} ms | the host's 1 s | {:.2} | well under 1 |",
            cost.seconds * 1e3,
            cost.seconds
        );
    }
    Ok(())
}

/// What each host sends after a tool call of the agent `a7`. Gemini CLI has no such hook.
fn heartbeats(project: &Path, sessions: &Path, session: &str) -> Result<[(&'static str, Value); 5]> {
    let common = |transcript: String, more: (&str, &str)| {
        json!({
            "hook_event_name": "PostToolUse", "session_id": session, "cwd": project, "agent_id": "a7",
            "tool_name": "Bash", "tool_input": {"command": "ls"}, "transcript_path": sessions.join(transcript),
            "version": "1", more.0: more.1,
        })
    };
    write_lines(&sessions.join(format!("session-state/{session}/events.jsonl")), std::iter::empty())?;
    let copilot = json!({
        "sessionId": "a7", "agentId": "a7", "parentAgentId": session, "timestamp": 1, "cwd": project,
        "toolName": "bash", "toolArgs": {"command": "ls"}, "toolResult": {"resultType": "success"},
    });
    Ok([
        ("claude", common(format!("{session}.jsonl"), ("permission_mode", "default"))),
        ("codex", common(format!("rollout-{session}.jsonl"), ("turn_id", "t"))),
        ("codebuddy", common(format!("{session}.jsonl"), ("client", "CLI"))),
        ("qwen", common(format!("chats/{session}.jsonl"), ("permission_mode", "default"))),
        ("copilot", copilot),
    ])
}

/// The hooks that write, beside years of history and beside none.
pub fn hooks_with_long_log(bench: &Bench) -> Result<()> {
    let (long, empty, sessions) =
        (bench.folder("long-log")?, bench.folder("empty-log")?, bench.folder("log-sessions")?);
    let session = Corpus::new(bench.seed).session(&sessions.0, 0, 1, 0)?;
    let line = |number| format!(r#"{{"agent":"a{number}","reason":"returned","ts":"2020-01-01T00:00:00Z"}}"#);
    for (project, lines) in [(&long.0, 500_000), (&empty.0, 0)] {
        bench.git(project, &["init", "--quiet"])?;
        write_lines(&project.join("data/teardown.jsonl"), (0..lines).map(line))?;
        fs::write(project.join("data/active-agents.json"), "[]")?;
    }
    let hook = |event: &str, project: &Path| -> Result<Command> {
        let payload = json!({
            "hook_event_name": event, "session_id": session, "cwd": project,
            "agent_id": (event != "Stop").then_some("b1"),
            "transcript_path": sessions.0.join(format!("{session}.jsonl")),
        });
        fs::write(sessions.0.join("payload"), payload.to_string())?;
        let mut command = bench.teardown(&["hook", "claude"], project);
        command.stdin(File::open(sessions.0.join("payload"))?);
        Ok(command)
    };
    // The hook before it runs untimed, so that each round has something to write.
    for (before, event) in
        [("SubagentStop", "SubagentStart"), ("SubagentStart", "SubagentStop"), ("SubagentStop", "Stop")]
    {
        let timed = |project: &Path| run(&mut hook(before, project)?).and_then(|_| hook(event, project));
        let [with_log, without] = side_by_side(31, [&|| timed(&long.0), &|| timed(&empty.0)])?;
        print_ratio(
            &format!("`{event}`, a log of 500,000 lines"),
            with_log,
            "an empty log",
            without,
            "2 or less",
        );
    }
    Ok(())
}

pub fn staged(bench: &Bench) -> Result<()> {
    let project = bench.folder("staged")?;
    let project = &project.0;
    for module in 0..1000 {
        let folder = project.join(format!("src/area{}/module{module}", module % 30));
        fs::create_dir_all(&folder)?;
        (0..100)
            .try_for_each(|file| fs::write(folder.join(format!("file{file}.rs")), format!("// {file}\n")))?;
    }
    fs::create_dir(project.join("data"))?;
    fs::write(project.join("data/active-agents.json"), "{\"agents\": []}\n")?;
    bench.git(project, &["init", "--quiet"])?;
    bench.git(project, &["add", "--all"])?;
    bench.git(
        project,
        &[
            "-c",
            "user.name=Bench",
            "-c",
            "user.email=bench@example.com",
            "-c",
            "gc.auto=0",
            "commit",
            "--quiet",
            "-m",
            "Start",
        ],
    )?;
    fs::create_dir(project.join("transcripts"))?;
    fs::write(project.join("transcripts/today.md"), "[P9-验收] P8-cart 通过\n")?;
    // git reads files again while they are as new as its index, which would flatter us.
    std::thread::sleep(std::time::Duration::from_secs(2));
    bench.git(project, &["add", "transcripts"])?;
    bench.verify(project, &["--staged"], Some(&Faults::from([("missing-release".to_owned(), 1)])))?;
    let check = || Ok(bench.teardown(&["check", "--staged"], project));
    let [ours, theirs] = side_by_side(11, [&check, &|| Ok(bench.command("git", &["status"], project))])?;
    print_ratio("`check --staged`, 100,000 files", ours, "`git status`", theirs, "1 or less");
    Ok(())
}
