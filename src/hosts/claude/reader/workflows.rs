//! The agents of a `Workflow`. Its script starts them, so no record dispatches them, and their folder names the run.

use rustc_hash::FxHashMap;

use crate::base::{paths, text};
use crate::json::Json;
use crate::model::{AgentRef, Dispatch, Event, EventKind};
use crate::transcript::{AgentLog, DispatchState, LineTime, Origin, ParsedFile, Phase};

pub struct Workflow {
    called: LineTime,
    run: String,
    /// The id by which notices and `TaskStop` name the whole workflow.
    task: String,
}

impl Workflow {
    /// In an agent's own file the result has no structure, and only its text names the run.
    pub fn launched(called: LineTime, text: &str, result: Json<'_>) -> Option<Self> {
        let words = || text.split(|c: char| !c.is_ascii_alphanumeric() && !"_-".contains(c));
        let run = result
            .get("runId")
            .non_blank_string()
            .or_else(|| words().find(|word| word.starts_with("wf_")).map(Into::into))?;
        Some(Self { called, run, task: result.get("taskId").text().into() })
    }
}

/// Gives the caller of each workflow a dispatch for each of its agents. `workflows` are those of each file.
pub fn add_dispatches(files: &mut [ParsedFile], workflows: Vec<Vec<Workflow>>) {
    let mut agents_of = FxHashMap::<String, Vec<usize>>::default();
    for (position, file) in files.iter().enumerate().filter(|(_, file)| file.logs[0].call.is_empty()) {
        let folder = paths::folder_of(&file.logs[0].path);
        if paths::folder_of(folder).ends_with("workflows") {
            agents_of.entry(paths::file_name(folder).into_owned()).or_default().push(position);
        }
    }
    for (caller, workflows) in
        workflows.into_iter().enumerate().filter(|(_, workflows)| !workflows.is_empty())
    {
        let mut added = Vec::new();
        // A run that is resumed is launched again, and only its last launch tells how it ended.
        for workflow in workflows.iter().rev() {
            let end = end_of(&files[caller].logs[0], &workflow.task);
            for agent in agents_of.remove(&workflow.run).unwrap_or_default() {
                let Ok([caller, agent]) = files.get_disjoint_mut([caller, agent]) else { continue };
                let (caller, agent) = (&mut caller.logs[0], &mut agent.logs[0]);
                let at = Origin {
                    path: &caller.path.clone(),
                    line: workflow.called.line,
                    time: agent.started,
                    id: None,
                };
                agent.call = format!("{}/{}", workflow.run, agent.identity.id);
                let dispatch = Dispatch {
                    call: agent.call.clone(),
                    kind: agent.identity.kind.clone(),
                    description: text::first_line(&agent.identity.description),
                    ..Dispatch::default()
                };
                caller.dispatch("Workflow", &at, dispatch, DispatchState::default());
                added.extend(caller.events.pop().flatten());
                // The workflow's end also ends an agent that it left in the middle of a call.
                let stop = end.clone().filter(|_| matches!(agent.phase, Phase::Working | Phase::Failed));
                added.extend(
                    stop.map(|end| Event {
                        kind: EventKind::Stopped(AgentRef::Id(agent.call.clone())),
                        ..end
                    }),
                );
            }
        }
        insert_by_time(&mut files[caller].logs[0], added);
    }
}

fn end_of(caller: &AgentLog, task: &str) -> Option<Event> {
    let is_end = |event: &&Event| matches!(&event.kind, EventKind::Returned(AgentRef::Id(id)) | EventKind::Stopped(AgentRef::Id(id)) if id == task);
    caller.events.iter().flatten().rfind(is_end).cloned()
}

fn insert_by_time(log: &mut AgentLog, mut added: Vec<Event>) {
    added.sort_by_key(|event| event.site.time);
    let mut added = added.into_iter().peekable();
    for event in std::mem::take(&mut log.events).into_iter().flatten() {
        log.events
            .extend(std::iter::from_fn(|| added.next_if(|next| next.site.time < event.site.time)).map(Some));
        log.events.push(Some(event));
    }
    log.events.extend(added.map(Some));
}
