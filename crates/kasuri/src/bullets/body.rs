//! One bullet or one target, and the swept circle that bounds it.

use crate::math::predicates::Edge;
use crate::math::{Pose, Rotation, Vec2};
use crate::query::{SweptShape, overlaps};
use crate::shape::{Aabb, AsShape, Circle, Shape, ShapeRef};

/// One bullet or target: any shape, a [`Swept`] shape, or an `Option` of either. `None` touches
/// nothing, which suits unused slots and harmless bullets. This trait cannot be implemented outside
/// Kasuri.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a shape, a `Swept` shape or an `Option` of one",
    note = "for your own structs, pass `structs(&list, |item| shape)`"
)]
pub trait Body: AsSweptCircle {}

#[diagnostic::do_not_recommend]
impl<T: AsSweptCircle> Body for T {}

/// A circle that has moved from `from` to its current centre.
#[derive(Clone, Copy)]
pub(crate) struct SweptCircle {
    pub(super) from: Vec2,
    pub(super) circle: Circle,
}

pub(crate) trait AsSweptCircle {
    /// Whether the swept circle is the body itself, and not only a bound of it.
    const IS_ROUND: bool;
    const IS_SWEPT: bool;

    fn swept_circle(&self) -> SweptCircle;

    fn with_sweep<R>(&self, query: impl FnOnce(&SweptShape<'_>) -> Option<R>) -> Option<R>;
}

/// The time at which a bullet first touches a target.
#[inline(always)]
pub(super) fn hit_time<B: AsSweptCircle, T: AsSweptCircle>(bullet: &B, target: &T) -> Option<f32> {
    if B::IS_ROUND && T::IS_ROUND {
        let (bullet, target) = (bullet.swept_circle(), target.swept_circle());
        if bullet.from == bullet.circle.center && target.from == target.circle.center {
            return overlaps(bullet.circle, target.circle).then_some(0.0);
        }
    }
    bullet.with_sweep(|bullet| target.with_sweep(|target| bullet.hit_time(target)))
}

/// A box around everything that a body can touch. If it can touch nothing, the box may be inverted or
/// NaN.
#[inline(always)]
pub(crate) fn bounds<B: AsSweptCircle>(body: &B) -> Option<Aabb> {
    if !B::IS_ROUND {
        return body.with_sweep(|sweep| Some(sweep.bounds()));
    }
    let SweptCircle { from, circle } = body.swept_circle();
    let radius =
        circle.radius + (circle.radius + from.l1_norm() + circle.center.l1_norm()) * f32::EPSILON;
    Some(Aabb::around(from, [circle.center]).grown_inexact(radius))
}

impl<S: AsShape> AsSweptCircle for S {
    const IS_ROUND: bool = ShapeRef::is_circle::<S>();
    const IS_SWEPT: bool = false;

    #[inline(always)]
    fn swept_circle(&self) -> SweptCircle {
        let circle = match ShapeRef::of(self).as_circle() {
            Some(circle) if Self::IS_ROUND => circle,
            _ => ShapeRef::of(self).bounding_circle(),
        };
        SweptCircle { from: circle.center, circle }
    }

    #[inline(always)]
    fn with_sweep<R>(&self, query: impl FnOnce(&SweptShape<'_>) -> Option<R>) -> Option<R> {
        query(&SweptShape::still(ShapeRef::of(self)))
    }
}

impl<B: AsSweptCircle> AsSweptCircle for Option<B> {
    const IS_ROUND: bool = B::IS_ROUND;
    const IS_SWEPT: bool = B::IS_SWEPT;

    #[inline(always)]
    fn swept_circle(&self) -> SweptCircle {
        let nothing = SweptCircle { from: Vec2::ZERO, circle: Circle::new(Vec2::ZERO, f32::NAN) };
        self.as_ref().map_or(nothing, B::swept_circle)
    }

    #[inline(always)]
    fn with_sweep<R>(&self, query: impl FnOnce(&SweptShape<'_>) -> Option<R>) -> Option<R> {
        self.as_ref()?.with_sweep(query)
    }
}

/// A shape that has moved in a straight line since the last frame (continuous collision detection). It
/// hits everything on its path, at any speed. Rotation is not swept.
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
    /// A circle whose centre has moved from `from` to `to`.
    #[inline]
    pub fn circle(from: impl Into<[f32; 2]>, to: impl Into<[f32; 2]>, radius: f32) -> Self {
        Self::new(Circle::new(Vec2::ZERO, radius), from, to)
    }
}

impl<S> Swept<S> {
    /// A shape in local space, whose origin has moved from `from` to `to`. Do not pass a polygon or a
    /// beam that is the result of `placed`, since placing it again allocates.
    #[inline]
    pub fn new(shape: S, from: impl Into<[f32; 2]>, to: impl Into<[f32; 2]>) -> Self {
        Self { shape, from: Vec2::of(from), to: Vec2::of(to), rotation: Rotation::IDENTITY }
    }

    /// Rotates the shape about its origin, by a [`Rotation`] or an angle in radians.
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

impl<S: AsShape + Clone + Into<Shape>> AsSweptCircle for Swept<S> {
    const IS_ROUND: bool = S::IS_ROUND;
    const IS_SWEPT: bool = true;

    #[inline(always)]
    fn swept_circle(&self) -> SweptCircle {
        let (circle, [from, to]) = (self.shape.swept_circle().circle, self.poses());
        // For `Swept::circle`, the compiler knows that this is true, and only a plain copy remains.
        if Self::IS_ROUND && circle.center == Vec2::ZERO && self.rotation == Rotation::IDENTITY {
            return SweptCircle { from: self.from, circle: Circle { center: self.to, ..circle } };
        }
        let circle = if Self::IS_ROUND { circle } else { circle.with_margins() };
        SweptCircle { from: from.apply(circle.center), circle: circle.placed(to) }
    }

    #[inline(always)]
    fn with_sweep<R>(&self, query: impl FnOnce(&SweptShape<'_>) -> Option<R>) -> Option<R> {
        let path = Edge::new(self.from, self.to);
        if Self::IS_ROUND {
            let SweptCircle { from, circle } = self.swept_circle();
            return query(&SweptShape::new(
                ShapeRef::Circle(Circle { center: from, ..circle }),
                ShapeRef::Circle(circle),
                path,
            ));
        }
        let (shape, [from, to]) = (self.shape.clone().into().baked(), self.poses());
        query(&SweptShape::new(ShapeRef::placed(&shape, from), ShapeRef::placed(&shape, to), path))
    }
}

impl<S: AsShape + Clone + Into<Shape>> AsSweptCircle for &Swept<S> {
    const IS_ROUND: bool = S::IS_ROUND;
    const IS_SWEPT: bool = true;

    #[inline(always)]
    fn swept_circle(&self) -> SweptCircle {
        Swept::swept_circle(self)
    }

    #[inline(always)]
    fn with_sweep<R>(&self, query: impl FnOnce(&SweptShape<'_>) -> Option<R>) -> Option<R> {
        Swept::with_sweep(self, query)
    }
}
