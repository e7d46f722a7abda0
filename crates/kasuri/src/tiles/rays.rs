//! The first wall on the way of a ray, a shape or a bullet.

use super::{Bookmark, Cell, Limit, Probe, Solid, TileMap, Wall};
use crate::bullets::{Bullets, Trackable, bounds};
use crate::layer::Mask;
use crate::math::order::lesser;
use crate::math::predicates::Edge;
use crate::math::{DVec2, Motion, Vec2};
use crate::query::{Impact, Sweep, cast_by, positive};
use crate::shape::{Aabb, AsShape, Point, View};

/// Times in `f64` that differ by more than this share are surely in order.
const CLEAR: f64 = 1e-12;

/// A wall that a ray, a moving shape or a bullet hits.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WallHit {
    /// The wall.
    pub wall: Wall,
    /// The share of the motion that has been made by then, from 0 to 1.
    pub time: f32,
    /// A unit vector from the moving shape towards the wall. The surface that is hit faces the other
    /// way. After time 0, it is never that of a face between two full tiles.
    pub normal: Vec2,
    /// Where they touch.
    pub point: Vec2,
}

impl TileMap {
    /// The first wall on the way from `from` to `from + motion`: a [`cast`](Self::cast) of a point.
    #[inline]
    pub fn ray(
        &self,
        from: impl Into<[f32; 2]>,
        motion: impl Into<[f32; 2]>,
        layers: impl Into<Mask>,
    ) -> Option<WallHit> {
        self.trace(Vec2::of(from), Edge::new(Vec2::ZERO, Vec2::of(motion)), layers.into(), true)
    }

    /// Whether the straight line between two points touches no wall. It is the same both ways, and
    /// never passes where two walls meet at a corner. One-way faces do not block it.
    #[inline]
    pub fn line_of_sight(
        &self,
        a: impl Into<[f32; 2]>,
        b: impl Into<[f32; 2]>,
        layers: impl Into<Mask>,
    ) -> bool {
        let (a, b) = (Vec2::of(a), Vec2::of(b));
        // A curved wall's tolerance could otherwise tell the two ways apart.
        let line = if (a.x, a.y) <= (b.x, b.y) { Edge::new(a, b) } else { Edge::new(b, a) };
        a.is_finite()
            && b.is_finite()
            && self.trace(line.start, line, layers.into(), false).is_none()
    }

    /// The first wall that a shape hits while it moves by `motion`, as [`cast`](crate::cast) finds
    /// it. Of several at one time, it is the first in [their order](Wall) that is not hidden behind
    /// another.
    ///
    /// A shape that starts in touch with a wall hits it at time 0, so move bodies with a
    /// [`Mover`](crate::Mover). A one-way face is hit only by what starts wholly outside its line and
    /// moves inward.
    #[inline]
    pub fn cast(
        &self,
        shape: impl AsShape,
        motion: impl Into<[f32; 2]>,
        layers: impl Into<Mask>,
    ) -> Option<WallHit> {
        let (view, vector, layers) = (View::of(&shape), Vec2::of(motion), layers.into());
        if let View::Point(point) = view {
            return self.ray(point.at, vector, layers);
        }
        let motion = &Motion::by(vector, Vec2::ZERO);
        let probe = (view.can_touch() && vector.is_finite())
            .then(|| Probe::new(view.bounds(), vector.into(), layers))?;
        self.first_hit(&probe, view, |solid| cast_by(&view, &solid.view(), motion))
    }

    /// Replaces the contents of `hits` with each bullet that hits a wall, in order, and the first
    /// wall that it hits. [Swept](crate::bullets::Swept) bullets meet all that lies on their way, as
    /// in a [`cast`](Self::cast).
    ///
    /// ```
    /// use kasuri::Mask;
    /// use kasuri::bullets::Swept;
    /// use kasuri::tiles::{Tile, TileMap};
    ///
    /// let mut map = TileMap::new([16.0, 16.0])?;
    /// map.set([2, 0], Tile::WALL)?;
    /// let arrows = [40.0, 8.0].map(|y| Swept::circle([0.0, y], [120.0, y], 2.0));
    /// let mut hits = Vec::new();
    /// map.scan(&arrows, Mask::ALL, &mut hits);
    /// assert_eq!((hits.len(), hits[0].0, hits[0].1.time), (1, 1, 0.25));
    /// # Ok::<(), kasuri::Error>(())
    /// ```
    pub fn scan<B: Bullets>(
        &self,
        bullets: B,
        layers: impl Into<Mask>,
        hits: &mut Vec<(B::Key, WallHit)>,
    ) {
        let layers = layers.into();
        hits.clear();
        for index in 0..bullets.len() {
            let body = bullets.body(index);
            if bounds(&body).is_some_and(|bounds| {
                bounds.min.all_le(bounds.max) && !self.is_surely_clear(bounds, layers)
            }) && let Some(hit) = body.with_sweep(|sweep| self.first_on(sweep, layers))
            {
                hits.push((bullets.key(index), hit));
            }
        }
    }

    #[inline(always)]
    fn is_surely_clear(&self, bounds: Aabb, layers: Mask) -> bool {
        let mut meets = false;
        let visit = |_, _, wall: Aabb| meets |= wall.meets(bounds);
        self.full_tiles_near(bounds, layers, &mut { Bookmark::NONE }, visit) && !meets
    }

    fn first_on(&self, sweep: &Sweep<'_>, layers: Mask) -> Option<WallHit> {
        let (start, motion) = (sweep.envelope().0, sweep.path.along());
        let is_valid = start.can_touch() && motion.taxicab().is_finite();
        let probe = is_valid.then(|| {
            Probe::new(
                start.bounds().grown_roughly(2.0 * Sweep::drift(sweep.bounds())),
                motion,
                layers,
            )
        })?;
        self.first_hit(&probe, start, |solid| sweep.impact_on(solid.view()))
    }

    /// The first hit of a point that starts at `from`, and moves as `way` goes.
    fn trace(&self, from: Vec2, way: Edge, layers: Mask, meets_one_ways: bool) -> Option<WallHit> {
        if !(from.is_finite() & way.end.is_finite()) {
            return None;
        }
        let (point, vector) = (Point { at: from }, way.along());
        let in_general = |solid: &Solid<'_>| {
            cast_by(
                &View::Point(point),
                &solid.view(),
                &Motion::along(way, Edge::new(Vec2::ZERO, Vec2::ZERO)),
            )
        };
        self.first_hit(
            &Probe::new(point.bounds(), vector, layers),
            View::Point(point),
            #[inline(always)]
            |solid| match *solid {
                Solid::Box(aabb) => {
                    let onto_face = |impact| on_face(impact, aabb);
                    ray_to_box(from, vector, aabb)
                        .unwrap_or_else(|| in_general(solid).map(onto_face))
                }
                Solid::OneWay(_) if !meets_one_ways => None,
                _ => in_general(solid),
            },
        )
    }

    #[inline(always)]
    fn first_hit(
        &self,
        probe: &Probe<'_>,
        start: View<'_>,
        impact_on: impl Fn(&Solid<'_>) -> Option<Impact>,
    ) -> Option<WallHit> {
        let (mut first, mut first_is_hidden) = (None::<WallHit>, false);
        self.search(
            &Probe { shape: Some(&start), ..*probe },
            &mut { Limit::WHOLE },
            #[inline(always)]
            |wall, solid, limit| {
                let Some(Impact { time, mut normal, point, .. }) = impact_on(solid) else { return };
                if let Solid::OneWay(one_way) = solid {
                    if !one_way.is_before(start.bounds())
                        || probe.motion.dot(one_way.inward.into()) <= 0.0
                    {
                        return;
                    } else if time == 0.0 || normal.dot(one_way.inward) <= 0.0 {
                        normal = one_way.inward;
                    }
                }
                limit.time = limit.time.min(time.into());
                if first.is_some_and(|first| time > first.time) {
                    return;
                }
                // Where corner meets corner, the normal may be that of a face within the wall.
                let mut is_hidden = time > 0.0 && self.is_hidden(wall, normal, probe.layers);
                if is_hidden && let Solid::Box(_) = solid {
                    let axis = usize::from(normal.y == 0.0);
                    let other =
                        DVec2::along(axis, probe.motion.on(axis)).unit().map(DVec2::rounded);
                    if let Some(other) =
                        other.filter(|&other| !self.is_hidden(wall, other, probe.layers))
                    {
                        (normal, is_hidden) = (other, false);
                    }
                }
                if first.is_none_or(|first| {
                    (time, is_hidden, wall) < (first.time, first_is_hidden, first.wall)
                }) {
                    (first, first_is_hidden) =
                        (Some(WallHit { wall, time, normal, point }), is_hidden);
                    limit.cell = wall.cell().filter(|_| time == 0.0).unwrap_or(limit.cell);
                }
            },
        );
        first
    }

    /// Whether a full tile lies against the face with this normal.
    #[inline(always)]
    fn is_hidden(&self, wall: Wall, normal: Vec2, layers: Mask) -> bool {
        let (Wall::Cell(cell, tile), true) = (wall, normal.x * normal.y == 0.0) else {
            return false;
        };
        let before = cell.x.checked_sub(normal.x as i32).zip(cell.y.checked_sub(normal.y as i32));
        self.kinds[usize::from(tile.number())].lies_on_sides()
            && before.is_some_and(|(x, y)| self.is_filled(Cell::new(x, y), layers))
    }
}

/// `None` unless the ray clearly misses, or clearly enters by one face.
#[inline(always)]
fn ray_to_box(from: Vec2, motion: DVec2, Aabb { min, max }: Aabb) -> Option<Option<Impact>> {
    let (low, high) = (DVec2::between(from, min), DVec2::between(from, max));
    // With no motion along an axis, its times are infinite, or NaN on a side.
    let times = |axis: usize| {
        let (rate, low, high) = (motion.on(axis), low.on(axis), high.on(axis));
        if rate.is_sign_negative() { (high / rate, low / rate) } else { (low / rate, high / rate) }
    };
    let ((enters_x, leaves_x), (enters_y, leaves_y)) = (times(0), times(1));
    if enters_x.is_nan() | leaves_x.is_nan() | enters_y.is_nan() | leaves_y.is_nan() {
        return None;
    }
    let (axis, enters, other) =
        if enters_x > enters_y { (0, enters_x, enters_y) } else { (1, enters_y, enters_x) };
    let leaves = lesser(leaves_x, leaves_y);
    let ends = if leaves < 1.0 { leaves } else { 1.0 };
    if (ends < 0.0) | (enters > ends * (1.0 + CLEAR)) {
        return Some(None);
    }
    ((enters > 0.0) & (enters < ends * (1.0 - CLEAR)) & (other < enters * (1.0 - CLEAR))).then(
        || {
            let impact = Impact {
                time: positive(enters),
                normal: DVec2::along(axis, 1.0_f64.copysign(motion.on(axis))).rounded(),
                point: (DVec2::from(from) + motion * enters).rounded(),
            };
            Some(on_face(impact, Aabb { min, max }))
        },
    )
}

/// Puts a ray's hit point exactly on the face that it enters. A long ray's rounding could be far off.
#[inline(always)]
fn on_face(impact: Impact, Aabb { min, max }: Aabb) -> Impact {
    let (point, normal) = (impact.point.max(min).min(max), impact.normal);
    let point = match normal.to_array() {
        _ if impact.time == 0.0 => point,
        [x, 0.0] => Vec2::new(if x > 0.0 { min.x } else { max.x }, point.y),
        [0.0, y] => Vec2::new(point.x, if y > 0.0 { min.y } else { max.y }),
        _ => point,
    };
    Impact { point, ..impact }
}
