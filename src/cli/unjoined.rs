//! Stands where the engine will be. Delete this file and its two lines in lib.rs and cli/mod.rs when it lands.

#[derive(Default, Clone, Copy)]
pub enum Fixing {
    #[default]
    No,
    Diff {
        unsafe_too: bool,
    },
    Apply {
        unsafe_too: bool,
    },
}

#[derive(Default)]
pub struct Options<'a> {
    pub fixing: Fixing,
    pub draws_sessions: bool,
    pub lists_files: bool,
    pub progress: Option<&'a (dyn Fn(usize, usize) + Sync)>,
}

pub fn run(
    _: crate::discover::Inventory,
    _: &crate::config::Settings,
    _: Options,
) -> crate::outcome::Outcome {
    let problems = vec![crate::error::Error::new("the engine is not joined yet")];
    crate::outcome::Outcome { problems, ..Default::default() }
}
