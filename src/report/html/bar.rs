//! The geometry of a timeline, in per cent of its width.

use super::axis::{Axis, END};
use crate::base::time::{self, Zone};
use crate::messages::StateName;
use crate::model::{AgentState, AgentSummary, Finding, Rule, StepKind, StepSummary};
use crate::report::sessions;

const EDGE: f64 = 100.0;

pub struct Stretch {
    pub kind: &'static str,
    pub from: f64,
    pub to: f64,
}

pub struct Glyph {
    pub kind: &'static str,
    pub at: f64,
    pub title: String,
}

pub struct Bar {
    pub stretches: Vec<Stretch>,
    pub glyphs: Vec<Glyph>,
    /// Where its findings are pinned.
    pub pin_at: f64,
    pub has_leaked: bool,
    pub is_recursive: bool,
    /// Such as `returned · 4m`.
    pub ending: String,
}

impl Bar {
    pub fn new(agent: &AgentSummary, findings: &[&Finding], axis: &Axis, zone: &Zone) -> Self {
        let (mut stretches, mut glyphs) = (Vec::new(), Vec::new());
        let (mut phase, mut at) = (None, 0.0_f64);
        for step in &agent.steps {
            // Time stamps can go backwards, and a bar cannot.
            let to = axis.position(step).max(at);
            stretches.extend(phase.map(|kind| Stretch { kind, from: at, to }));
            (phase, at) = (phase_after(step.kind, phase), to);
            glyphs.extend(glyph(step, at, zone));
        }
        spread(&mut glyphs);
        if agent.state == AgentState::Running {
            let to = axis.position_of_time(agent.last_activity).unwrap_or(at).max(at);
            stretches.push(Stretch { kind: "work", from: at, to });
            at = to;
        }
        let leak = findings.iter().find_map(|finding| finding.rule.leak(agent.state));
        if leak.is_some() {
            stretches.push(Stretch { kind: "leak", from: at, to: EDGE });
        } else if agent.state == AgentState::Running {
            let kind = if matches!(axis, Axis::Order(_)) { "work" } else { "idle" };
            stretches.push(Stretch { kind, from: at, to: END });
        }
        let is_recursive = findings.iter().any(|finding| finding.rule == Rule::RecursiveDispatch);
        let pin_at = if leak.is_none() && is_recursive {
            stretches.first().map_or(at, |first| first.from)
        } else {
            at
        };
        let state = leak.unwrap_or(sessions::state_name(agent));
        let ending = match sessions::duration(agent).filter(|_| leak.is_none()) {
            Some(took) => format!("{state} · {}", time::show_duration(took)),
            None => state.to_string(),
        };
        Self { stretches, glyphs, pin_at, has_leaked: leak.is_some(), is_recursive, ending }
    }
}

/// Moves a glyph a little to the left where the next would cover it, as a teardown would cover its acceptance.
fn spread(glyphs: &mut [Glyph]) {
    const WIDTH: f64 = 2.0;
    let mut next = f64::INFINITY;
    for glyph in glyphs.iter_mut().rev() {
        glyph.at = glyph.at.min(next - WIDTH).max(glyph.at - 2.0 * WIDTH).max(0.0);
        next = glyph.at;
    }
}

fn phase_after(kind: StepKind, before: Option<&'static str>) -> Option<&'static str> {
    match kind {
        StepKind::Dispatched | StepKind::Appeared | StepKind::Resumed | StepKind::Reassigned => Some("work"),
        StepKind::Returned | StepKind::Accepted => before.and(Some("idle")),
        StepKind::Rejected | StepKind::Messaged => before,
        StepKind::TornDown | StepKind::Stopped => None,
    }
}

fn glyph(step: &StepSummary, at: f64, zone: &Zone) -> Option<Glyph> {
    let (kind, words) = match step.kind {
        StepKind::Dispatched | StepKind::Appeared | StepKind::Resumed => return None,
        StepKind::Returned => ("returned", StateName::Returned),
        StepKind::Accepted => ("accepted", StateName::Accepted),
        StepKind::Rejected => ("rejected", StateName::Rejected),
        StepKind::Messaged => ("sent", StateName::Messaged),
        StepKind::Reassigned => ("sent", StateName::Reassigned),
        StepKind::TornDown => ("released", StateName::TornDown),
        StepKind::Stopped => ("released", StateName::Stopped),
    };
    let title = step.time.map_or_else(|| words.to_string(), |time| format!("{words}, {}", zone.show(time)));
    Some(Glyph { kind, at, title })
}
