//! The notes that keep a reader from taking silence for a pass.

use crate::base::time::show_duration;
use crate::messages::{Elapsed, FormatName, Note};
use crate::roster::{Context, Session, TrackedAgent};
use crate::store::REGISTRY;

pub fn collect(context: &Context<'_>) -> Vec<Note> {
    let selected = || context.sessions.iter().filter(|session| session.is_selected);
    let of_sessions = selected().filter_map(of_session);
    let transcripts = selected()
        .map(|session| (session.transcript.path.to_path_buf(), session.transcript.guessed_encoding));
    let registry = context.data.map(|data| (data.dir.join(REGISTRY), data.registry.stored.guessed_encoding));
    let of_encodings = transcripts
        .chain(registry)
        .filter_map(|(path, guess)| Some(Note::GuessedEncoding { path: path.into(), encoding: guess? }));
    let of_agents = context.tracked_agents.iter().filter_map(|tracked| of_agent(context, tracked));
    let unknown = selected().filter_map(|session| session.transcript.unknown_record.as_ref());
    let of_records =
        unknown.map(|at| Note::UnknownRecord { path: (&at.path).into(), kind: (*at.quote).into() });
    of_sessions.chain(of_records).chain(of_encodings).chain(of_agents).collect()
}

fn of_session(session: &Session) -> Option<Note> {
    let path = (&session.transcript.path).into();
    if session.transcript.format == FormatName::OtherJsonl {
        Some(Note::OtherJsonl { path })
    } else if session.markers == 0 && session.fenced_markers > 0 {
        Some(Note::Fenced { path })
    } else {
        let is_silent =
            session.markers == 0 && session.agents.len() == 1 && session.transcript.problems.is_empty();
        // Most of a host's own sessions dispatch nobody. In any other file, silence may mean that it was misread.
        (is_silent && !session.transcript.is_of_a_host() && !session.transcript.shares_file)
            .then_some(Note::NoEvents { path })
    }
}

fn of_agent(context: &Context<'_>, tracked: &TrackedAgent<'_>) -> Option<Note> {
    let (settings, (_, file)) = (context.settings, tracked.state_file?);
    let is_old = |time| settings.clock.since(time) > settings.ttl;
    let dispatched = tracked.record?.1.dispatched?;
    let lives_by_file =
        tracked.latest_on_record().is_some_and(is_old) && !is_old(file.time) && !tracked.activity.in_flight;
    (lives_by_file && tracked.expiry.is_none()).then(|| Note::KeptAlive {
        agent: tracked.title(),
        age: Elapsed(settings.clock.since(dispatched)),
        ttl: show_duration(settings.ttl).replace(' ', ""),
    })
}
