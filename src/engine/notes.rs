//! What a reader should know so as not to mistake silence for a pass.

use crate::outcome::Note;
use crate::paths;
use crate::roster::{Member, Project, Session};
use crate::time::show_duration;
use crate::transcript::Format;

pub fn of(project: &Project<'_>) -> Vec<Note> {
    let of_sessions = project.sessions.iter().filter(|session| session.is_selected).filter_map(of_session);
    let of_members = project.members.iter().filter_map(|member| of_member(project, member));
    of_sessions.chain(of_members).collect()
}

fn of_session(session: &Session) -> Option<Note> {
    let (kind, what) = if session.transcript.format == Format::OtherJsonl {
        ("other-jsonl", "is JSONL of no known format, so it was checked only for malformed lines")
    } else if session.markers == 0 && session.fenced_markers > 0 {
        ("fenced", "has its markers all inside code fences, where they raise nothing")
    } else if session.markers == 0 && session.agents.len() == 1 && session.transcript.problems.is_empty() {
        ("no-events", "gave no events: it has no dispatch, acceptance or signal")
    } else {
        return None;
    };
    Some(Note { kind, text: format!("{} {what}", paths::show(&session.transcript.path)) })
}

fn of_member(project: &Project<'_>, member: &Member<'_>) -> Option<Note> {
    let (settings, (_, file)) = (project.settings, member.state_file?);
    let is_old = |time| settings.clock.since(time) > settings.ttl;
    let dispatched = member.record?.1.dispatched?;
    let lives_by_file =
        member.latest_on_record().is_some_and(is_old) && !is_old(file.time) && !member.activity.in_flight;
    (lives_by_file && member.expiry.is_none()).then(|| {
        let (age, ttl) = (show_duration(settings.clock.since(dispatched)), show_duration(settings.ttl).replace(' ', ""));
        let text = format!("{} was dispatched {age} ago and is kept alive only by its state file; `--ceiling {ttl}` is the strict clock", member.title());
        Note { kind: "kept-alive", text }
    })
}
