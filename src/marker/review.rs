//! Lines that give verdicts.

#[derive(Debug, Clone)]
pub struct Review;
