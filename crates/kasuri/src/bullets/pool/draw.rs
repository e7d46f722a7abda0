//! A pool's bullets as a buffer for instanced drawing.

use fearless_simd::prelude::*;

use super::columns::{DEFAULTS, DIRECTION, PADDING, POSITION, PoolColumns, RADIUS, VELOCITY};
use super::kind::KindDefinition;
use super::motion::MIN_SQUARED_SPEED;
use super::{BulletKind, Facing, Pool};
use crate::util::buffers::reserve_total;
use crate::util::simd;
use crate::util::simd::dispatch_wide;

/// The transform of one bullet, as 24 bytes that can be copied to a vertex buffer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Instance {
    /// The bullet's centre.
    pub position: [f32; 2],
    /// The cosine and the sine of its [facing](Facing).
    pub direction: [f32; 2],
    /// Its radius.
    pub radius: f32,
    /// The [number](super::BulletKind::number) of its kind.
    pub kind: u32,
}

impl<T> Pool<T> {
    /// Replaces the contents of `instances` by the transform of each bullet, in the order of [`iter`](Self::iter).
    #[doc(alias("draw", "transforms", "multimesh"))]
    pub fn instances(&self, instances: &mut Vec<Instance>) {
        instances.clear();
        reserve_total(instances, self.len());
        self.instance_batches(&mut |batch| instances.extend_from_slice(batch));
    }

    /// Visits the same transforms in short batches, which stay in the cache while they are converted to an engine's layout.
    pub fn instance_batches(&self, visit: &mut dyn FnMut(&[Instance])) {
        write_batches(&self.rows, &mut |batch| {
            turn_fixed(&self.kinds, batch);
            visit(batch);
        });
    }
}

type Visit<'a> = &'a mut dyn FnMut(&mut [Instance]);

fn write_batches(rows: &PoolColumns, visit: Visit<'_>) {
    dispatch_wide!(simd::level(), simd => write(simd, rows, visit));
}

#[inline(always)]
fn write<S: Simd>(simd: S, rows: &PoolColumns, visit: Visit<'_>) {
    /// The poses of this number of rows are computed before they are copied, so that their cache misses overlap.
    const RUN: usize = 256;
    let (lanes, poses, instances) =
        (S::f32s::LEN, &mut [[0.0; 4]; RUN], &mut [Instance::default(); RUN]);
    for (first, kinds) in (0..).step_by(RUN).zip(rows.kinds.chunks(RUN)) {
        let run = |column: usize| &rows.numbers[column][first..first + kinds.len()];
        let [x, y, by_x, by_y, radii] =
            [run(POSITION), run(POSITION + 1), run(VELOCITY), run(VELOCITY + 1), run(RADIUS)];
        for at in (0..kinds.len()).step_by(lanes) {
            let load = |column: &[f32]| S::f32s::from_slice(simd, &column[at..at + lanes]);
            let (mut cos, mut sin) = (load(by_x), load(by_y));
            let is_still = (cos * cos + sin * sin).simd_lt(MIN_SQUARED_SPEED);
            if is_still.any_true() {
                let direction = |it: usize| {
                    if rows.has(it) { load(run(it)) } else { S::f32s::splat(simd, DEFAULTS[it]) }
                };
                (cos, sin) = (
                    is_still.select(direction(DIRECTION), cos),
                    is_still.select(direction(DIRECTION + 1), sin),
                );
            }
            let scale = S::f32s::splat(simd, 1.0) / (cos * cos + sin * sin).sqrt();
            simd::store_rows::<S>(
                [load(x), load(y), cos * scale, sin * scale],
                &mut poses[at..at + lanes],
            );
        }
        // A gap is written too, and then overwritten. That takes no branch.
        let mut count = 0;
        for ((poses, radii), kinds) in poses
            .as_chunks::<PADDING>()
            .0
            .iter()
            .zip(radii.as_chunks::<PADDING>().0)
            .zip(kinds.as_chunks::<PADDING>().0)
        {
            let (slots, mut written) = (&mut instances[count..][..PADDING], 0);
            for lane in 0..PADDING {
                let ([x, y, cos, sin], radius) = (poses[lane], radii[lane]);
                slots[written] = Instance {
                    position: [x, y],
                    direction: [cos, sin],
                    radius,
                    kind: kinds[lane].0.into(),
                };
                written += usize::from(radius.to_bits() != DEFAULTS[RADIUS].to_bits());
            }
            count += written;
        }
        visit(&mut instances[..count]);
    }
}

fn turn_fixed(kinds: &[KindDefinition], instances: &mut [Instance]) {
    if kinds.iter().any(|kind| kind.facing != Facing::Velocity) {
        for instance in instances {
            if let Some(Facing::Fixed(rotation)) =
                BulletKind(instance.kind as u16).find(kinds).map(|kind| kind.facing)
            {
                instance.direction = rotation.direction().to_array();
            }
        }
    }
}
