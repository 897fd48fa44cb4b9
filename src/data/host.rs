//! The process that hosts a session.

pub fn is_gone(_written: &str) -> bool {
    false
}
