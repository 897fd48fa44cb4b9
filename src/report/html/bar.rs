//! The geometry of a timeline, in per cent of its width.

use crate::finding::Finding;
use crate::outcome::{AgentView, Moment, SessionView, State, Turn};
use crate::report::sessions;
use crate::rules::Rule;
use crate::time::{self, Duration, Time, Zone};

/// Where the transcript ends. Only an agent that outlives it is drawn further.
const END: f64 = 86.0;
const EDGE: f64 = 100.0;

pub enum Axis {
    Time {
        start: Time,
        length: Duration,
    },
    /// The order numbers of the moments, which are spaced evenly.
    Order(Vec<u32>),
}

pub struct Tick {
    pub at: f64,
    pub label: String,
}

impl Axis {
    pub fn of(session: &SessionView) -> Self {
        let moments = || session.agents.iter().flat_map(|agent| &agent.moments);
        let times = || moments().filter_map(|moment| moment.time);
        if moments().all(|moment| moment.time.is_some())
            && let (Some(start), Some(end)) = (times().min(), times().chain(session.last_word).max())
            && end > start
        {
            return Self::Time { start, length: end.duration_since(start) };
        }
        let mut orders: Vec<u32> = moments().map(|moment| moment.order).collect();
        orders.sort_unstable();
        orders.dedup();
        Self::Order(orders)
    }

    fn place(&self, moment: &Moment) -> f64 {
        match self {
            Self::Time { .. } => self.place_time(moment.time).unwrap_or(0.0),
            Self::Order(all) => {
                END * all.partition_point(|&order| order < moment.order) as f64 / all.len() as f64
            }
        }
    }

    fn place_time(&self, time: Option<Time>) -> Option<f64> {
        let Self::Time { start, length } = self else { return None };
        Some(END * time?.duration_since(*start).div_duration_f64(*length).clamp(0.0, 1.0))
    }

    pub fn ticks(&self) -> Vec<Tick> {
        const STEPS: [i64; 14] = [1, 5, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 43_200];
        const DAY: i64 = 86_400;
        let Self::Time { length, .. } = self else {
            return vec![Tick { at: 0.0, label: "in the order of events".to_owned() }];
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

pub struct Mark {
    pub kind: &'static str,
    pub at: f64,
    pub title: String,
}

pub struct Bar {
    pub stretches: Vec<Stretch>,
    pub marks: Vec<Mark>,
    /// Where its findings are pinned.
    pub pin_at: f64,
    pub has_leaked: bool,
    pub is_recursive: bool,
    /// Such as `returned · 4m`.
    pub ending: String,
}

impl Bar {
    pub fn of(agent: &AgentView, findings: &[&Finding], axis: &Axis, zone: &Zone) -> Self {
        let (mut stretches, mut marks) = (Vec::new(), Vec::new());
        let (mut phase, mut at) = (None, 0.0_f64);
        for moment in &agent.moments {
            // Time stamps can go backwards, and a bar cannot.
            let to = axis.place(moment).max(at);
            stretches.extend(phase.map(|kind| Stretch { kind, from: at, to }));
            (phase, at) = (phase_after(moment.turn, phase), to);
            marks.extend(mark(moment, at, zone));
        }
        spread(&mut marks);
        if agent.state == State::Running {
            let to = axis.place_time(agent.last_activity).unwrap_or(at).max(at);
            stretches.push(Stretch { kind: "work", from: at, to });
            at = to;
        }
        let leak = findings.iter().find_map(|finding| leak(finding.rule, agent.state));
        if leak.is_some() {
            stretches.push(Stretch { kind: "leak", from: at, to: EDGE });
        } else if agent.state == State::Running {
            let kind = if matches!(axis, Axis::Order(_)) { "work" } else { "idle" };
            stretches.push(Stretch { kind, from: at, to: END });
        }
        let is_recursive = findings.iter().any(|finding| finding.rule == Rule::RecursiveDispatch);
        let pin_at = if leak.is_none() && is_recursive {
            stretches.first().map_or(at, |first| first.from)
        } else {
            at
        };
        let state = leak.unwrap_or(sessions::state_name(agent.state));
        let ending = match sessions::duration(agent).filter(|_| leak.is_none()) {
            Some(took) => format!("{state} · {}", time::show_duration(took)),
            None => state.to_owned(),
        };
        Self { stretches, marks, pin_at, has_leaked: leak.is_some(), is_recursive, ending }
    }
}

/// Moves a mark a little back where the next would cover it, as a teardown does its acceptance.
fn spread(marks: &mut [Mark]) {
    const WIDTH: f64 = 2.0;
    let mut next = f64::INFINITY;
    for mark in marks.iter_mut().rev() {
        mark.at = mark.at.min(next - WIDTH).max(mark.at - 2.0 * WIDTH).max(0.0);
        next = mark.at;
    }
}

fn phase_after(turn: Turn, before: Option<&'static str>) -> Option<&'static str> {
    match turn {
        Turn::Dispatched | Turn::Appeared | Turn::Resumed | Turn::Reassigned => Some("work"),
        Turn::Returned | Turn::Accepted => before.and(Some("idle")),
        Turn::Rejected | Turn::Messaged => before,
        Turn::TornDown | Turn::Stopped => None,
    }
}

fn mark(moment: &Moment, at: f64, zone: &Zone) -> Option<Mark> {
    let (kind, words) = match moment.turn {
        Turn::Dispatched | Turn::Appeared | Turn::Resumed => return None,
        Turn::Returned => ("returned", "returned"),
        Turn::Accepted => ("accepted", "accepted"),
        Turn::Rejected => ("rejected", "rejected"),
        Turn::Messaged => ("sent", "sent a message"),
        Turn::Reassigned => ("sent", "reassigned"),
        Turn::TornDown => ("released", "torn down"),
        Turn::Stopped => ("released", "stopped by the host"),
    };
    let title = moment.time.map_or_else(|| words.to_owned(), |time| format!("{words}, {}", zone.show(time)));
    Some(Mark { kind, at, title })
}

/// What to call an agent that a finding of this rule shows to be left behind.
fn leak(rule: Rule, state: State) -> Option<&'static str> {
    match rule {
        Rule::IncompleteCleanup => Some("not cleaned up"),
        _ if state == State::Released => None,
        Rule::MissingRelease => Some("never released"),
        Rule::UncascadedRotation => Some("left behind"),
        Rule::AbandonedAgent => Some("abandoned"),
        Rule::UnclosedAgent => Some("never closed"),
        Rule::StaleAgent | Rule::StaleState => Some("stale"),
        _ => None,
    }
}
