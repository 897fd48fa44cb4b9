//! `rules/protocol.toml`, parsed.

#[derive(Debug)]
pub struct Vocabulary {
    pub dispatch_tools: Vec<String>,
}

impl Vocabulary {
    pub fn load(_accept_tags: &[String], dispatch_tools: &[String]) -> Self {
        let known = ["dispatch_task", "Task", "Agent", "spawn_agent"].map(String::from);
        Self { dispatch_tools: [&known, dispatch_tools].concat() }
    }
}
