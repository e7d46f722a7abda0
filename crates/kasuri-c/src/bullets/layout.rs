//! Selects the core library's fastest bullet source for the memory layout of a `KasuriBullets`.

use std::sync::{Mutex, MutexGuard, PoisonError};

use kasuri::bullets::{BulletId, Bullets, Swept, from_fn, shaped};
use kasuri::{Pose, Rotation, Shape};

use super::circles::{CircleBullets, Floats, InterleavedBullets};
use super::{KasuriBullets, KasuriPool};
use crate::boundary::{CallResult, Failure, Options};
use crate::field::{Integers, Strided};
use crate::shapes::transformed;
use crate::{KasuriField, KasuriShape};

/// Identifies a bullet in results: an index or a pool id.
pub(crate) trait BulletKey: Copy + Send + 'static {
    fn bits(self) -> u64;
}

impl BulletKey for usize {
    fn bits(self) -> u64 {
        self as u64
    }
}

impl BulletKey for BulletId {
    fn bits(self) -> u64 {
        self.to_bits()
    }
}

/// An operation on a list of bullets. It is monomorphized for each layout.
pub(crate) trait BulletTask {
    fn run<B: Bullets<Key: BulletKey> + Sync>(self, bullets: B) -> CallResult;
}

/// Scratch buffers for the fields of one list that need conversion to their default type.
#[derive(Debug, Default)]
pub(crate) struct ConversionBuffers {
    position: [Vec<f32>; 2],
    from: [Vec<f32>; 2],
    radius: Vec<f32>,
    angle: Vec<f32>,
    alive: Vec<u8>,
}

/// A validated `KasuriBullets`, classified by its layout.
#[allow(clippy::large_enum_variant, reason = "a frame must not allocate")]
pub(crate) enum BulletLayout<'a> {
    Pool { pool: &'a KasuriPool, is_still: bool },
    Circles(CircleBullets<'a>),
    Shapes(ShapeBullets<'a>),
}

pub(crate) struct ShapeBullets<'a> {
    count: usize,
    shapes: Strided<'a, KasuriShape>,
    indices: Option<Integers<'a>>,
    position: Option<[Floats<'a>; 2]>,
    angle: Option<Floats<'a>>,
    from: Option<[Floats<'a>; 2]>,
    alive: Option<Strided<'a, u8>>,
    circles: Option<CircleBullets<'a>>,
    /// Shapes are read lazily during the scan, so the first invalid one is stored here and reported
    /// afterwards.
    failure: Mutex<Option<(usize, Failure)>>,
}

impl<'a> BulletLayout<'a> {
    /// # Safety
    /// The header's pointer rules hold for the list and all that it points to.
    pub(crate) unsafe fn of(
        list: *const KasuriBullets,
        name: &'static str,
        buffers: &'a mut ConversionBuffers,
    ) -> CallResult<Self> {
        // SAFETY: the caller guarantees the same conditions.
        unsafe {
            Self::read(&KasuriBullets::read(list, name)?, buffers)
                .map_err(|failure| failure.context(name))
        }
    }

    unsafe fn read(list: &KasuriBullets, buffers: &'a mut ConversionBuffers) -> CallResult<Self> {
        let &KasuriBullets {
            count,
            x,
            y,
            radius,
            from_x,
            from_y,
            alive,
            shape,
            angle,
            shape_index,
            ..
        } = list;
        let has = KasuriField::is_present;
        // SAFETY: the caller guarantees a valid pool, and that each field has `count` values of its
        // type. A table of shapes has `shape_count`.
        unsafe {
            if let Some(pool) = list.pool.as_ref() {
                if [x, y, radius, from_x, from_y, alive, shape, angle, shape_index]
                    .into_iter()
                    .any(has)
                {
                    return Err(Failure::invalid("a pool goes with no fields"));
                }
                return Ok(Self::Pool { pool, is_still: list.pool_is_still != 0 });
            }
            let (is_swept, has_no_shapes) = (has(from_x) || has(from_y), !has(shape));
            if has_no_shapes && count > 0 && (has(angle) || has(shape_index)) {
                return Err(Failure::Null("shape"));
            }
            let points =
                |x: KasuriField, y: KasuriField, names: [_; 2], buffers: &'a mut [_; 2]| {
                    let [x_buffer, y_buffer] = buffers;
                    CallResult::Ok([
                        x.floats(count, names[0], x_buffer)?,
                        y.floats(count, names[1], y_buffer)?,
                    ])
                };
            let from = is_swept
                .then(|| points(from_x, from_y, ["from_x", "from_y"], &mut buffers.from))
                .transpose()?;
            let alive =
                has(alive).then(|| alive.flags(count, "alive", &mut buffers.alive)).transpose()?;
            let has_circles = has_no_shapes || has(radius);
            let has_positions = has_circles || is_swept || has(x) || has(y);
            let position = has_positions
                .then(|| points(x, y, ["x", "y"], &mut buffers.position))
                .transpose()?;
            let radius = has_circles
                .then(|| radius.floats(count, "radius", &mut buffers.radius))
                .transpose()?;
            let circles = position.zip(radius).map(|(position, radius)| CircleBullets {
                count,
                position,
                radius,
                from,
                alive,
            });
            if let Some(circles) = circles.filter(|_| has_no_shapes) {
                return Ok(Self::Circles(circles));
            }
            Ok(Self::Shapes(ShapeBullets {
                count,
                shapes: shape
                    .shapes(if has(shape_index) { list.shape_count } else { count }, "shape")?,
                indices: has(shape_index)
                    .then(|| shape_index.indices(count, "shape_index"))
                    .transpose()?,
                position,
                angle: has(angle)
                    .then(|| angle.floats(count, "angle", &mut buffers.angle))
                    .transpose()?,
                from,
                alive,
                circles,
                failure: Mutex::new(None),
            }))
        }
    }

    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Pool { pool, .. } => pool.inner.len(),
            Self::Circles(CircleBullets { count, .. })
            | Self::Shapes(ShapeBullets { count, .. }) => *count,
        }
    }

    /// Returns true if the bullets are in separate contiguous arrays (SoA), which the core library
    /// reads in place.
    pub(crate) fn is_soa(&self) -> bool {
        matches!(self, Self::Pool { .. })
            || matches!(self, Self::Circles(circles) if circles.columns().is_some())
    }

    pub(crate) fn run(&self, task: impl BulletTask) -> CallResult {
        match self {
            Self::Circles(circles) => match (circles.columns(), circles.paired()) {
                (Some(columns), _) => task.run(columns),
                (_, Some(paired)) => match (InterleavedBullets::of(paired), circles.from) {
                    (Some(interleaved), None) => task.run(interleaved.still()),
                    (Some(interleaved), Some(_)) => task.run(interleaved.swept()),
                    (None, None) => task.run(paired.still()),
                    (None, Some(_)) => task.run(paired.swept()),
                },
                _ if circles.from.is_none() => task.run(circles.still()),
                _ => task.run(circles.swept()),
            },
            Self::Shapes(shapes @ ShapeBullets { circles: Some(circles), .. }) => {
                let result = task.run(shaped(circles.swept(), |index| shapes.swept(index)));
                shapes.take_failure().and(result)
            }
            _ => self.run_unspecialized(task),
        }
    }

    /// Gives the same results as [`run`](Self::run) with fewer specializations. An operation on two
    /// lists uses this for the second, to limit code size.
    pub(crate) fn run_unspecialized(&self, task: impl BulletTask) -> CallResult {
        match self {
            Self::Pool { pool, is_still: true } => task.run(pool.inner.still()),
            Self::Pool { pool, is_still: false } => task.run(pool.inner.swept()),
            Self::Circles(circles) => task.run(circles.swept()),
            Self::Shapes(shapes) => {
                let result = match shapes.from {
                    Some(_) => task.run(shapes.all_swept()),
                    None => task.run(shapes.all_still()),
                };
                shapes.take_failure().and(result)
            }
        }
    }
}

impl ShapeBullets<'_> {
    fn failure(&self) -> MutexGuard<'_, Option<(usize, Failure)>> {
        self.failure.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn take_failure(&self) -> CallResult {
        self.failure()
            .take()
            .map_or(Ok(()), |(index, failure)| Err(failure.context(format!("bullet {index}"))))
    }

    /// Returns a bullet's shape in local space, or `None` if the bullet is dead or its shape is
    /// invalid.
    fn local_shape(&self, index: usize) -> Option<Shape> {
        if self.alive.is_some_and(|alive| alive.get(index) == Some(0)) {
            return None;
        }
        let indices = self.indices.as_ref();
        let table_index = indices.map_or(Some(index), |indices| indices.get_usize(index))?;
        let shape = self.shapes.get(table_index).ok_or_else(|| {
            let given =
                indices.and_then(|indices| indices.get(index)).unwrap_or(table_index as i128);
            Failure::invalid(format!("the table has no shape {given}"))
        });
        let report = |failure: Failure| {
            let mut first = self.failure();
            if first.as_ref().is_none_or(|(earlier, _)| index < *earlier) {
                *first = Some((index, failure));
            }
        };
        // SAFETY: only `BulletLayout::read` makes this struct, and its caller guarantees valid shapes.
        shape.and_then(|shape| unsafe { shape.get() }).map_err(report).ok()
    }

    fn pose(&self, index: usize) -> Option<Pose> {
        let position =
            self.position.map_or(Some([0.0; 2]), |[x, y]| Some([x.get(index)?, y.get(index)?]))?;
        let rotation = self
            .angle
            .map_or(Some(Rotation::IDENTITY), |angle| angle.get(index).map(Rotation::from))?;
        Some(Pose::new(position, rotation))
    }

    fn swept(&self, index: usize) -> Option<Swept<Shape>> {
        let ([x, y], pose) = (self.from.or(self.position)?, self.pose(index)?);
        let from = [x.get(index)?, y.get(index)?];
        Some(Swept::new(self.local_shape(index)?, from, pose.position).rotation(pose.rotation))
    }

    fn all_swept(&self) -> impl Bullets<Key = usize> {
        from_fn(self.count, |index| self.swept(index))
    }

    fn all_still(&self) -> impl Bullets<Key = usize> {
        from_fn(self.count, |index| Some(transformed(self.local_shape(index)?, self.pose(index)?)))
    }
}
