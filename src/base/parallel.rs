//! Work on many items at once.

use rayon::prelude::*;

/// Maps items in order. With fewer than `parallel_from`, no thread pool is started, so a hook does not pay for one.
pub fn map<T: Send, R: Send>(
    items: Vec<T>,
    parallel_from: usize,
    work: impl Fn(T) -> R + Sync + Send,
) -> Vec<R> {
    if items.len() < parallel_from {
        return items.into_iter().map(work).collect();
    }
    // Files differ in size a thousandfold, so each thread takes only a few at a time.
    let batch = items.len().div_ceil(512);
    items.into_par_iter().with_max_len(batch).map(work).collect()
}

/// `map` over borrowed files, in parallel from two.
pub fn map_files<'a, T: Sync, R: Send>(files: &'a [T], work: impl Fn(&'a T) -> R + Sync + Send) -> Vec<R> {
    map(files.iter().collect(), 2, work)
}
