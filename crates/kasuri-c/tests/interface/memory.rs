//! Counts the allocations of a frame.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::mem::MaybeUninit;
use std::ptr::null;

use kasuri_c::*;

use crate::lists::circle_shape;
use crate::{assert_ok, create, defaults, field, typed};

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every call goes on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises are the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_warm_frame_allocates_nothing_even_for_a_small_buffer_or_a_stale_handle() {
    let mut world = create(|out| kasuri_world_new(out, None));
    let mut scanner = create(|out| kasuri_scanner_new(out, None));
    let mut map = create(|out| kasuri_tile_map_new(KasuriVec2 { x: 8.0, y: 8.0 }, out, None));
    assert_ok(kasuri_tile_map_set_absent(Some(&mut map), KASURI_TILE_WALL, None));
    let shapes = [circle_shape(0.0, 0.0, 3.0); 50];
    let handles = shapes.map(|shape| {
        let mut handle = MaybeUninit::uninit();
        // SAFETY: the options may be null, and the call writes the handle.
        unsafe {
            assert_ok(kasuri_world_insert(
                Some(&mut world),
                Some(&shape),
                null(),
                Some(&mut handle),
                None,
            ));
            handle.assume_init()
        }
    });
    let mut error = MaybeUninit::uninit();
    let mut buffer = MaybeUninit::<KasuriBulletWallHit>::uninit();
    let mut frame = |number: u16| {
        let x: [f32; 50] = std::array::from_fn(|index| ((index + usize::from(number)) % 50) as f32);
        // These are converted, and `x` is read in place.
        let (y, alive) = (x.map(f64::from), [1_i32; 50]);
        let (x, buffer, mut count) = (field(&x, 0), buffer.as_mut_ptr(), MaybeUninit::uninit());
        let y = typed(field(&y, 0), KASURI_FIELD_TYPE_DOUBLE);
        let list = KasuriBullets {
            count: 50,
            x,
            y,
            alive: typed(field(&alive, 0), KASURI_FIELD_TYPE_INT32),
            shape: field(&shapes, 0),
            ..defaults(kasuri_bullets_init)
        };
        // SAFETY: the lists are as they are described, and there is room for one result of any type.
        let statuses = unsafe {
            assert_ok(kasuri_world_set_positions(
                Some(&mut world),
                50,
                field(&handles, 0),
                x,
                y,
                None,
            ));
            assert_ok(kasuri_world_step(Some(&mut world), None));
            [
                kasuri_world_pairs(
                    Some(&mut world),
                    buffer.cast(),
                    1,
                    Some(&mut count),
                    Some(&mut error),
                ),
                kasuri_world_overlapping(
                    Some(&world),
                    Some(&shapes[0]),
                    KasuriFilter { layers: KASURI_MASK_ALL, ..KasuriFilter::default() },
                    buffer.cast(),
                    1,
                    Some(&mut count),
                    None,
                ),
                kasuri_scanner_all_hits(
                    Some(&mut scanner),
                    &list,
                    &list,
                    buffer.cast(),
                    1,
                    Some(&mut count),
                    None,
                ),
                kasuri_tile_map_scan(Some(&map), &list, !0, buffer, 1, Some(&mut count), None),
            ]
        };
        assert_eq!(statuses, [KasuriStatus::BufferTooSmall; 4]);
        assert_eq!(
            kasuri_world_remove(Some(&mut world), handles[0] + 1, Some(&mut error)),
            KasuriStatus::Stale
        );
    };
    (0..10).for_each(&mut frame);
    let before = ALLOCATIONS.get();
    (10..100).for_each(frame);
    assert_eq!(ALLOCATIONS.get(), before);
}
