//! Processes one large file on several cores. Workers read blocks one at a time, scan them in parallel, and then
//! update the shared state in the file's order.

use std::io;
use std::ops::ControlFlow;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::lines::{Blocks, Buffer};

/// With more workers, the ordered step is the bottleneck.
const MAX_WORKERS: usize = 4;
/// Large enough that waking a worker costs little beside its work.
const BLOCK: usize = 1 << 20;

struct OrderedState<T> {
    shared: T,
    number: u64,
    outcome: Option<io::Result<()>>,
}

/// A block's position in the file's order.
pub struct Ticket<'a, T> {
    state: &'a Mutex<OrderedState<T>>,
    passed: &'a Condvar,
    number: u64,
}

impl<T> Ticket<'_, T> {
    /// Waits for the blocks before this one. `act` returns how the reading ended, if it has.
    pub fn run(self, act: impl FnOnce(&mut T) -> Option<io::Result<()>>) -> ControlFlow<()> {
        let waited = self.passed.wait_while(lock(self.state), |state| state.number != self.number);
        let mut state = waited.unwrap_or_else(PoisonError::into_inner);
        state.number += 1;
        self.passed.notify_all();
        if state.outcome.is_none() {
            state.outcome = act(&mut state.shared);
        }
        if state.outcome.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// Gives each remaining block to `work`, which must call `run` on its ticket.
pub fn process_in_order<T: Send>(
    blocks: Blocks,
    shared: T,
    work: impl Fn(&[u8], Ticket<'_, T>) -> ControlFlow<()> + Sync,
) -> io::Result<()> {
    let source = Mutex::new((blocks.of_size(BLOCK), 0));
    let (state, passed) = (Mutex::new(OrderedState { shared, number: 0, outcome: None }), Condvar::new());
    let worker = || {
        let (mut buffer, mut flow) = (Buffer::new(), ControlFlow::Continue(()));
        while flow.is_continue() {
            let (block, ticket) = {
                let (blocks, tickets) = &mut *lock(&source);
                *tickets += 1;
                (blocks.next(&mut buffer), Ticket { state: &state, passed: &passed, number: *tickets - 1 })
            };
            flow = match block {
                Ok([]) | Err(_) => ticket.run(|_| Some(block.map(drop))),
                Ok(block) => work(block, ticket),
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
    state.into_inner().unwrap_or_else(PoisonError::into_inner).outcome.unwrap_or(Ok(()))
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
