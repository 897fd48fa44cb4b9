//! A timeline's axis. Positions are percentages of its width.

use std::collections::BTreeSet;

use crate::base::time::{self, Duration, Time};
use crate::messages::{Elapsed, PageText};
use crate::model::{SessionSummary, StepKind, StepSummary};
use crate::report::sessions;

/// Where the transcript ends. Only an agent that outlives it is drawn further.
pub const END: f64 = 86.0;

/// A stretch with no event is squeezed if it is longer than this, and longer than `LONG_GAP_FACTOR` typical agents.
const SHORTEST_GAP: Duration = Duration::from_mins(10);
const LONG_GAP_FACTOR: i32 = 3;
/// While an agent is at work, only a stretch as long as a machine's sleep is squeezed.
const SHORTEST_GAP_AT_WORK: Duration = Duration::from_hours(2);

/// The least distance between two labels.
const LABEL_WIDTH: f64 = 8.0;

pub enum Axis {
    /// Moments and their positions, between which time runs evenly. Each squeezed gap lies between two of them.
    Time { knots: Vec<(Time, f64)>, gaps: Vec<Gap> },
    /// For a session with no time stamps: the order numbers of its steps, which are spaced evenly.
    Order(Vec<u32>),
}

#[derive(Clone)]
pub struct Gap {
    pub from: f64,
    pub to: f64,
    pub title: PageText,
}

pub struct Tick {
    pub at: f64,
    pub label: String,
}

/// The time from one event to the next.
struct Stretch {
    start: Time,
    end: Time,
    is_gap: bool,
}

impl Stretch {
    fn length(&self) -> Duration {
        self.end.duration_since(self.start)
    }
}

fn stretches(session: &SessionSummary, moments: &[Time], longest: Duration) -> Vec<Stretch> {
    let steps = session.agents.iter().flat_map(|agent| agent.steps.windows(2));
    let mut work: Vec<_> = steps
        .filter(|pair| pair[1].kind == StepKind::Returned)
        .map(|pair| (pair[0].time, pair[1].time))
        .collect();
    work.sort_unstable();
    let (mut work, mut busy_until) = (work.into_iter().peekable(), None);
    let stretch = |pair: &[Time]| {
        while let Some((_, returned)) = work.next_if(|(began, _)| *began <= Some(pair[0])) {
            busy_until = busy_until.max(returned);
        }
        let longest = if busy_until >= Some(pair[1]) { longest.max(SHORTEST_GAP_AT_WORK) } else { longest };
        Stretch { start: pair[0], end: pair[1], is_gap: pair[1].duration_since(pair[0]) > longest }
    };
    moments.windows(2).map(stretch).collect()
}

impl Axis {
    pub fn new(session: &SessionSummary) -> Self {
        let steps = || session.agents.iter().flat_map(|agent| &agent.steps);
        let ends =
            session.agents.iter().filter_map(|agent| agent.last_activity).chain(session.last_timestamp);
        let start = steps().filter_map(|step| step.time).min();
        let moments: BTreeSet<Time> =
            steps().filter_map(|step| step.time).chain(ends).filter(|time| Some(*time) >= start).collect();
        if steps().all(|step| step.time.is_some()) && moments.len() > 1 {
            let mut durations: Vec<Duration> = session.agents.iter().filter_map(sessions::duration).collect();
            durations.sort_unstable();
            let typical = durations.get(durations.len() / 2).copied().unwrap_or_default();
            let longest = SHORTEST_GAP.max(typical.saturating_mul(LONG_GAP_FACTOR));
            return Self::squeezed(&stretches(session, &Vec::from_iter(moments), longest));
        }
        Self::Order(steps().map(|step| step.order).collect::<BTreeSet<_>>().into_iter().collect())
    }

    fn squeezed(stretches: &[Stretch]) -> Self {
        let busy: f64 = stretches.iter().filter(|it| !it.is_gap).map(|it| it.length().as_secs_f64()).sum();
        // Each gap is a sliver, and all of them together take at most a fifth of the rest.
        let gap_count = stretches.iter().filter(|stretch| stretch.is_gap).count();
        let gap_width = busy.max(1.0) * (0.2 / gap_count.max(1) as f64).min(0.04);
        let scale = END / (busy + gap_width * gap_count as f64);
        let (mut knots, mut gaps, mut at) = (vec![(stretches[0].start, 0.0)], Vec::new(), 0.0);
        for stretch in stretches {
            let (from, title) = (at, PageText::Squeezed { idle: Elapsed(stretch.length()) });
            at += scale * if stretch.is_gap { gap_width } else { stretch.length().as_secs_f64() };
            gaps.extend(stretch.is_gap.then_some(Gap { from, to: at, title }));
            knots.push((stretch.end, at));
        }
        Self::Time { knots, gaps }
    }

    pub fn position(&self, step: &StepSummary) -> f64 {
        match self {
            Self::Time { .. } => self.position_of_time(step.time).unwrap_or(0.0),
            Self::Order(all) => {
                END * all.partition_point(|&order| order < step.order) as f64 / all.len() as f64
            }
        }
    }

    pub fn position_of_time(&self, time: Option<Time>) -> Option<f64> {
        let (Self::Time { knots, .. }, time) = (self, time?) else { return None };
        let next = knots.partition_point(|(moment, _)| *moment < time).clamp(1, knots.len() - 1);
        let ((start, from), (end, to)) = (knots[next - 1], knots[next]);
        Some(
            from + (to - from)
                * time.duration_since(start).div_duration_f64(end.duration_since(start)).clamp(0.0, 1.0),
        )
    }

    pub fn gaps(&self) -> Vec<Gap> {
        match self {
            Self::Time { gaps, .. } => gaps.clone(),
            Self::Order(_) => Vec::new(),
        }
    }

    /// Round times since the start, or where gaps make those uneven, the times of events.
    pub fn ticks(&self) -> Vec<Tick> {
        const STEPS: [i64; 14] = [1, 5, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 43_200];
        const DAY: i64 = 86_400;
        let Self::Time { knots, gaps } = self else {
            return vec![Tick { at: 0.0, label: PageText::ByOrder.to_string() }];
        };
        let (start, length) = (knots[0].0, knots[knots.len() - 1].0.duration_since(knots[0].0));
        let least = length.as_secs() / 6;
        let step = STEPS.into_iter().find(|&step| step > least).unwrap_or((least / DAY + 1) * DAY);
        let marks: Vec<(Duration, f64)> = match gaps.is_empty() {
            true => (1..8)
                .map(|steps| Duration::from_secs(steps * step))
                .map(|since| (since, END * since.div_duration_f64(length)))
                .collect(),
            false => knots.iter().map(|(moment, at)| (moment.duration_since(start), *at)).collect(),
        };
        let mut ticks = vec![Tick { at: 0.0, label: "0".to_owned() }];
        // The last stretch is left for the label of the end.
        for (since, at) in marks.into_iter().filter(|(_, at)| *at < END - LABEL_WIDTH) {
            if ticks.last().is_some_and(|last| at - last.at >= LABEL_WIDTH) {
                ticks.push(Tick { at, label: time::show_duration(since) });
            }
        }
        ticks
    }
}
