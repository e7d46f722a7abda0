//! Per-thread counters and switches, for [`inspect`](crate::inspect).

use std::cell::Cell;

thread_local! {
    /// The factor by which a test has lowered the thresholds for threads.
    pub(crate) static PART_DIVISOR: Cell<usize> = const { Cell::new(1) };
    pub(crate) static USE_FILTERS: Cell<bool> = const { Cell::new(true) };
    pub(crate) static USE_FAST_MOVES: Cell<bool> = const { Cell::new(true) };
    pub(crate) static TESTS: Cell<u64> = const { Cell::new(0) };
    pub(crate) static WORK: Cell<u64> = const { Cell::new(0) };
}

pub(crate) fn count_tests(count: usize) {
    TESTS.set(TESTS.get() + count as u64);
}
