//! A session as event lines, with nothing that anybody wrote: no prompt, prose, tool output or path.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::agent::{Agent, AgentId, ROOT};
use super::session::{Incident, Session};
use crate::json::Fields;
use crate::model::{Site, StepKind};
use crate::protocol::{name, normalise};

impl Session {
    /// The lines of an earlier export of the session stay as they are.
    pub fn event_lines(&self) -> String {
        let names = self.exported_names();
        let line = |event: &str, agent: &str, by: AgentId, site: &Site| {
            let fields = Fields::default()
                .text("event", event)
                .text("agent", agent)
                .maybe("by", (by != ROOT).then(|| &*names[by]));
            let fields = if site.is_fenced { fields.raw("quoted", true) } else { fields };
            site.time.into_iter().fold(fields, |fields, time| fields.time("ts", time))
        };
        let malformed: FxHashSet<_> = self
            .incidents
            .iter()
            .filter_map(|incident| match incident {
                Incident::Malformed { site, .. } => Some(Arc::as_ptr(site)),
                _ => None,
            })
            .collect();
        let mut steps: Vec<(u32, &Site, Fields)> = Vec::new();
        for (id, agent) in self.agents.iter().enumerate().skip(1) {
            for step in &agent.steps {
                let line = |event: &str| line(event, &names[id], agent.parent, &step.site);
                let is_whole = !malformed.contains(&Arc::as_ptr(&step.site));
                let fields = match step.kind {
                    StepKind::Appeared => continue,
                    // An agent that is at work now must not look abandoned when the export is checked later.
                    StepKind::Dispatched => line("dispatch").raw("records_return", false),
                    StepKind::Returned => line("return"),
                    StepKind::Accepted if step.owes_signal => line("accept"),
                    StepKind::Accepted => continue,
                    StepKind::Rejected => line("reject"),
                    StepKind::Messaged => line("instruct"),
                    StepKind::Resumed => line("resume"),
                    StepKind::Stopped => line("stop"),
                    StepKind::Reassigned => {
                        line("reassign").maybe("next_task", is_whole.then_some("withheld"))
                    }
                    StepKind::TornDown => {
                        let reason = step
                            .reason
                            .as_deref()
                            .filter(|reason| is_identifier(reason))
                            .unwrap_or("withheld");
                        line("teardown").maybe("reason", is_whole.then_some(reason))
                    }
                };
                steps.push((step.order, &step.site, fields));
            }
        }
        steps.sort_by_key(|(order, ..)| *order);

        let rotations = self
            .rotations
            .iter()
            .filter(|rotation| !rotation.survivors.is_empty() || rotation.is_announced_only);
        let rotations = rotations.map(|rotation| {
            (&*rotation.site, line("rotate", &names[rotation.outgoing], ROOT, &rotation.site))
        });
        let upward = self.incidents.iter().filter_map(|incident| match incident {
            Incident::Upward { site, speaker, target, .. } => {
                Some((&**site, line("teardown", &names[*target], *speaker, site).text("reason", "withheld")))
            }
            _ => None,
        });
        for (site, fields) in rotations.chain(upward) {
            let place = |site: &Site| (site.time, site.location.line);
            steps.insert(steps.partition_point(|(_, step, _)| place(step) < place(site)), (0, site, fields));
        }
        steps.iter().map(|(.., fields)| format!("{fields}\n")).collect()
    }

    /// Each is unique, and declares the level that its agent declared.
    fn exported_names(&self) -> Vec<String> {
        let mut taken = FxHashSet::default();
        let name = |(id, agent): (AgentId, &Agent)| {
            let (handle, level) = (agent.handle(), agent.rank.is_labelled.then_some(agent.rank.level));
            let is_fit = is_identifier(&handle)
                && handle != agent.dispatch.description
                && name::declared_level(&handle) == level;
            let name = match level {
                _ if id == ROOT => "p9-current".to_owned(),
                _ if is_fit => handle,
                Some(level) => format!("p{level}-agent{id}"),
                None if agent.is_dispatched => format!("agent{id}"),
                None => format!("p8-agent{id}"),
            };
            if taken.insert(normalise(&name)) { name } else { format!("{name}-{id}") }
        };
        self.agents.iter().enumerate().map(name).collect()
    }
}

fn is_identifier(text: &str) -> bool {
    let is_word = text.is_ascii() || name::is_labelled(text);
    is_word && (1..=48).contains(&text.len()) && text.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
}
