//! `Survey`: what has to be known of a whole session before its first event is replayed.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{AgentRef, Dispatch, Event, EventKind};
use crate::protocol::{AssignmentForm, Level, Protocol, Request, Subject, name};

#[derive(Debug, Default)]
pub struct Survey {
    pub is_excerpt: bool,
    pub runs_protocol: bool,
    /// The root may be a P9 or above. Otherwise it is the user's own P8, as the plugin's plain mode makes it.
    pub has_lead: bool,
    /// The root is a P10.
    pub has_director: bool,
    /// The root dispatches an agent of the director's own type.
    pub starts_director: bool,
    /// Its dispatches are calls, or have no labelled name. So a name in a lead's line is another name for one of them.
    pub has_nicknames: bool,
    /// Some prompt says that its agent is a P8, so the lead does say so when it means one.
    pub briefs_owners: bool,
    /// By call: the level of the agent's own tags.
    tag_levels: FxHashMap<String, Level>,
}

impl Survey {
    /// `is_excerpt` for text with no user in it, which somebody wrote or cut out in order to have it checked.
    pub fn of(events: &[Event], is_excerpt: bool, protocol: &Protocol) -> Self {
        let said = || events.iter().filter(|event| !event.site.is_fenced);
        let dispatches = || {
            said().filter_map(|event| match &event.kind {
                EventKind::Dispatch(dispatch) => Some(&**dispatch),
                _ => None,
            })
        };
        let mut survey = Self { is_excerpt, ..Self::default() };
        // One task may be about a percentile, but not one that hands on another.
        let p10s: FxHashSet<_> =
            dispatches().filter(|it| declared_level(it) == Some(10)).map(|it| &it.call).collect();
        let is_p10_of_p10 = |event: &Event| match (&event.speaker, &event.kind) {
            (AgentRef::Id(parent), EventKind::Dispatch(child)) => {
                p10s.contains(parent) && p10s.contains(&child.call)
            }
            _ => false,
        };
        if said().any(|event| shows_protocol(event, is_excerpt, protocol) || is_p10_of_p10(event)) {
            survey.runs_protocol = true;
            survey.tag_levels = survey.levels_by_tags(said());
            survey.has_director = said().any(|event| survey.shows_a_director(event));
            survey.starts_director = said().any(|event| {
                matches!(&event.kind, EventKind::Dispatch(it) if event.speaker == AgentRef::Root && is_director(it))
            });
            survey.briefs_owners = dispatches().any(|dispatch| dispatch.briefing.level == Some(8));
        }
        survey.has_lead = is_excerpt || said().any(|event| survey.shows_a_lead(event));
        survey.has_nicknames = dispatches().any(|it| !it.call.is_empty() || !name::is_labelled(&it.name));
        survey
    }

    /// The level that a dispatch gives its agent.
    pub fn level_of(&self, dispatch: &Dispatch) -> Option<Level> {
        let implied = || dispatch.briefing.level.or_else(|| name::hinted_level(&dispatch.description));
        declared_level(dispatch).or_else(implied).filter(|_| self.runs_protocol)
    }

    pub fn level_by_tags(&self, dispatch: &Dispatch) -> Option<Level> {
        self.tag_levels.get(&dispatch.call).copied()
    }

    fn levels_by_tags<'a>(&self, events: impl Iterator<Item = &'a Event>) -> FxHashMap<String, Level> {
        let (mut levels, mut has_p7s) = (FxHashMap::<String, Level>::default(), FxHashSet::default());
        for event in events {
            let AgentRef::Id(speaker) = &event.speaker else { continue };
            match &event.kind {
                EventKind::Dispatch(child) if self.level_of(child) == Some(7) => _ = has_p7s.insert(speaker),
                // A P8 passes on its P7's report, tag and all.
                EventKind::Narration(tag)
                    if tag.shows_protocol && (tag.level > 7 || !has_p7s.contains(speaker)) =>
                {
                    let level = levels.entry(speaker.clone()).or_insert(tag.level);
                    *level = tag.level.max(*level);
                }
                _ => {}
            }
        }
        levels
    }

    fn shows_a_lead(&self, event: &Event) -> bool {
        matches!(&event.speaker, AgentRef::Named(speaker) if name::declared_level(speaker) >= Some(8))
            || match &event.kind {
                EventKind::Narration(narration) => narration.level >= 9,
                EventKind::Request(request) => matches!(request, Request::Lead | Request::Director),
                EventKind::Dispatch(dispatch) => self.level_of(dispatch) >= Some(8),
                EventKind::LeadCommand { .. } | EventKind::Signal(_) | EventKind::Accepted(_) => true,
                _ => false,
            }
    }

    /// The root is a P10 if it says so, is told so, or dispatches a P9.
    fn shows_a_director(&self, event: &Event) -> bool {
        let speaker = match &event.speaker {
            AgentRef::Root => None,
            AgentRef::Named(speaker) => name::declared_level(speaker),
            AgentRef::Id(_) => return false,
        };
        let says_so = match &event.kind {
            EventKind::Narration(narration) => narration.level == 10,
            EventKind::Request(request) => *request == Request::Director,
            EventKind::Dispatch(dispatch) => {
                speaker.is_none() && self.level_of(dispatch).or(self.level_by_tags(dispatch)) == Some(9)
            }
            _ => false,
        };
        speaker == Some(10) || (says_so && speaker.is_none_or(|level| level >= 9))
    }
}

/// Where the user asks about the protocol before it has run, the markers in the answer are examples. That holds until
/// an agent is really dispatched, or the user asks for the protocol.
pub fn mark_explanations(events: &mut [Event], protocol: &Protocol) {
    let mut is_explaining = false;
    for event in events.iter_mut().filter(|event| !event.site.is_fenced) {
        match &event.kind {
            EventKind::Request(Request::Explain) => is_explaining = true,
            EventKind::Request(Request::Move | Request::Briefed(_)) => {}
            EventKind::Request(_) | EventKind::LeadCommand { .. } => return,
            EventKind::Dispatch(dispatch) if !dispatch.call.is_empty() => {
                if shows_protocol(event, false, protocol) {
                    return;
                }
                is_explaining = false;
            }
            EventKind::Dispatch(_)
            | EventKind::Assignment(_)
            | EventKind::Narration(_)
            | EventKind::Review(_)
            | EventKind::Signal(_)
            | EventKind::Rotation { .. }
            | EventKind::Succession(_)
                if is_explaining =>
            {
                event.site.is_fenced = true
            }
            _ if shows_protocol(event, false, protocol) => return,
            _ => {}
        }
    }
}

fn declared_level(dispatch: &Dispatch) -> Option<Level> {
    let own = if dispatch.name.is_empty() { &dispatch.id } else { &dispatch.name };
    name::declared_level_of(own, &dispatch.kind, &dispatch.description)
}

fn is_director(dispatch: &Dispatch) -> bool {
    name::declared_level(&dispatch.kind) == Some(10)
}

/// Whether the event would be out of place in any session but one of the protocol.
fn shows_protocol(event: &Event, is_excerpt: bool, protocol: &Protocol) -> bool {
    let has_level = |who: &AgentRef| matches!(who, AgentRef::Named(it) if name::declared_level(it).is_some() && name::suffixed_level(it).is_none());
    // A pipeline's log has stages called `[P7]`, which start workers and hand on to `P8`.
    let is_stage = matches!(&event.speaker, AgentRef::Named(it) if name::bare_level(it).is_some())
        && match &event.kind {
            EventKind::Assignment(told) => told.children.iter().all(|it| name::bare_level(it).is_some()),
            kind => matches!(kind, EventKind::Active { .. } | EventKind::Succession(_)),
        };
    (has_level(&event.speaker) && !is_stage)
        || match &event.kind {
            // `p10_latency` is a task about a percentile.
            EventKind::Dispatch(it) => {
                declared_level(it).is_some_and(|level| level < 10)
                    || is_director(it)
                    || it.briefing.loads_protocol
            }
            EventKind::Narration(narration) => narration.shows_protocol,
            // A test rig prints `[TEARDOWN] pixel-p7`.
            EventKind::Signal(signal) => {
                signal.faults.is_empty() || signal.targets.iter().any(|it| name::opening_name(it).is_some())
            }
            EventKind::Review(review) => {
                let rulings = || review.rulings(protocol, &|_| false).into_iter();
                // In a conversation, `the p8-key was accepted` is as likely to be about a key.
                (!review.is_in_plain_words() || is_excerpt || review.has_protocol_word(protocol))
                    && !review.may_be_quoted && rulings().any(|it| {
                    it.outcome.is_verdict()
                        && matches!(&it.subject, Subject::Named(who) if name::suffixed_level(who).is_none())
                })
            }
            EventKind::Assignment(told) => is_excerpt && told.form == AssignmentForm::Arrow,
            EventKind::Returned(who) | EventKind::Accepted(who) => has_level(who),
            EventKind::Rotation { is_certain, .. } => *is_certain,
            EventKind::Request(request) => {
                !matches!(request, Request::Move | Request::Briefed(_) | Request::Explain)
            }
            EventKind::LeadCommand { .. } | EventKind::DismissAll | EventKind::Hibernate => true,
            _ => false,
        }
}
