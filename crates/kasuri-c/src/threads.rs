//! Thread pools that the game creates and assigns to worlds and scanners.

use std::mem::MaybeUninit;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::boundary::{CallResult, Failure, create_object, guard};
use crate::{KasuriError, KasuriStatus};

/// A sanity limit on the number of threads.
const MAX_THREADS: u32 = 1024;

/// A thread pool for large worlds and scans. Results do not depend on the number of threads. Kasuri
/// starts no other threads.
#[derive(Clone, Debug)]
pub struct KasuriThreads(Arc<Workers>);

/// Field order matters: dropping the pool tells its threads to exit, and only then can they be
/// joined.
#[derive(Debug)]
struct Workers {
    pool: ThreadPool,
    _joins: JoinOnDrop,
}

/// Joins the threads when dropped, so that the game can then safely unload the library.
#[derive(Debug, Default)]
struct JoinOnDrop(Vec<JoinHandle<()>>);

impl Drop for JoinOnDrop {
    fn drop(&mut self) {
        self.0.drain(..).for_each(|thread| _ = thread.join());
    }
}

impl KasuriThreads {
    fn start(count: u32) -> CallResult<Self> {
        if count > MAX_THREADS {
            return Err(Failure::Other(
                KasuriStatus::TooLarge,
                format!("{count} threads are too many: the limit is {MAX_THREADS}"),
            ));
        }
        let count = if count == 0 {
            thread::available_parallelism().map_or(1, usize::from)
        } else {
            count as usize
        };
        let mut joins = JoinOnDrop::default();
        let pool = ThreadPoolBuilder::new().num_threads(count).spawn_handler(|worker| {
            joins.0.push(thread::Builder::new().name("kasuri".into()).spawn(|| worker.run())?);
            Ok(())
        });
        let spawn_error = |error| {
            Failure::Other(
                KasuriStatus::TooLarge,
                format!("the system does not start {count} threads: {error}"),
            )
        };
        Ok(Self(Arc::new(Workers { pool: pool.build().map_err(spawn_error)?, _joins: joins })))
    }

    /// Returns the thread pool, unless there is none or there is too little work to parallelize.
    pub(crate) fn pool_for(
        threads: Option<&Self>,
        items: usize,
        min_items: usize,
    ) -> Option<&ThreadPool> {
        threads
            .map(|threads| &threads.0.pool)
            .filter(|pool| items >= min_items && pool.current_num_threads() > 1)
    }
}

/// Creates a thread pool with `count` threads, or with one thread per core if `count` is 0. Idle
/// threads sleep.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_threads_new(
    count: u32,
    threads: Option<&mut MaybeUninit<*mut KasuriThreads>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || create_object(require!(threads), || KasuriThreads::start(count)))
}

/// Releases a thread pool. Its threads exit once no world or scanner uses the pool.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_threads_free(threads: Option<Box<KasuriThreads>>) {
    drop(threads);
}
