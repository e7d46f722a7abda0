//! Every way to describe bullets, against a plain loop.

use std::mem::{MaybeUninit, offset_of};

use crate::seed::seeded;
use kasuri::{Circle, Pose, Segment, Shape, Vec2, cast, distance};
use kasuri_c::*;
use rand::Rng;
use rand_pcg::Pcg64;

use crate::{defaults, done, field, listed, made, typed};

/// Its floats are not aligned.
#[repr(C, packed)]
#[derive(Clone, Copy)]
struct Bullet {
    alive: u8,
    /// The x, y, last x, last y, radius and angle.
    numbers: [f32; 6],
    kind: u32,
    /// The same numbers, flag and kind, in types that have to be converted.
    doubles: [f64; 6],
    wide_alive: i32,
    narrow_kind: u8,
}

pub fn shape(kind: KasuriShapeKind, geometry: KasuriGeometry) -> KasuriShape {
    KasuriShape { kind, pose: KasuriPose::default(), r#as: geometry }
}

pub fn ball(x: f32, y: f32, radius: f32) -> KasuriShape {
    shape(KASURI_SHAPE_CIRCLE, KasuriGeometry { circle: Circle::new([x, y], radius).into() })
}

struct List {
    bullets: Vec<Bullet>,
    columns: [Vec<f32>; 6],
    integer_columns: [Vec<i16>; 6],
    table: [KasuriShape; 2],
    /// Each bit turns on one way of [`List::describe`].
    ways: u8,
}

const IN_COLUMNS: u8 = 1;
const SWEPT: u8 = 2;
const MORTAL: u8 = 4;
const ONE_RADIUS: u8 = 8;
const SHAPED: u8 = 16;
const UNBOUNDED: u8 = 32;
const CONVERTED: u8 = 64;

impl List {
    fn new(rng: &mut Pcg64, ways: u8, count: usize) -> Self {
        let bullet = |_| {
            // Whole numbers touch exactly all the time.
            let numbers = [40, 40, 40, 40, 3, 6].map(|most| rng.random_range(0..=most) as f32);
            let [x, y, from_x, from_y, radius, angle] = numbers;
            let numbers = [x, y, from_x, from_y, radius + 3.0, angle];
            let (alive, kind) = (rng.random_range(0..4), rng.random_range(0..2));
            Bullet {
                alive,
                numbers,
                kind,
                doubles: numbers.map(f64::from),
                wide_alive: i32::from(alive) << 8,
                narrow_kind: kind as u8,
            }
        };
        let bullets: Vec<Bullet> = (0..count).map(bullet).collect();
        let columns: [Vec<f32>; 6] = std::array::from_fn(|place| {
            bullets.iter().map(|bullet| { bullet.numbers }[place]).collect()
        });
        let integer_columns =
            columns.each_ref().map(|column| column.iter().map(|&value| value as i16).collect());
        let segment = KasuriSegment { a: KasuriVec2 { x: -2.0, y: 0.0 }, b: KasuriVec2::default() };
        let table = [ball(0.0, 0.0, 1.0), shape(KASURI_SHAPE_SEGMENT, KasuriGeometry { segment })];
        Self { bullets, columns, integer_columns, table, ways }
    }

    fn has(&self, way: u8) -> bool {
        self.ways & way != 0
    }

    fn describe(&self) -> KasuriBullets {
        let number = |place: usize| match (self.has(IN_COLUMNS), self.has(CONVERTED)) {
            (true, false) => field(&self.columns[place], 0),
            (false, false) => field(&self.bullets, offset_of!(Bullet, numbers) + 4 * place),
            (true, true) => typed(field(&self.integer_columns[place], 0), KASURI_FIELD_TYPE_INT16),
            (false, true) => typed(
                field(&self.bullets, offset_of!(Bullet, doubles) + 8 * place),
                KASURI_FIELD_TYPE_DOUBLE,
            ),
        };
        let mut list = defaults(kasuri_bullets_init);
        (list.count, list.x, list.y) = (self.bullets.len(), number(0), number(1));
        if self.has(SWEPT) {
            (list.from_x, list.from_y) = (number(2), number(3));
        }
        if self.has(MORTAL) {
            list.alive = match self.has(CONVERTED) {
                true => typed(
                    field(&self.bullets, offset_of!(Bullet, wide_alive)),
                    KASURI_FIELD_TYPE_INT32,
                ),
                false => field(&self.bullets, offset_of!(Bullet, alive)),
            };
        }
        if !(self.has(SHAPED) && self.has(UNBOUNDED)) {
            list.radius = number(4);
            if self.has(ONE_RADIUS) {
                // The highest byte has the type.
                list.radius.stride &= !(usize::MAX >> 8);
            }
        }
        if self.has(SHAPED) {
            (list.shape, list.shape_count, list.angle) = (field(&self.table, 0), 2, number(5));
            list.shape_index = match self.has(CONVERTED) {
                true => typed(
                    field(&self.bullets, offset_of!(Bullet, narrow_kind)),
                    KASURI_FIELD_TYPE_UINT8,
                ),
                false => field(&self.bullets, offset_of!(Bullet, kind)),
            };
        }
        list
    }

    /// Each live bullet's index, its shape at the start of the frame, and its motion.
    fn bodies(&self) -> impl Iterator<Item = (u64, Shape, Vec2)> {
        let live =
            (0..).zip(&self.bullets).filter(|(_, bullet)| bullet.alive != 0 || !self.has(MORTAL));
        live.map(|(index, &Bullet { numbers: [x, y, from_x, from_y, radius, angle], kind, .. })| {
            let from = if self.has(SWEPT) { Vec2::new(from_x, from_y) } else { Vec2::new(x, y) };
            let own: Shape = match (self.has(SHAPED), kind) {
                (true, 0) => Circle::new([0.0; 2], 1.0).into(),
                (true, _) => Segment::new([-2.0, 0.0], [0.0; 2]).into(),
                _ if self.has(ONE_RADIUS) => Circle::new([0.0; 2], self.columns[4][0]).into(),
                _ => Circle::new([0.0; 2], radius).into(),
            };
            (index, own.placed(Pose::new(from, angle)), Vec2::new(x, y) - from)
        })
    }
}

#[test]
fn a_scan_of_any_layout_finds_what_a_plain_loop_does() {
    let (mut rng, mut scanner) = (seeded(1), made(|place| kasuri_scanner_new(place, None)));
    for (ways, count) in (0..128).flat_map(|ways| [1, 17, 700].map(|count| (ways, count))) {
        let (list, target) = (List::new(&mut rng, ways, count), Circle::new([20.0, 20.0], 4.0));
        let (mut hits, mut grazes) =
            (vec![KasuriBulletHit { bullet: 0, time: 0.0 }; count], vec![0; count]);
        let mut scanned = KasuriScanned {
            hits: hits.as_mut_ptr(),
            hit_capacity: count,
            grazes: grazes.as_mut_ptr(),
            graze_capacity: count,
            hit_count: MaybeUninit::uninit(),
            graze_count: MaybeUninit::uninit(),
            reserved: [0; _],
        };
        let own = ball(20.0, 20.0, 4.0);
        // SAFETY: the lists are as they are described.
        done(unsafe {
            kasuri_scanner_scan(
                Some(&mut scanner),
                Some(&own),
                None,
                5.0,
                &list.describe(),
                Some(&mut scanned),
                None,
            )
        });
        // SAFETY: the scan has written both counts.
        let (hit_count, graze_count) =
            unsafe { (scanned.hit_count.assume_init(), scanned.graze_count.assume_init()) };

        let within = |margin: f32| {
            let wider = Circle::new(target.center, target.radius + margin);
            list.bodies()
                .filter(move |(_, shape, motion)| cast(shape, *motion, wider, [0.0; 2]).is_some())
                .map(|body| body.0)
        };
        let expected: Vec<u64> = within(0.0).collect();
        assert!(
            hits[..hit_count].iter().map(|hit| hit.bullet).eq(expected.clone()),
            "{ways} {count}"
        );
        assert!(
            within(5.0)
                .filter(|index| !expected.contains(index))
                .eq(grazes[..graze_count].iter().copied()),
            "{ways} {count}"
        );
        assert!(count < 700 || hit_count.min(graze_count) > 0);
    }
}

#[test]
fn shots_of_any_layout_hit_what_a_plain_loop_says() {
    let (mut rng, mut scanner) = (seeded(2), made(|place| kasuri_scanner_new(place, None)));
    let mut total = 0;
    for round in 0..400_u32 {
        let ways: [u8; 2] = rng.random();
        let (shots, targets) = (
            List::new(&mut rng, ways[0], 30),
            List::new(&mut rng, ways[1], [3, 60][round as usize % 2]),
        );
        let lists = [shots.describe(), targets.describe()];
        // SAFETY: the lists are as they are described.
        let hits = listed(|hits, capacity, count| unsafe {
            kasuri_scanner_all_hits(
                Some(&mut scanner),
                &lists[0],
                &lists[1],
                hits,
                capacity,
                count,
                None,
            )
        });
        for (shot, own, motion) in shots.bodies() {
            for (target, other, other_motion) in targets.bodies() {
                let is_found = hits.iter().any(|hit| (hit.shot, hit.target) == (shot, target));
                // A turned shape is rounded anew where it ends, and may only then touch.
                let [end, other_end] = [(&own, motion), (&other, other_motion)]
                    .map(|(shape, motion)| shape.placed(Pose::at(motion)));
                let is_hit = cast(&own, motion, &other, other_motion).is_some();
                assert!(
                    is_found == is_hit || (is_found && distance(end, other_end).distance < 1e-4),
                    "{ways:?}"
                );
            }
        }
        total += hits.len();
    }
    assert!(total > 10_000, "{total}");
}
