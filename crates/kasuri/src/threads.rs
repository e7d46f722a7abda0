//! How many threads a piece of work is worth.

/// With more parts, putting their results together takes as long as it saves.
pub(crate) const MOST_PARTS: usize = 64;

/// Into how many parts to cut some items, of which `least` take a thread about as long as waking it does.
/// Small work does not even start the pool.
pub(crate) fn parts_for(items: usize, least: usize) -> usize {
    match items / least {
        0 | 1 => 1,
        most => most.min(rayon::current_num_threads()).min(MOST_PARTS),
    }
}
