//! Small loops that the broad phase is built from.

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

/// How many items a turn of these loops takes.
const TURN: usize = 8;

/// Calls `step` with each item and its place, several to a turn of the loop. The compiler unrolls no loop
/// that has a bounds check, and in the shortest ones a third of the time is the loop's own.
///
/// A turn's items are all read first. Many virtual machines let no load pass a store whose address is
/// unknown, so there each item would wait for the one before it.
#[inline(always)]
pub(crate) fn unrolled<T: Copy>(items: &[T], mut step: impl FnMut(usize, T)) {
    let (turns, rest) = items.as_chunks::<TURN>();
    for (turn, &items) in turns.iter().enumerate() {
        (0..TURN).for_each(|place| step(TURN * turn + place, items[place]));
    }
    rest.iter().zip(TURN * turns.len()..).for_each(|(&item, place)| step(place, item));
}

/// The last step of a counting sort: puts each item at the place that the counter of its key gives, and
/// counts that up. A turn's places are all found before any is written, for the same reason.
#[inline(always)]
pub(super) fn scatter<K: Copy>(
    (items, keys): (&[u64], &[K]),
    counter_of: impl Fn(K) -> usize,
    counters: &mut [u32],
    sorted: &mut [u64],
) {
    let mut next_place = |key: K| {
        let counter = &mut counters[counter_of(key)];
        std::mem::replace(counter, *counter + 1) as usize
    };
    let ((turns, rest), (key_turns, last_keys)) =
        (items.as_chunks::<TURN>(), keys.as_chunks::<TURN>());
    for (items, &keys) in turns.iter().zip(key_turns) {
        let mut places = [0; TURN];
        (0..TURN).for_each(|step| places[step] = next_place(keys[step]));
        (0..TURN).for_each(|step| sorted[places[step]] = items[step]);
    }
    rest.iter().zip(last_keys).for_each(|(&item, &key)| sorted[next_place(key)] = item);
}

/// Defines a function that replaces each number by `$finish` of itself and of all those up to it
/// combined. Zero must change nothing in `$combine`.
macro_rules! running {
    ($(#[$doc:meta])* fn $name:ident = $combine:path, |$own:pat_param, $all:ident| $finish:expr) => {
        $(#[$doc])*
        #[inline(always)]
        pub(super) fn $name<S: Simd>(simd: S, numbers: &mut [u32]) {
            #[inline(always)]
            fn step<S: Simd>(simd: S, vector: &mut [u32; 8], before: u32x8<S>) -> u32x8<S> {
                let (zero, own) = (u32x8::splat(simd, 0), u32x8::load_array_ref(simd, vector));
                let twos = $combine(own, zero.slide_within_blocks::<3>(own));
                let fours = $combine(twos, zero.slide_within_blocks::<2>(twos));
                let eights = $combine(fours, zero.slide::<4>(u32x8::splat(simd, fours[3])));
                let ($own, $all) = (own, $combine(eights, before));
                $finish.store_array(vector);
                $combine(before, u32x8::splat(simd, eights[7]))
            }
            let (vectors, rest) = numbers.as_chunks_mut::<8>();
            // Knowing that the lanes are equal, the compiler would keep one in a slower register.
            let mut before = u32x8::load_array_ref(simd, std::hint::black_box(&[0; 8]));
            for vector in vectors {
                before = step(simd, vector, before);
            }
            let mut last = [0; 8];
            last[..rest.len()].copy_from_slice(rest);
            step(simd, &mut last, before);
            rest.copy_from_slice(&last[..rest.len()]);
        }
    };
}

running! {
    /// Replaces each count by the sum of those before it.
    fn counts_to_starts = std::ops::Add::add, |own, all| all - own
}

running! {
    /// Replaces each number by the greatest so far.
    fn spread_greatest = SimdBase::max, |_, all| all
}

/// Moves the `ids` whose key is not `unwanted` to the front, in order.
#[inline(always)]
pub(super) fn drop_by_key<S: Simd>(simd: S, ids: &mut [u32], keys: &[u32], unwanted: u32) {
    let (lanes, mut kept) = (S::u32s::LEN, 0);
    let whole = ids.len() - ids.len() % lanes;
    for at in (0..whole).step_by(lanes) {
        let wanted = !S::u32s::from_slice(simd, &keys[at..at + lanes]).simd_eq(unwanted);
        let vector = S::u32s::from_slice(simd, &ids[at..at + lanes]);
        vector.compress(wanted).store_slice(&mut ids[kept..kept + lanes]);
        kept += wanted.to_bitmask().count_ones() as usize;
    }
    for at in whole..ids.len() {
        ids[kept] = ids[at];
        kept += usize::from(keys[at] != unwanted);
    }
}
