//! The agents that share a name, arranged so that a record finds its own without looking at each.

use rustc_hash::FxHashMap;

use super::context::Context;
use super::session::Session;
use super::tracked::{Activity, TrackedId};
use crate::base::time::{Duration, Time};
use crate::model::AgentState;
use crate::protocol::normalise;
use crate::store::RegistryRecord;

/// A running agent is registered a moment after its dispatch, which may be the transcript's last record.
const REGISTRATION_LAG: Duration = Duration::from_mins(5);

/// Every agent of one name in the transcripts.
#[derive(Default)]
pub struct SameName<'a> {
    pub agents: Vec<TrackedId>,
    /// Unlinked agents, and those dispatched only inside a code fence.
    pub others: Vec<(&'a Session, Activity)>,
}

/// How well an agent suits a record. The fields are in order of weight.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Merit {
    pub is_own_id: bool,
    /// A name that is in use again belongs to the agent that uses it, never to one that is gone.
    is_unreleased: bool,
    is_selected: bool,
    last_timestamp: Option<Time>,
    pub id: TrackedId,
    lag: Duration,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum SessionKey {
    All,
    /// A transcript with no session id may be of any session, so its activity counts for every record.
    WithoutId,
    Session(String),
}

#[derive(Default)]
struct Pool {
    seen: Activity,
    /// Agents that differ only in their time and id, the best last. If that one is too old for a record, all are.
    queues: FxHashMap<([bool; 4], Duration), Vec<Merit>>,
}

pub struct Namesakes(FxHashMap<SessionKey, Pool>);

impl Namesakes {
    pub fn new(key: &str, same: &SameName<'_>, context: &Context<'_>) -> Self {
        let mut pools = FxHashMap::<SessionKey, Pool>::default();
        let mut add = |session: &Session, activity, merit: Option<Merit>| {
            let without_id = session.transcript.session_ids.is_empty().then_some(SessionKey::WithoutId);
            for scope in
                session.ids().into_iter().map(SessionKey::Session).chain(without_id).chain([SessionKey::All])
            {
                let merit = merit.filter(|merit| merit.is_own_id || scope != SessionKey::WithoutId);
                let pool = pools.entry(scope).or_default();
                pool.seen = pool.seen.with(activity);
                if let Some(it) = merit {
                    let kind = [it.is_own_id, it.is_unreleased, it.is_selected, it.last_timestamp.is_some()];
                    pool.queues.entry((kind, it.lag)).or_default().push(it);
                }
            }
        };
        same.others.iter().for_each(|(session, activity)| add(session, *activity, None));
        for &id in &same.agents {
            let tracked = &context.tracked_agents[id];
            let Some((session, agent)) = tracked.agent else { continue };
            let in_flight = tracked.seen.in_flight && !context.is_past_ceiling(agent.work_started());
            let merit = Merit {
                is_own_id: !agent.dispatch.call.is_empty() && normalise(&agent.dispatch.id) == key,
                is_unreleased: agent.state != AgentState::Released,
                is_selected: session.is_selected,
                last_timestamp: session.last_timestamp(),
                id,
                lag: if agent.state == AgentState::Running { REGISTRATION_LAG } else { Duration::ZERO },
            };
            add(session, Activity { latest: agent.last_activity, in_flight }, Some(merit));
        }
        pools.values_mut().flat_map(|pool| pool.queues.values_mut()).for_each(|queue| queue.sort_unstable());
        Self(pools)
    }

    /// The activity of those that the record may be of, if there are any.
    pub fn activity(&self, record: Option<&RegistryRecord>) -> Option<Activity> {
        scopes(record).iter().filter_map(|scope| Some(self.0.get(scope)?.seen)).reduce(Activity::with)
    }

    /// The one that suits the record best, of those that have no record or state file yet.
    pub fn best(&mut self, record: Option<&RegistryRecord>, context: &Context<'_>) -> Option<Merit> {
        let dispatched = record.and_then(|record| record.dispatched);
        let fits = |merit: &&Merit| {
            let times = dispatched.zip(merit.last_timestamp);
            merit.is_own_id
                || times.is_none_or(|(dispatched, last)| dispatched.duration_since(last) <= merit.lag)
        };
        let mut best = None;
        for scope in scopes(record) {
            for queue in self.0.get_mut(&scope).into_iter().flat_map(|pool| pool.queues.values_mut()) {
                while queue
                    .pop_if(|merit| context.tracked_agents[merit.id].has_record_or_state_file())
                    .is_some()
                {}
                best = best.max(queue.last().filter(fits).copied());
            }
        }
        best
    }
}

fn scopes(record: Option<&RegistryRecord>) -> Vec<SessionKey> {
    match record.and_then(|record| record.session_id.clone()) {
        Some(id) => vec![SessionKey::Session(id), SessionKey::WithoutId],
        None => vec![SessionKey::All],
    }
}
