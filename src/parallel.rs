//! Runs indexed jobs on all cores and delivers the results in index order.
//!
//! Public only for the `tetris` binary. It is not part of the stable API.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

/// Calls `run_job` in parallel for each index in `0..job_count` and passes the results to
/// `on_result` in index order. Stops at the first error from `on_result` and returns that error.
pub fn run_jobs_in_order<T: Send, E>(
    job_count: usize,
    run_job: impl Fn(usize) -> T + Sync,
    mut on_result: impl FnMut(T) -> Result<(), E>,
) -> Result<(), E> {
    let next_job_index = AtomicUsize::new(0);
    let run_worker = |sender: mpsc::Sender<(usize, T)>| {
        loop {
            let job_index = next_job_index.fetch_add(1, Ordering::Relaxed);
            if job_index >= job_count || sender.send((job_index, run_job(job_index))).is_err() {
                return;
            }
        }
    };
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        let core_count = thread::available_parallelism().map_or(1, usize::from);
        for _ in 0..core_count.min(job_count) {
            let sender = sender.clone();
            let _ = thread::Builder::new().spawn_scoped(scope, || run_worker(sender));
        }
        drop(sender);

        let mut pending_results = BTreeMap::new();
        let mut next_result_index = 0;
        for (job_index, result) in receiver {
            pending_results.insert(job_index, result);
            while let Some(result) = pending_results.remove(&next_result_index) {
                on_result(result)?;
                next_result_index += 1;
            }
        }
        // Jobs remain only if no thread could start.
        (next_result_index..job_count).try_for_each(|job_index| on_result(run_job(job_index)))
    })
}
