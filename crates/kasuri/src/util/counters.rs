//! Per-thread counters and switches, for [`inspect`](crate::inspect).

use std::cell::{Cell, RefCell};

use crate::math::Vec2;

thread_local! {
    pub(crate) static USE_FILTERS: Cell<bool> = const { Cell::new(true) };
    pub(crate) static TESTS: Cell<u64> = const { Cell::new(0) };
    pub(crate) static PATH: RefCell<Option<Vec<Vec2>>> = const { RefCell::new(None) };
}

pub(crate) fn count_tests(count: usize) {
    TESTS.set(TESTS.get() + count as u64);
}

pub(crate) fn record_waypoint(position: Vec2) {
    PATH.with_borrow_mut(|path| path.iter_mut().for_each(|path| path.push(position)));
}
