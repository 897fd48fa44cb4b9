//! Claude Code's screen, as `/export` or a terminal saves it: a bullet opens each block, and lines are wrapped.

use unicode_width::UnicodeWidthStr;

use crate::model::{AgentRef, EventKind};
use crate::protocol::{Line, Protocol, name};
use crate::transcript::{Dialogue, TextLayout};

const BULLETS: [char; 2] = ['●', '⏺'];
/// The host draws a built-in agent's dispatch under its type's name.
const DISPATCHERS: [&str; 5] = ["Task", "Agent", "Explore", "Plan", "general-purpose"];

pub fn is_screen(head: &str, protocol: &Protocol) -> bool {
    let has_banner = head
        .lines()
        .take(12)
        .any(|line| line.contains("Claude Code v") || line.contains("Welcome to Claude Code"));
    let has_bullet = head.lines().any(|line| line.starts_with(BULLETS));
    let has_call = head.contains('⎿')
        || head
            .lines()
            .filter_map(|line| line.strip_prefix(BULLETS))
            .any(|rest| call_of(rest.trim()).is_some());
    // A first line such as `> [P9-验收] …` is the protocol's narration, and not a prompt.
    let first = head.lines().find(|line| !line.trim().is_empty()).unwrap_or("");
    let is_prompt = first.starts_with('❯')
        || (first.starts_with("> ") && Line::new(first, protocol, &|_| false).tag().is_none());
    let has_roles = head.lines().any(|line| line.starts_with("Assistant:") || line.starts_with("User:"));
    has_banner && (has_bullet || !has_roles) || has_bullet && (has_call || is_prompt) && !has_roles
}

#[derive(Default)]
pub struct Screen {
    block: Block,
    /// The agent's line so far, which the next may continue, and the width of its last part.
    unfinished: Option<(u32, String, usize)>,
    widest: usize,
    /// The agents whose output is being drawn, outermost first, each with the column of its dispatch.
    callers: Vec<(usize, AgentRef)>,
}

#[derive(Default)]
enum Block {
    #[default]
    Other,
    Words,
    /// The list that answers the plugin's status command. It has no bullet, and its rows are not wrapped.
    Team,
    /// Under a dispatch, where its result is drawn.
    Dispatch(AgentRef),
    /// Under `2 background agents launched`, where each is a branch.
    Launches {
        have_finished: bool,
    },
}

impl TextLayout for Screen {
    fn line(&mut self, number: u32, text: &str, dialogue: &mut Dialogue<'_>) {
        if text.len() < 1024 && !text.contains('─') {
            self.widest = self.widest.max(text.trim_end().width());
        }
        if self.join(text, &dialogue.settings().protocol) {
            return;
        }
        self.finish(dialogue);
        let inner = text.trim_start();
        if inner.len() == text.len() && !inner.is_empty() {
            self.callers.clear();
        }
        if let Some(rest) = text.strip_prefix(BULLETS) {
            dialogue.start_turn(None);
            self.block = open_block(number, text, rest.trim(), dialogue);
            if let Block::Dispatch(agent) = &self.block {
                self.callers.push((0, agent.clone()));
            }
        } else if let Some(agent) = self.nested_dispatch(number, text, dialogue) {
            self.block = Block::Dispatch(agent);
        } else if let Some(prompt) = text.strip_prefix(['❯', '>']) {
            dialogue.start_turn(None);
            dialogue.prompt(number, prompt, None);
            self.block = if prompt.trim() == "/pua:team-status" { Block::Team } else { Block::Other };
        } else if matches!(self.block, Block::Team) {
            dialogue.line(number, text);
        } else if is_loose_narration(text, &dialogue.settings().protocol) {
            self.block = Block::Words;
        } else if text.starts_with(['✻', '∴', '✽', '╭']) {
            self.block = Block::Other;
        } else if let (Block::Launches { have_finished }, Some(branch)) =
            (&self.block, inner.strip_prefix(['├', '└']))
        {
            let branch = branch.trim_start_matches(['─', ' ']).split(" · ").next().unwrap_or("");
            let agent = dialogue.native_dispatch(number, text, "", branch);
            if *have_finished {
                dialogue.native_event(number, text, EventKind::Returned(agent));
            }
        } else if let Some(result) = inner
            .strip_prefix('⎿')
            .map(str::trim_start)
            .filter(|_| !matches!(self.block, Block::Launches { .. }))
        {
            match std::mem::take(&mut self.block) {
                Block::Dispatch(_) if result.starts_with("Error") => {
                    self.callers.pop();
                    dialogue.retract_dispatch()
                }
                Block::Dispatch(agent) if result.starts_with("Done") => {
                    dialogue.native_event(number, text, EventKind::Returned(agent))
                }
                Block::Dispatch(agent) if result.starts_with("Interrupted") => {
                    dialogue.native_event(number, text, EventKind::Stopped(agent))
                }
                _ => {}
            }
        }
        if let Some((_, agent)) = self.callers.last().filter(|_| text.starts_with(' ')) {
            dialogue.agent_output(number, text, agent);
        }
        if matches!(self.block, Block::Words) {
            self.unfinished = Some((number, text.to_owned(), text.trim_end().width()));
        }
    }

    fn finish(&mut self, dialogue: &mut Dialogue<'_>) {
        if let Some((number, text, _)) = self.unfinished.take() {
            dialogue.line(number, &text);
        }
    }
}

impl Screen {
    /// An agent's own calls are drawn under its dispatch, further to the right.
    fn nested_dispatch(&mut self, number: u32, text: &str, dialogue: &mut Dialogue<'_>) -> Option<AgentRef> {
        let call = text.trim_start_matches(|c: char| c.is_whitespace() || c == '⎿' || BULLETS.contains(&c));
        let (tool, argument) = call_of(call).filter(|_| call.trim_end().ends_with(')'))?;
        if self.callers.is_empty() || !is_dispatcher(tool) {
            return None;
        }
        let column = text[..text.len() - call.len()].chars().count();
        self.callers.truncate(self.callers.partition_point(|(left, _)| *left < column));
        let parent = self.callers.last()?.1.clone();
        let agent = dialogue.native_dispatch(number, text, tool, argument);
        dialogue.nest_dispatch(parent);
        self.callers.push((column, agent.clone()));
        Some(agent)
    }

    /// Joins a line to the one before, if the terminal's width broke them apart.
    fn join(&mut self, text: &str, protocol: &Protocol) -> bool {
        let Some((_, joined, width)) = &mut self.unfinished else { return false };
        let next = text.trim_start_matches([' ', '▎']);
        let opens_something = next
            .starts_with(['[', '【', '⎿', '`', '-', '*', '•', '>', '#', '|', '│', '┌', '├', '└'])
            && !joined.trim_end().ends_with([':', '：']);
        if !text.starts_with(' ')
            || next.trim().is_empty()
            || opens_something
            || joined.len() > 8192
            || !protocol.may_contain_marker(joined)
        {
            return false;
        }
        let line = Line::new(text, protocol, &|_| false);
        if line.tag().is_some_and(|tag| tag.is_upper_case)
            || line.is_item
            // A signal's target, with its bar, looks like a speaker in a log.
            || (line.speaker.is_some() && !joined.trim_end().ends_with(']'))
            || joined.trim_end().ends_with(['。', '.'])
        {
            return false;
        }
        let first_word =
            if next.starts_with(name::is_han) { 2 } else { next.split(' ').next().map_or(0, str::width) };
        let was_full = self.widest >= 40 && *width + 1 + first_word > self.widest;
        let ends_in_key = joined.ends_with("descendants:") || (joined.ends_with(':') && joined.contains('|'));
        if !was_full && !joined.ends_with([' ', '|', ',']) && !ends_in_key {
            return false;
        }
        let runs_on =
            joined.ends_with(name::is_han) && next.starts_with(name::is_han) || joined.ends_with(['-', '_']);
        *joined = [joined.trim_end(), if runs_on { "" } else { " " }, next].concat();
        *width = text.trim_end().width();
        true
    }
}

fn open_block(number: u32, text: &str, rest: &str, dialogue: &mut Dialogue<'_>) -> Block {
    if let Some((tool, argument)) = call_of(rest) {
        return match is_dispatcher(tool) {
            true => Block::Dispatch(dialogue.native_dispatch(number, text, tool, argument)),
            false if tool == "SendMessage" || dialogue.settings().protocol.is_dispatch_tool(tool) => {
                Block::Words
            }
            false => Block::Other,
        };
    }
    let counts_agents = rest.trim_start_matches("Running ").starts_with(|c: char| c.is_ascii_digit());
    if counts_agents
        && ["agents launched", "agents finished", "agents…"].iter().any(|words| rest.contains(words))
    {
        return Block::Launches { have_finished: rest.contains("finished") };
    }
    if let Some((description, status)) =
        rest.strip_prefix("Agent \"").and_then(|notice| notice.rsplit_once("\" "))
    {
        let agent = AgentRef::Id(description.to_owned());
        let was_stopped = status.contains("stopped") || status.contains("killed");
        dialogue.native_event(
            number,
            text,
            if was_stopped { EventKind::Stopped(agent) } else { EventKind::Returned(agent) },
        );
        return Block::Other;
    }
    Block::Words
}

/// A tool's output is always indented, so a marker in the first column is the agent's own, with its bullet lost.
fn is_loose_narration(text: &str, protocol: &Protocol) -> bool {
    text.starts_with('▎')
        || (text.starts_with(['[', '【'])
            && Line::new(text, protocol, &|_| false).tag().is_some_and(|tag| tag.is_upper_case))
}

fn is_dispatcher(tool: &str) -> bool {
    DISPATCHERS.contains(&tool) || name::is_labelled(tool)
}

/// The tool and argument of `Bash(ls)` or `Web Search("…")`.
fn call_of(text: &str) -> Option<(&str, &str)> {
    let (tool, argument) = text.split_once('(')?;
    let is_tool = tool.starts_with(|c: char| c.is_ascii_alphabetic())
        && !tool.ends_with(' ')
        && tool.matches(' ').count() <= 1
        && tool.chars().all(|c| c.is_ascii_alphanumeric() || " -_:".contains(c))
        && !tool.contains(": ");
    is_tool.then(|| (tool, argument.rsplit_once(')').map_or(argument, |(inside, _)| inside)))
}
