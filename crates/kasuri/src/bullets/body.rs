//! One bullet or one target.

use crate::math::predicates::Edge;
use crate::math::{Pose, Rotation, Vec2};
use crate::query::{Sweep, overlaps};
use crate::shape::{Aabb, AsShape, Circle, Shape, View};

/// One bullet or target: any shape, a [`Swept`] shape, or an `Option` of those. `None` touches
/// nothing, which suits unused slots and harmless bullets. It cannot be implemented elsewhere.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a shape, a `Swept` shape or an `Option` of one",
    note = "for your own structs, pass `structs(&list, |item| shape)`"
)]
pub trait Body: Trackable {}

#[diagnostic::do_not_recommend]
impl<T: Trackable> Body for T {}

/// A circle on its way from `from` to where it now is.
#[derive(Clone, Copy)]
pub(crate) struct Track {
    pub(super) from: Vec2,
    pub(super) circle: Circle,
}

pub(crate) trait Trackable {
    /// Whether its track is the body itself, and not just around it.
    const IS_ROUND: bool;
    const IS_SWEPT: bool;

    fn track(&self) -> Track;

    fn with_sweep<R>(&self, ask: impl FnOnce(&Sweep<'_>) -> Option<R>) -> Option<R>;
}

/// When a bullet first touches a target.
#[inline(always)]
pub(super) fn hit_time<B: Trackable, T: Trackable>(bullet: &B, target: &T) -> Option<f32> {
    if B::IS_ROUND && T::IS_ROUND {
        let (bullet, target) = (bullet.track(), target.track());
        if bullet.from == bullet.circle.center && target.from == target.circle.center {
            return overlaps(bullet.circle, target.circle).then_some(0.0);
        }
    }
    bullet.with_sweep(|bullet| target.with_sweep(|target| bullet.hit_time(target)))
}

/// A box around all that a body can touch. If that is nothing, it may be inverted or NaN.
#[inline(always)]
pub(crate) fn bounds<B: Trackable>(body: &B) -> Option<Aabb> {
    if !B::IS_ROUND {
        return body.with_sweep(|sweep| Some(sweep.bounds()));
    }
    let Track { from, circle } = body.track();
    let radius =
        circle.radius + (circle.radius + from.taxicab() + circle.center.taxicab()) * f32::EPSILON;
    Some(Aabb::around(from, [circle.center]).grown_roughly(radius))
}

impl<S: AsShape> Trackable for S {
    const IS_ROUND: bool = View::is_circle::<S>();
    const IS_SWEPT: bool = false;

    #[inline(always)]
    fn track(&self) -> Track {
        let circle = match View::of(self).as_circle() {
            Some(circle) if Self::IS_ROUND => circle,
            _ => View::of(self).enclosure(),
        };
        Track { from: circle.center, circle }
    }

    #[inline(always)]
    fn with_sweep<R>(&self, ask: impl FnOnce(&Sweep<'_>) -> Option<R>) -> Option<R> {
        ask(&Sweep::still(View::of(self)))
    }
}

impl<B: Trackable> Trackable for Option<B> {
    const IS_ROUND: bool = B::IS_ROUND;
    const IS_SWEPT: bool = B::IS_SWEPT;

    #[inline(always)]
    fn track(&self) -> Track {
        let nothing = Track { from: Vec2::ZERO, circle: Circle::new(Vec2::ZERO, f32::NAN) };
        self.as_ref().map_or(nothing, B::track)
    }

    #[inline(always)]
    fn with_sweep<R>(&self, ask: impl FnOnce(&Sweep<'_>) -> Option<R>) -> Option<R> {
        self.as_ref()?.with_sweep(ask)
    }
}

/// A shape that went in a straight line from its position in the last frame to that in this one.
/// It meets all that lies on the way, at any speed. Turning is not swept.
///
/// ```
/// use kasuri::bullets::{Scanned, Swept, scan};
/// use kasuri::{Point, Rotation, Segment};
///
/// let arrow = Swept::new(Segment::new([-9.0, 0.0], [0.0, 0.0]), [0.0, 0.0], [0.0, 400.0]);
/// let mut scanned = Scanned::default();
/// scan(Point::new([0.0, 100.0]), 0.0, &[arrow.rotation(Rotation::from_degrees(90.0))], &mut scanned);
/// assert_eq!(scanned.hits[0].time, 0.25);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Swept<S> {
    shape: S,
    from: Vec2,
    to: Vec2,
    rotation: Rotation,
}

impl Swept<Circle> {
    /// A circle whose centre went from `from` to `to`.
    #[inline]
    pub fn circle(from: impl Into<[f32; 2]>, to: impl Into<[f32; 2]>, radius: f32) -> Self {
        Self::new(Circle::new(Vec2::ZERO, radius), from, to)
    }
}

impl<S> Swept<S> {
    /// A shape that is given around its own origin, which went from `from` to `to`. A polygon or a
    /// beam should not have been placed, since placing it again allocates.
    #[inline]
    pub fn new(shape: S, from: impl Into<[f32; 2]>, to: impl Into<[f32; 2]>) -> Self {
        Self { shape, from: Vec2::of(from), to: Vec2::of(to), rotation: Rotation::IDENTITY }
    }

    /// Turns the shape about its origin, by a [`Rotation`] or an angle in radians.
    #[inline]
    #[must_use]
    pub fn rotation(self, rotation: impl Into<Rotation>) -> Self {
        Self { rotation: rotation.into(), ..self }
    }

    #[inline(always)]
    fn poses(&self) -> [Pose; 2] {
        [Pose::new(self.from, self.rotation), Pose::new(self.to, self.rotation)]
    }
}

impl<S: AsShape + Clone + Into<Shape>> Trackable for Swept<S> {
    const IS_ROUND: bool = S::IS_ROUND;
    const IS_SWEPT: bool = true;

    #[inline(always)]
    fn track(&self) -> Track {
        let (circle, [from, to]) = (self.shape.track().circle, self.poses());
        // The compiler knows this of `Swept::circle`, and is left with a plain copy.
        if Self::IS_ROUND && circle.center == Vec2::ZERO && self.rotation == Rotation::IDENTITY {
            return Track { from: self.from, circle: Circle { center: self.to, ..circle } };
        }
        let circle = if Self::IS_ROUND { circle } else { circle.with_room() };
        Track { from: from.apply(circle.center), circle: circle.placed(to) }
    }

    #[inline(always)]
    fn with_sweep<R>(&self, ask: impl FnOnce(&Sweep<'_>) -> Option<R>) -> Option<R> {
        let path = Edge::new(self.from, self.to);
        if Self::IS_ROUND {
            let Track { from, circle } = self.track();
            return ask(&Sweep::new(
                View::Circle(Circle { center: from, ..circle }),
                View::Circle(circle),
                path,
            ));
        }
        let (shape, [from, to]) = (self.shape.clone().into().baked(), self.poses());
        ask(&Sweep::new(View::placed(&shape, from), View::placed(&shape, to), path))
    }
}

impl<S: AsShape + Clone + Into<Shape>> Trackable for &Swept<S> {
    const IS_ROUND: bool = S::IS_ROUND;
    const IS_SWEPT: bool = true;

    #[inline(always)]
    fn track(&self) -> Track {
        Swept::track(self)
    }

    #[inline(always)]
    fn with_sweep<R>(&self, ask: impl FnOnce(&Sweep<'_>) -> Option<R>) -> Option<R> {
        Swept::with_sweep(self, ask)
    }
}
