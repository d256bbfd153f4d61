//! Long jobs: parallel work in bounded batches.

use super::monitor::Monitor;
use anyhow::Result;
use rayon::prelude::*;
use std::sync::mpsc;
use std::thread;

/// Enough files to share one sync, and few enough that their geometry fits in memory.
const BATCH: usize = 200;

/// Does `work` on every item in parallel, and hands the results to `store` in order, a batch at a
/// time. The next batch is worked on while one is stored, so a slow disk idles no thread.
pub fn in_batches<'a, Item: Sync, Done: Send>(
    task: &str,
    monitor: &dyn Monitor,
    items: &'a [Item],
    work: impl Fn(&'a Item) -> Done + Sync,
    mut store: impl FnMut(Vec<Done>) -> Result<()>,
) -> Result<()> {
    monitor.begin(task, items.len());
    let step = |item| {
        let done = work(item);
        monitor.step();
        done
    };
    let stored = thread::scope(|scope| {
        let (sender, batches) = mpsc::sync_channel(0);
        scope.spawn(move || {
            items.chunks(BATCH).try_for_each(|batch| {
                // One item a task, so that no thread holds a queue behind a big file.
                sender.send(batch.par_iter().with_max_len(1).map(step).collect()).map_err(drop)
            })
        });
        batches.into_iter().try_for_each(&mut store)
    });
    monitor.end();
    stored
}
