//! The end of the lead's turn: each signal is carried out, and a missing one is asked for.

use super::context::{HookContext, LogScope};
use super::reconcile;
use crate::base::text;
use crate::engine;
use crate::hosts::Reply;
use crate::messages::{Error, HookMessage};
use crate::model::{Finding, HookMode, Rule};
use crate::protocol::normalise;
use crate::roster::{Context, Session};
use crate::rules::{self, RuleFinding};
use crate::sys::user_state::OnceFlag;

/// Any more wait for the next turn.
const MAX_ASKED: usize = 20;

pub fn on_stop(hook: &HookContext, print_error: &dyn Fn(&Error)) -> Reply {
    let Some(session) = hook.read_session(print_error) else { return Reply::None };
    if session.agents.len() == 1 && session.markers == 0 {
        return Reply::None;
    }
    if let Err(error) = hook
        .update(LogScope::Session(Some(&session)), |snapshot, builder| {
            reconcile::with_transcript(hook, &session, snapshot, builder)
        })
        .and_then(|()| reconcile::in_plugin_dirs(hook, &session))
    {
        print_error(&error);
    }
    if session.markers == 0 || hook.event.is_repeated_stop {
        return Reply::None;
    }
    let owed: Vec<Finding> = engine::check_session(
        &session,
        Some(&hook.load(LogScope::Session(Some(&session)))),
        &hook.settings,
        |context, found| {
            let is_owed = |found: &RuleFinding| {
                found.is_in_transcript
                    && matches!(found.finding.rule, Rule::MissingRelease | Rule::UncascadedRotation)
            };
            // If the flag cannot be set, do not ask: the same request would come at every turn.
            let is_new = |found: &RuleFinding| once_flag(hook, &session, context, found).set().is_ok();
            let alive =
                hook.settings.severity(Rule::UnclosedAgent).map(|_| rules::torn_down_teammates(context));
            found
                .into_iter()
                .filter(is_owed)
                .chain(alive.into_iter().flatten())
                .filter(is_new)
                .take(MAX_ASKED)
                .map(|found| found.finding)
                .collect()
        },
    );
    let text = owed.iter().map(demand).collect::<Vec<_>>().join("\n\n");
    // Only the model can shut a teammate down, so that is put to it although the rule only warns.
    let is_for_model = |rule| {
        hook.enforces(rule) || (rule == Rule::UnclosedAgent && hook.settings.hook_mode == HookMode::Block)
    };
    match owed.iter().any(|finding| is_for_model(finding.rule)) {
        true => Reply::Block(text),
        false if owed.is_empty() => Reply::None,
        false => Reply::TellUser(text),
    }
}

fn demand(finding: &Finding) -> String {
    let (help, finding) =
        (finding.help_text(), text::escape_controls(&finding.message.to_string()).into_owned());
    HookMessage::BeforeYouFinish { finding, help }.to_string()
}

/// The flag that says that a finding has been asked about. The fingerprint will not do: it needs a record id, which
/// the last message lacks until it reaches the transcript. So the key is the agent and its round of work.
fn once_flag(hook: &HookContext, session: &Session, context: &Context<'_>, found: &RuleFinding) -> OnceFlag {
    let Finding { rule, location, agent: name, .. } = &found.finding;
    let name = name.as_deref().map_or_else(|| location.quote.to_string(), normalise);
    let agent =
        found.tracked.and_then(|tracked| context.tracked_agents[tracked].agent).map(|(_, agent)| agent);
    let step = agent.and_then(|agent| agent.steps.iter().find(|step| step.site.location == *location));
    let round = agent.zip(step).map_or(0, |(agent, step)| {
        agent.steps.iter().filter(|earlier| earlier.order < step.order && earlier.is_new_work()).count()
    });
    let dispatch = agent.map(|agent| &agent.dispatch.call).filter(|id| !id.is_empty());
    let session_id = session.transcript.session_ids.first().map_or(hook.session_id(), String::as_str);
    OnceFlag::new(&[rule.name(), dispatch.map_or(session_id, String::as_str), &name, &round.to_string()])
}
