//! Runs each target on its seeds, and on seeded changes to them. An input that once crashed is a seed.

use std::fs;
use std::path::Path;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::hosts::HOSTS;

#[derive(Debug, Clone)]
enum Mutation {
    /// Repeats one line before another.
    CopyLine(Index, Index),
    DropLine(Index),
    Cut(Index, usize),
    Splice(Index, Index, usize),
    Insert(Index, &'static str),
    Overwrite(Index, u8),
}

const PIECES: &[&str] = &[
    "\n", "\r\n", "\"", "\\", "{", "}", "[", "]", ",", "|", ":", "*", "`", "```\n", "（", "】", "，", "通过",
    "未", "İ", "✅", "p7-", "P9", "null", "\\ud83d", "\\u001b", "\x1b[1m", "\0", "\u{feff}",
];

fn mutation() -> impl Strategy<Value = Mutation> {
    let (at, length) = (any::<Index>, 1..40_usize);
    prop_oneof![
        3 => (at(), at()).prop_map(|(from, to)| Mutation::CopyLine(from, to)),
        3 => at().prop_map(Mutation::DropLine),
        1 => (at(), length.clone()).prop_map(|(at, length)| Mutation::Cut(at, length)),
        1 => (at(), at(), length).prop_map(|(from, to, length)| Mutation::Splice(from, to, length)),
        3 => (at(), select(PIECES)).prop_map(|(at, piece)| Mutation::Insert(at, piece)),
        1 => (at(), any::<u8>()).prop_map(|(at, byte)| Mutation::Overwrite(at, byte)),
    ]
}

fn apply(mut bytes: Vec<u8>, mutation: &Mutation) -> Vec<u8> {
    let size = bytes.len();
    let mut lines: Vec<&[u8]> = bytes.split(|&byte| byte == b'\n').collect();
    let span = |at: &Index, length: usize| at.index(size + 1)..size.min(at.index(size + 1) + length);
    let (span, new) = match mutation {
        Mutation::CopyLine(from, to) => {
            lines.insert(to.index(lines.len()), lines[from.index(lines.len())]);
            return lines.join(&b'\n');
        }
        Mutation::DropLine(at) => {
            lines.remove(at.index(lines.len()));
            return lines.join(&b'\n');
        }
        Mutation::Cut(at, length) => (span(at, *length), Vec::new()),
        Mutation::Splice(from, to, length) => (span(to, 0), bytes[span(from, *length)].to_vec()),
        Mutation::Insert(at, piece) => (span(at, 0), piece.as_bytes().to_vec()),
        Mutation::Overwrite(at, byte) => (span(at, 1), vec![*byte]),
    };
    bytes.splice(span, new);
    bytes
}

fn holds(name: &str, target: fn(&[u8])) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(".fuzz/seeds").join(name);
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let seeds: Vec<Vec<u8>> = paths.iter().map(|path| fs::read(path).unwrap()).collect();
    seeds.iter().for_each(|seed| target(seed));
    let config = Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let inputs = (0..seeds.len(), prop::collection::vec(mutation(), 1..8));
    let outcome = TestRunner::new(config).run(&inputs, |(seed, mutations)| {
        target(&mutations.iter().fold(seeds[seed].clone(), apply));
        Ok(())
    });
    outcome.unwrap();
}

macro_rules! properties {
    ($($target:ident),*) => {$(
        #[test]
        fn $target() {
            holds(stringify!($target), super::$target);
        }
    )*};
}

properties!(json, markers, chat, text, repairer);

#[test]
fn host_files() {
    HOSTS.iter().for_each(|host| holds(host.info().id, super::host_files));
}
