//! Threads that the game makes, and gives to worlds and scanners.

use std::mem::MaybeUninit;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::boundary::{Failure, Outcome, guard, hand_over};
use crate::{KasuriError, KasuriStatus};

/// More than any machine has cores.
const MOST_THREADS: u32 = 1024;

/// Threads for large worlds and scans. Results are the same with any number, or none. Kasuri starts no
/// other thread.
#[derive(Clone, Debug)]
pub struct KasuriThreads(Arc<Crew>);

/// The pool is dropped first, which tells its threads to end.
#[derive(Debug)]
struct Crew {
    pool: ThreadPool,
    _joins: Joins,
}

/// Waits for the threads to end, so that the game can then unload the library.
#[derive(Debug, Default)]
struct Joins(Vec<JoinHandle<()>>);

impl Drop for Joins {
    fn drop(&mut self) {
        self.0.drain(..).for_each(|thread| _ = thread.join());
    }
}

impl KasuriThreads {
    fn start(count: u32) -> Outcome<Self> {
        if count > MOST_THREADS {
            return Err(Failure::Other(
                KasuriStatus::TooLarge,
                format!("{count} threads are too many: the limit is {MOST_THREADS}"),
            ));
        }
        let count = if count == 0 {
            thread::available_parallelism().map_or(1, usize::from)
        } else {
            count as usize
        };
        let mut joins = Joins::default();
        let pool = ThreadPoolBuilder::new().num_threads(count).spawn_handler(|worker| {
            joins.0.push(thread::Builder::new().name("kasuri".into()).spawn(|| worker.run())?);
            Ok(())
        });
        let refused = |error| {
            Failure::Other(
                KasuriStatus::TooLarge,
                format!("the system does not start {count} threads: {error}"),
            )
        };
        Ok(Self(Arc::new(Crew { pool: pool.build().map_err(refused)?, _joins: joins })))
    }

    /// The pool, unless there is none or too little work to hand over.
    pub(crate) fn pool_for(
        threads: Option<&Self>,
        items: usize,
        least: usize,
    ) -> Option<&ThreadPool> {
        threads
            .map(|threads| &threads.0.pool)
            .filter(|pool| items >= least && pool.current_num_threads() > 1)
    }
}

/// Starts so many threads, or with 0 one for each core. They sleep while there is no work.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_threads_new(
    count: u32,
    threads: Option<&mut MaybeUninit<*mut KasuriThreads>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || hand_over(need!(threads), || KasuriThreads::start(count)))
}

/// Frees threads. They end once no world or scanner has them either.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_threads_free(threads: Option<Box<KasuriThreads>>) {
    drop(threads);
}
