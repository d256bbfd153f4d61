//! Long jobs: parallel work in bounded batches.

use super::monitor::Monitor;
use anyhow::Result;
use std::collections::HashMap;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;

/// Enough files to share one sync, and few enough that their geometry fits in memory.
const BATCH: usize = 200;
/// Nothing else runs while the last batch is stored, so it is kept small.
const LAST_BATCH: usize = 40;

/// Does `work` on every item in parallel, and hands the results to `store` in order, a batch at a
/// time. The workers run up to a batch ahead, so neither a slow disk nor a big file idles them.
pub fn in_batches<'a, Item: Sync, Done: Send>(
    task: &str,
    monitor: &dyn Monitor,
    items: &'a [Item],
    work: impl Fn(&'a Item) -> Done + Sync,
    mut store: impl FnMut(Vec<Done>) -> Result<()>,
) -> Result<()> {
    monitor.begin(task, items.len());
    let (to_do, queue) = mpsc::channel::<usize>();
    let queue = Mutex::new(queue);
    let stored = thread::scope(|scope| {
        let (done, results) = mpsc::channel();
        for _ in 0..rayon::current_num_threads().min(items.len()) {
            let (done, queue, work) = (done.clone(), &queue, &work);
            scope.spawn(move || {
                let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).recv().ok();
                while let Some(index) = next() {
                    // A panic is passed on, or the batch would wait for this result for ever.
                    let result = catch_unwind(AssertUnwindSafe(|| work(&items[index])));
                    monitor.step();
                    if done.send((index, result)).is_err() {
                        break;
                    }
                }
            });
        }
        // Dropping this, on an error as at the end, is what stops the workers.
        let to_do = to_do;
        let (mut waiting, mut early) = (0..items.len(), HashMap::new());
        for batch in batches(items.len()) {
            while waiting.start < batch.end + BATCH
                && let Some(index) = waiting.next()
            {
                to_do.send(index)?;
            }
            let mut in_order = Vec::with_capacity(batch.len());
            for index in batch {
                while !early.contains_key(&index) {
                    early.extend([results.recv()?]);
                }
                let result = early.remove(&index);
                in_order
                    .extend(result.map(|done| done.unwrap_or_else(|panic| resume_unwind(panic))));
            }
            store(in_order)?;
        }
        Ok(())
    });
    monitor.end();
    stored
}

fn batches(count: usize) -> impl Iterator<Item = Range<usize>> {
    let last = if count > BATCH { (count - LAST_BATCH).max(BATCH) } else { count };
    let full = (0..last).step_by(BATCH).map(move |start| start..last.min(start + BATCH));
    full.chain((last < count).then_some(last..count))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sys::monitor::Silent;
    use std::sync::atomic::{AtomicUsize, Ordering};

    #[test]
    fn every_result_is_stored_once_and_in_order() {
        for count in [0, 1, BATCH, BATCH + 1, BATCH + LAST_BATCH + 1, 5 * BATCH] {
            let (items, mut stored): (Vec<usize>, Vec<usize>) = ((0..count).collect(), Vec::new());
            let store = |batch: Vec<usize>| {
                assert!((1..=BATCH).contains(&batch.len()));
                stored.extend(batch);
                Ok(())
            };
            in_batches("", &Silent, &items, |item| *item, store).unwrap();
            assert_eq!(stored, items);
        }
    }

    #[test]
    fn an_error_in_storing_stops_the_work() {
        let worked = AtomicUsize::new(0);
        let work = |_| worked.fetch_add(1, Ordering::Relaxed);
        assert!(
            in_batches("", &Silent, &[(); 10 * BATCH], work, |_| anyhow::bail!("full")).is_err()
        );
        assert!(worked.into_inner() <= 2 * BATCH);
    }
}
