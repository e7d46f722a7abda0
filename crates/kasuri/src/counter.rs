//! How many boxes this thread has tested in questions, for [`inspect`](crate::inspect).

use std::cell::Cell;

thread_local! {
    pub(crate) static TESTS: Cell<u64> = const { Cell::new(0) };
}

pub(crate) fn count_tests(count: usize) {
    TESTS.set(TESTS.get() + count as u64);
}
