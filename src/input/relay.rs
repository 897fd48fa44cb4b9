//! One large file on several cores. Workers take turns to read a block, work on their blocks at the same time, and
//! take turns again, in the file's order, at what they share.

use std::io;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::blocks::{Blocks, Buffer};
use super::{Flow, GO_ON, STOP};

/// Past this many, the turns are the bottleneck.
const MAX_WORKERS: usize = 4;
/// Large enough that waking a worker costs little beside its work.
const BLOCK: usize = 1 << 20;

struct Baton<T> {
    shared: T,
    ticket: u64,
    outcome: Option<io::Result<()>>,
}

/// A block's place in the queue.
pub struct Turn<'a, T> {
    baton: &'a Mutex<Baton<T>>,
    passed: &'a Condvar,
    ticket: u64,
}

impl<T> Turn<'_, T> {
    /// Waits for the blocks before this one. `act` returns how the reading ended, if it has.
    pub fn take(self, act: impl FnOnce(&mut T) -> Option<io::Result<()>>) -> Flow {
        let waited = self.passed.wait_while(lock(self.baton), |baton| baton.ticket != self.ticket);
        let mut baton = waited.unwrap_or_else(PoisonError::into_inner);
        baton.ticket += 1;
        self.passed.notify_all();
        if baton.outcome.is_none() {
            baton.outcome = act(&mut baton.shared);
        }
        if baton.outcome.is_some() { STOP } else { GO_ON }
    }
}

/// Gives each remaining block to `work`, which must take its turn.
pub fn relay<T: Send>(
    blocks: Blocks,
    shared: T,
    work: impl Fn(&[u8], Turn<'_, T>) -> Flow + Sync,
) -> io::Result<()> {
    let source = Mutex::new((blocks.of_size(BLOCK), 0));
    let (baton, passed) = (Mutex::new(Baton { shared, ticket: 0, outcome: None }), Condvar::new());
    let worker = || {
        let (mut buffer, mut flow) = (Buffer::new(), GO_ON);
        while flow.is_continue() {
            let (block, turn) = {
                let (blocks, tickets) = &mut *lock(&source);
                *tickets += 1;
                (blocks.next(&mut buffer), Turn { baton: &baton, passed: &passed, ticket: *tickets - 1 })
            };
            flow = match block {
                Ok([]) | Err(_) => turn.take(|_| Some(block.map(drop))),
                Ok(block) => work(block, turn),
            };
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..rayon::current_num_threads().min(MAX_WORKERS) {
            // Where no thread can be had, this one does all the work.
            drop(std::thread::Builder::new().spawn_scoped(scope, worker));
        }
        worker();
    });
    baton.into_inner().unwrap_or_else(PoisonError::into_inner).outcome.unwrap_or(Ok(()))
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
