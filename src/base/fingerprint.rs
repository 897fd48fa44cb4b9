//! The identity of a finding. Users store these in logs and baselines, so the algorithm is fixed.

use std::fmt;

use sha2::{Digest, Sha256};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Fingerprint([u8; 16]);

impl Fingerprint {
    /// The first half of the SHA-256 of the parts, each after its length.
    pub fn new(parts: &[&[u8]]) -> Self {
        let mut hasher = Sha256::new();
        for part in parts {
            hasher.update((part.len() as u64).to_le_bytes());
            hasher.update(part);
        }
        let mut half = [0; 16];
        half.copy_from_slice(&hasher.finalize()[..16]);
        Self(half)
    }

    pub fn from_texts(parts: &[&str]) -> Self {
        Self::new(&parts.iter().map(|part| part.as_bytes()).collect::<Vec<_>>())
    }

    /// A fingerprint of this one and one more part.
    pub fn and(self, part: impl AsRef<[u8]>) -> Self {
        Self::new(&[&self.0, part.as_ref()])
    }

    pub fn parse(text: &str) -> Option<Self> {
        let number = u128::from_str_radix(text, 16).ok().filter(|_| text.len() == 32)?;
        Some(Self(number.to_be_bytes()))
    }
}

impl AsRef<[u8]> for Fingerprint {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:032x}", u128::from_be_bytes(self.0))
    }
}

impl serde::Serialize for Fingerprint {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Tells apart things that read the same by counting them, since line numbers move.
#[derive(Debug, Default)]
pub struct Repeats(rustc_hash::FxHashMap<Fingerprint, u32>);

impl Repeats {
    pub fn distinguish(&mut self, content: Fingerprint) -> Fingerprint {
        let earlier = self.0.entry(content).and_modify(|count| *count += 1).or_insert(0);
        if *earlier == 0 { content } else { content.and(earlier.to_le_bytes()) }
    }
}
