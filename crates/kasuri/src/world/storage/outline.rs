//! From a shape and a pose to an extent and a stand-in.

use crate::broad::Extent;
use crate::error::{Error, MAX_COORDINATE};
use crate::math::{Pose, Rotation, Vec2};
use crate::query::StandIn;
use crate::shape::{Aabb, Circle, Shape, View, check};

/// What a search reads in place of a placed shape.
#[derive(Clone, Copy)]
pub(super) struct Outline {
    pub(super) extent: Extent,
    pub(super) stand_in: StandIn,
}

/// False with a NaN.
#[inline(always)]
pub(super) fn is_well_in_range(reach: f32, pose: Pose) -> bool {
    reach * pose.rotation.direction().taxicab() + pose.position.taxicab() <= 0.5 * MAX_COORDINATE
}

/// No point that is checked when the shape is placed lies further from its origin.
#[inline]
pub(super) fn reach_of(shape: &Shape) -> f32 {
    let reach = |Circle { center, radius }: Circle| center.taxicab() + radius;
    match View::of(shape) {
        View::Beam(beam) => beam.nodes().map(reach).fold(0.0, f32::max),
        other => reach(other.enclosure()),
    }
}

impl From<Circle> for Outline {
    #[inline(always)]
    fn from(circle: Circle) -> Self {
        Self { extent: Extent::of_circle(circle), stand_in: StandIn::default() }
    }
}

/// These are for a valid shape. Those that return a `Result` check the pose.
impl Outline {
    #[inline(always)]
    pub(super) fn of_circle(own: Circle, pose: Pose) -> Result<Self, Error> {
        check::pose(pose)?;
        // A centred circle's position is read back from here, down to the sign of a zero.
        let center = if own.center == Vec2::ZERO { pose.position } else { pose.apply(own.center) };
        check::point(["center x", "center y"], center).map(|()| Circle { center, ..own }.into())
    }

    #[inline(always)]
    pub(super) fn by_stand_in(shape: &Shape, own: &StandIn, pose: Pose) -> Self {
        let stand_in = own.placed(pose);
        let extent = match shape {
            Shape::Aabb(Aabb { min, max }) if pose.rotation == Rotation::IDENTITY => {
                Extent::of_box(Aabb { min: *min + pose.position, max: *max + pose.position })
            }
            Shape::Polygon(polygon) => {
                Extent::around(polygon.view_at(pose).rough_bounds().grown_roughly(own.play(pose)))
            }
            _ => {
                let (center, half) = stand_in.bounds();
                Extent::new(center, half)
            }
        };
        Self { extent, stand_in }
    }

    pub(super) fn of(
        shape: &Shape,
        stand_in: Option<&StandIn>,
        pose: Pose,
        start: Option<Vec2>,
    ) -> Result<Self, Error> {
        if let Some(own) =
            stand_in.filter(|own| start.is_none() && is_well_in_range(own.reach(), pose))
        {
            return Ok(Self::by_stand_in(shape, own, pose));
        }
        check::pose(pose)?;
        let placed = View::placed(shape, pose);
        let bounds = placed.bounds();
        // A beam's bounds leave out its harmless ends.
        if !(check::in_range(bounds.min) & check::in_range(bounds.max))
            || matches!(placed, View::Beam(_))
        {
            check::shape(placed)?;
        }
        let way = start.map_or(bounds, |start| super::sweeps::sweep(shape, pose, start).bounds());
        Ok(Self { extent: Extent::around(way), stand_in: StandIn::around(way) })
    }
}
