//! Choosing the library's quickest form for a list of bullets.

use std::sync::{Mutex, MutexGuard, PoisonError};

use kasuri::bullets::{BulletId, Bullets, Swept, from_fn, shaped};
use kasuri::{Pose, Rotation, Shape};

use super::round::{Floats, Packed, Round};
use super::{KasuriBullets, KasuriPool};
use crate::boundary::{Failure, Options, Outcome};
use crate::field::{Integers, Strided};
use crate::shapes::placed;
use crate::{KasuriField, KasuriShape};

/// What results call a bullet.
pub(crate) trait Key: Copy + Send + 'static {
    fn bits(self) -> u64;
}

impl Key for usize {
    fn bits(self) -> u64 {
        self as u64
    }
}

impl Key for BulletId {
    fn bits(self) -> u64 {
        self.to_bits()
    }
}

/// Work on a list in any form. It is compiled once for each.
pub(crate) trait Task {
    fn run<B: Bullets<Key: Key> + Sync>(self, bullets: B) -> Outcome;
}

/// Scratch space for the fields of one list that do not have their default type.
#[derive(Debug, Default)]
pub(crate) struct ConversionBuffers {
    at: [Vec<f32>; 2],
    from: [Vec<f32>; 2],
    radius: Vec<f32>,
    angle: Vec<f32>,
    alive: Vec<u8>,
}

/// A list that has been checked.
#[allow(clippy::large_enum_variant, reason = "a frame must not allocate")]
pub(crate) enum Form<'a> {
    Pool { pool: &'a KasuriPool, is_still: bool },
    Round(Round<'a>),
    Shapes(Shapes<'a>),
}

pub(crate) struct Shapes<'a> {
    count: usize,
    shapes: Strided<'a, KasuriShape>,
    indices: Option<Integers<'a>>,
    at: Option<[Floats<'a>; 2]>,
    angle: Option<Floats<'a>>,
    from: Option<[Floats<'a>; 2]>,
    alive: Option<Strided<'a, u8>>,
    circles: Option<Round<'a>>,
    /// Shapes are read while the task runs, so the first bad one is reported after it.
    failure: Mutex<Option<(usize, Failure)>>,
}

impl<'a> Form<'a> {
    /// # Safety
    /// The header's contract, for the list and all that it points to.
    pub(crate) unsafe fn of(
        list: *const KasuriBullets,
        name: &'static str,
        buffers: &'a mut ConversionBuffers,
    ) -> Outcome<Self> {
        // SAFETY: the contract is the same.
        unsafe {
            Self::read(&KasuriBullets::read(list, name)?, buffers)
                .map_err(|failure| failure.within(name))
        }
    }

    unsafe fn read(list: &KasuriBullets, buffers: &'a mut ConversionBuffers) -> Outcome<Self> {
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
        // SAFETY: the caller vouches for the pool, and that each field has `count` values of its type, or
        // for a table `shape_count`.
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
            let (is_swept, is_round) = (has(from_x) || has(from_y), !has(shape));
            if is_round && count > 0 && (has(angle) || has(shape_index)) {
                return Err(Failure::Null("shape"));
            }
            let points =
                |x: KasuriField, y: KasuriField, names: [_; 2], buffers: &'a mut [_; 2]| {
                    let [x_buffer, y_buffer] = buffers;
                    Outcome::Ok([
                        x.floats(count, names[0], x_buffer)?,
                        y.floats(count, names[1], y_buffer)?,
                    ])
                };
            let from = is_swept
                .then(|| points(from_x, from_y, ["from_x", "from_y"], &mut buffers.from))
                .transpose()?;
            let alive =
                has(alive).then(|| alive.flags(count, "alive", &mut buffers.alive)).transpose()?;
            let has_circles = is_round || has(radius);
            let has_positions = has_circles || is_swept || has(x) || has(y);
            let at =
                has_positions.then(|| points(x, y, ["x", "y"], &mut buffers.at)).transpose()?;
            let radius = has_circles
                .then(|| radius.floats(count, "radius", &mut buffers.radius))
                .transpose()?;
            let circles =
                at.zip(radius).map(|(at, radius)| Round { count, at, radius, from, alive });
            if let Some(round) = circles.filter(|_| is_round) {
                return Ok(Self::Round(round));
            }
            Ok(Self::Shapes(Shapes {
                count,
                shapes: shape
                    .shapes(if has(shape_index) { list.shape_count } else { count }, "shape")?,
                indices: has(shape_index)
                    .then(|| shape_index.indices(count, "shape_index"))
                    .transpose()?,
                at,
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
            Self::Round(Round { count, .. }) | Self::Shapes(Shapes { count, .. }) => *count,
        }
    }

    /// Whether the library reads it in place.
    pub(crate) fn is_in_columns(&self) -> bool {
        matches!(self, Self::Pool { .. })
            || matches!(self, Self::Round(round) if round.columns().is_some())
    }

    pub(crate) fn run(&self, task: impl Task) -> Outcome {
        match self {
            Self::Round(round) => match (round.columns(), round.paired()) {
                (Some(columns), _) => task.run(columns),
                (_, Some(paired)) => match (Packed::of(paired), round.from) {
                    (Some(packed), None) => task.run(packed.still()),
                    (Some(packed), Some(_)) => task.run(packed.swept()),
                    (None, None) => task.run(paired.still()),
                    (None, Some(_)) => task.run(paired.swept()),
                },
                _ if round.from.is_none() => task.run(round.still()),
                _ => task.run(round.swept()),
            },
            Self::Shapes(shapes @ Shapes { circles: Some(circles), .. }) => {
                let done = task.run(shaped(circles.swept(), |index| shapes.swept(index)));
                shapes.outcome().and(done)
            }
            _ => self.run_plainly(task),
        }
    }

    /// The same results from fewer forms, for the second list of a task that has two.
    pub(crate) fn run_plainly(&self, task: impl Task) -> Outcome {
        match self {
            Self::Pool { pool, is_still: true } => task.run(pool.inner.still()),
            Self::Pool { pool, is_still: false } => task.run(pool.inner.swept()),
            Self::Round(round) => task.run(round.swept()),
            Self::Shapes(shapes) => {
                let done = match shapes.from {
                    Some(_) => task.run(shapes.all_swept()),
                    None => task.run(shapes.all_still()),
                };
                shapes.outcome().and(done)
            }
        }
    }
}

impl Shapes<'_> {
    fn failure(&self) -> MutexGuard<'_, Option<(usize, Failure)>> {
        self.failure.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn outcome(&self) -> Outcome {
        self.failure()
            .take()
            .map_or(Ok(()), |(index, failure)| Err(failure.within(format!("bullet {index}"))))
    }

    /// The shape before it is moved, unless the bullet is dead or has none.
    fn own(&self, index: usize) -> Option<Shape> {
        if self.alive.is_some_and(|alive| alive.get(index) == Some(0)) {
            return None;
        }
        let indices = self.indices.as_ref();
        let place = indices.map_or(Some(index), |indices| indices.get_usize(index))?;
        let shape = self.shapes.get(place).ok_or_else(|| {
            let given = indices.and_then(|indices| indices.get(index)).unwrap_or(place as i128);
            Failure::invalid(format!("the table has no shape {given}"))
        });
        let report = |failure: Failure| {
            let mut first = self.failure();
            if first.as_ref().is_none_or(|(earlier, _)| index < *earlier) {
                *first = Some((index, failure));
            }
        };
        // SAFETY: only `Form::read` makes a `Shapes`, and its caller vouches for each shape.
        shape.and_then(|shape| unsafe { shape.get() }).map_err(report).ok()
    }

    fn pose(&self, index: usize) -> Option<Pose> {
        let position =
            self.at.map_or(Some([0.0; 2]), |[x, y]| Some([x.get(index)?, y.get(index)?]))?;
        let rotation = self
            .angle
            .map_or(Some(Rotation::IDENTITY), |angle| angle.get(index).map(Rotation::from))?;
        Some(Pose::new(position, rotation))
    }

    fn swept(&self, index: usize) -> Option<Swept<Shape>> {
        let ([x, y], pose) = (self.from.or(self.at)?, self.pose(index)?);
        let from = [x.get(index)?, y.get(index)?];
        Some(Swept::new(self.own(index)?, from, pose.position).rotation(pose.rotation))
    }

    fn all_swept(&self) -> impl Bullets<Key = usize> {
        from_fn(self.count, |index| self.swept(index))
    }

    fn all_still(&self) -> impl Bullets<Key = usize> {
        from_fn(self.count, |index| Some(placed(self.own(index)?, self.pose(index)?)))
    }
}
