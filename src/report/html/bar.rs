//! The geometry of a timeline, in per cent of its width.

use crate::base::time::{self, Duration, Time, Zone};
use crate::messages::{PageText, StateName};
use crate::model::{AgentState, AgentSummary, Finding, Rule, SessionSummary, StepKind, StepSummary};
use crate::report::sessions;

/// Where the transcript ends. Only an agent that outlives it is drawn further.
const END: f64 = 86.0;
const EDGE: f64 = 100.0;

pub enum Axis {
    Time {
        start: Time,
        length: Duration,
    },
    /// For a session with no time stamps: the order numbers of its steps, which are spaced evenly.
    Order(Vec<u32>),
}

pub struct Tick {
    pub at: f64,
    pub label: String,
}

impl Axis {
    pub fn new(session: &SessionSummary) -> Self {
        let steps = || session.agents.iter().flat_map(|agent| &agent.steps);
        let times = || steps().filter_map(|step| step.time);
        if steps().all(|step| step.time.is_some())
            && let (Some(start), Some(end)) = (times().min(), times().chain(session.last_timestamp).max())
            && end > start
        {
            return Self::Time { start, length: end.duration_since(start) };
        }
        let mut orders: Vec<u32> = steps().map(|step| step.order).collect();
        orders.sort_unstable();
        orders.dedup();
        Self::Order(orders)
    }

    fn position(&self, step: &StepSummary) -> f64 {
        match self {
            Self::Time { .. } => self.position_of_time(step.time).unwrap_or(0.0),
            Self::Order(all) => {
                END * all.partition_point(|&order| order < step.order) as f64 / all.len() as f64
            }
        }
    }

    fn position_of_time(&self, time: Option<Time>) -> Option<f64> {
        let Self::Time { start, length } = self else { return None };
        Some(END * time?.duration_since(*start).div_duration_f64(*length).clamp(0.0, 1.0))
    }

    pub fn ticks(&self) -> Vec<Tick> {
        const STEPS: [i64; 14] = [1, 5, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 43_200];
        const DAY: i64 = 86_400;
        let Self::Time { length, .. } = self else {
            return vec![Tick { at: 0.0, label: PageText::ByOrder.to_string() }];
        };
        let least = length.as_secs() / 6;
        let step = STEPS.into_iter().find(|&step| step > least).unwrap_or((least / DAY + 1) * DAY);
        let tick = |steps: i64| Tick {
            at: END * (steps * step) as f64 / length.as_secs_f64(),
            label: if steps == 0 {
                "0".to_owned()
            } else {
                time::show_duration(Duration::from_secs(steps * step))
            },
        };
        // The last stretch is left for the label of the end.
        (0..).map(tick).take_while(|tick| tick.at < END - 7.0).collect()
    }
}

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
