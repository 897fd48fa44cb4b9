//! Seeded Claude Code sessions that are shaped like real ones, with a known number of faults.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use fastrand::Rng;

use crate::Result;
use crate::measure::Faults;

pub const MB: u64 = 1_000_000;

/// Already escaped. Tool results are mostly source code, with an escape every twenty or thirty bytes.
const SOURCE_LINES: [&str; 10] = [
    r#"    let total = items.iter().map(|item| item.price * item.count).sum();\n"#,
    r#"import { useState } from \"react\";\n"#,
    r#"\t\tif err != nil {\n"#,
    r#"    }\n"#,
    r#"\n"#,
    r#"  128→  return <Row key={order.id} className=\"order\" />;\n"#,
    r#"// 结算前先校验库存，失败则回滚整个订单\n"#,
    r#"test checkout::rejects_an_empty_cart ... \u001b[32mok\u001b[0m\n"#,
    r#"The service retries three times and then gives the order to the queue for a person to look at.\n"#,
    r#"src/billing/invoice.py:42:    def render(self, template: str) -> bytes:\n"#,
];

pub struct Corpus {
    rng: Rng,
    pub bytes: u64,
    pub planted: Faults,
    /// Of the first lines.
    lengths: Vec<u32>,
    text: String,
    serial: u64,
}

/// One agent's file.
struct Voice {
    file: BufWriter<File>,
    /// The keys that every record of it has.
    envelope: String,
}

impl Corpus {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let text = (0..4000).map(|_| SOURCE_LINES[rng.usize(..SOURCE_LINES.len())]).collect();
        Self { rng, bytes: 0, planted: Faults::new(), lengths: Vec::new(), text, serial: 0 }
    }

    /// Sessions of up to 4 MB in twenty projects, under `folder/projects`.
    pub fn fill(&mut self, folder: &Path, bytes: u64) -> Result<()> {
        while self.bytes < bytes {
            let (project, size) = (self.rng.u8(..20), (self.rng.f64().powi(3) * 4e6) as u64);
            let agents = self.rng.usize(..4);
            self.session(&folder.join(format!("projects/-code-shop{project}")), size, agents, 60_000)?;
        }
        Ok(())
    }

    /// The median length of a line, the length that one in a hundred passes, and the longest.
    pub fn line_lengths(&mut self) -> [u32; 3] {
        self.lengths.sort_unstable();
        [50, 99, 100].map(|percent| self.lengths[(self.lengths.len() - 1) * percent / 100])
    }

    /// Returns the session's id.
    pub fn session(&mut self, project: &Path, bytes: u64, agents: usize, agent_bytes: u64) -> Result<String> {
        let session = self.uuid();
        let mut lead = Voice::new(&project.join(format!("{session}.jsonl")), &session, None)?;
        self.record(&mut lead, "user", r#"{"role":"user","content":"Build the checkout."}"#, "")?;
        for number in 0..agents {
            self.work(&mut lead, bytes / (agents as u64 + 1))?;
            self.delegate(&mut lead, &project.join(&session), &format!("p8-part{number}"), agent_bytes)?;
        }
        self.work(&mut lead, bytes / (agents as u64 + 1))?;
        if self.rng.u8(..25) == 0 {
            writeln!(lead.file, r#"{{"type":"assistant","message":{{"content":"cut sh"#)?;
            self.plant("malformed-jsonl");
        }
        self.say(&mut lead, "The checkout is built.")?;
        lead.file.flush()?;
        Ok(session)
    }

    fn delegate(&mut self, lead: &mut Voice, folder: &Path, name: &str, bytes: u64) -> Result<()> {
        let (call, agent) = self.dispatch(lead, name)?;
        if bytes > 0 {
            let session = folder.file_name().unwrap_or_default().to_string_lossy();
            let mut voice =
                Voice::new(&folder.join(format!("subagents/agent-{agent}.jsonl")), &session, Some(&agent))?;
            fs::write(
                folder.join(format!("subagents/agent-{agent}.meta.json")),
                format!(r#"{{"toolUseId":"{call}"}}"#),
            )?;
            self.record(&mut voice, "user", r#"{"role":"user","content":"Do your part."}"#, "")?;
            self.work(&mut voice, bytes)?;
            if self.rng.u8(..20) == 0 {
                let (call, peer) = self.dispatch(&mut voice, "p8-peer")?;
                self.hand_back(&mut voice, &call, &peer)?;
                self.plant("recursive-dispatch");
            }
            self.say(&mut voice, "My part is done.")?;
            voice.file.flush()?;
        }
        self.hand_back(lead, &call, &agent)?;
        if self.rng.u8(..10) == 0 {
            self.plant("missing-release");
            // Escaped, so that no search of the raw bytes can find it.
            return self.say(lead, &format!(r"\u005bP9-\u9a8c\u6536] {name} \u901a\u8fc7"));
        }
        self.say(lead, &format!(r"[P9-验收] {name} 通过\n[TEARDOWN] {name} | reason: all_tasks_completed"))
    }

    fn dispatch(&mut self, voice: &mut Voice, name: &str) -> Result<(String, String)> {
        let input = format!(
            r#"{{"description":"{name} of the checkout","subagent_type":"general-purpose","prompt":"Do your part."}}"#
        );
        Ok((self.call(voice, "Agent", &input)?, format!("a{:016x}", self.rng.u64(..))))
    }

    fn hand_back(&mut self, voice: &mut Voice, call: &str, agent: &str) -> Result<()> {
        self.result(
            voice,
            call,
            "My part is done.",
            &format!(r#"{{"status":"completed","agentId":"{agent}"}}"#),
        )
    }

    /// Tool calls and their results, and now and then some words.
    fn work(&mut self, voice: &mut Voice, bytes: u64) -> Result<()> {
        let until = self.bytes + bytes;
        while self.bytes < until {
            if self.rng.u8(..4) == 0 {
                let length = self.rng.usize(40..900);
                let words = format!(r"I will read the order code [next].\n{}", self.source(length));
                self.say(voice, &words)?;
            }
            let call = self.call(voice, "Read", r#"{"file_path":"/code/shop/src/billing/invoice.py"}"#)?;
            let normal = (0..12).map(|_| self.rng.f64()).sum::<f64>() - 6.0;
            let length =
                if self.rng.u16(..4000) == 0 { 1e6 } else { (600.0 * (1.87 * normal).exp()).min(3e5) };
            // Claude Code stores a result twice.
            let content = self.source(length as usize);
            self.result(
                voice,
                &call,
                &content,
                &format!(r#"{{"type":"text","file":{{"content":"{content}","numLines":40}}}}"#),
            )?;
        }
        Ok(())
    }

    fn source(&mut self, length: usize) -> String {
        let mut text = String::new();
        while text.len() < length {
            let rest = &self.text[self.text.ceil_char_boundary(self.rng.usize(..self.text.len() / 2))..];
            let lines = rest.split_inclusive(r"\n").skip(1);
            for line in lines {
                text.push_str(line);
                if text.len() >= length {
                    break;
                }
            }
        }
        text
    }

    fn say(&mut self, voice: &mut Voice, words: &str) -> Result<()> {
        self.reply(voice, &format!(r#"{{"type":"text","text":"{words}"}}"#))
    }

    fn call(&mut self, voice: &mut Voice, tool: &str, input: &str) -> Result<String> {
        let call = format!("toolu_{:024x}", self.rng.u64(..));
        self.reply(
            voice,
            &format!(r#"{{"type":"tool_use","id":"{call}","name":"{tool}","input":{input}}}"#),
        )?;
        Ok(call)
    }

    fn reply(&mut self, voice: &mut Voice, block: &str) -> Result<()> {
        let usage = r#"{"input_tokens":4,"cache_creation_input_tokens":912,"cache_read_input_tokens":30411,"cache_creation":{"ephemeral_5m_input_tokens":912,"ephemeral_1h_input_tokens":0},"output_tokens":88,"service_tier":"standard"}"#;
        let id = self.rng.u64(..);
        let message = format!(
            r#"{{"model":"claude-sonnet-4-5-20250929","id":"msg_{id:024x}","type":"message","role":"assistant","content":[{block}],"stop_reason":null,"stop_sequence":null,"usage":{usage}}}"#
        );
        self.record(voice, "assistant", &message, &format!(r#","requestId":"req_{id:024x}""#))
    }

    fn result(&mut self, voice: &mut Voice, call: &str, content: &str, details: &str) -> Result<()> {
        let message = format!(
            r#"{{"role":"user","content":[{{"tool_use_id":"{call}","type":"tool_result","content":"{content}"}}]}}"#
        );
        self.record(voice, "user", &message, &format!(r#","toolUseResult":{details}"#))
    }

    fn record(&mut self, voice: &mut Voice, kind: &str, message: &str, more: &str) -> Result<()> {
        self.serial += 1;
        let time = jiff::Timestamp::from_millisecond(1_780_000_000_000 + self.serial as i64 * 7)?;
        let (parent, uuid, envelope) = (self.uuid(), self.uuid(), &voice.envelope);
        let line = format!(
            "{{\"parentUuid\":\"{parent}\",{envelope},\"message\":{message},\"type\":\"{kind}\",\"uuid\":\"{uuid}\",\"timestamp\":\"{time:.3}\"{more}}}\n"
        );
        self.bytes += line.len() as u64;
        if self.lengths.len() < 200_000 {
            self.lengths.push(line.len() as u32);
        }
        Ok(voice.file.write_all(line.as_bytes())?)
    }

    fn uuid(&mut self) -> String {
        let hex = format!("{:032x}", self.rng.u128(..));
        [&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]].join("-")
    }

    fn plant(&mut self, rule: &str) {
        *self.planted.entry(rule.to_owned()).or_default() += 1;
    }
}

impl Voice {
    fn new(path: &Path, session: &str, agent: Option<&str>) -> Result<Self> {
        path.parent().map(fs::create_dir_all).transpose()?;
        let who = agent.map_or(r#""isSidechain":false"#.to_owned(), |id| {
            format!(r#""isSidechain":true,"agentId":"{id}""#)
        });
        let envelope = format!(
            r#"{who},"userType":"external","cwd":"/code/shop","sessionId":"{session}","version":"2.1.0","gitBranch":"feature/checkout","entrypoint":"cli","permissionMode":"default","promptId":"{session}","slug":"build-the-checkout-service""#
        );
        Ok(Self { file: BufWriter::new(File::create(path)?), envelope })
    }
}
