//! Queries on a tile map: raycasts, lines of sight, shape casts, bullet scans and overlaps.

use super::{Cell, ChunkHint, SearchLimit, Solid, TileMap, TileQuery, Wall};
use crate::bullets::{Bullets, EVERYWHERE, Geometry, kept_bounds};
use crate::error::Error;
use crate::layer::Mask;
use crate::math::float::{fast_min, slab};
use crate::math::predicates::Edge;
use crate::math::{DVec2, Motion, Vec2};
use crate::query::{Impact, SweptShape, any_overlap, cast_by, overlaps, positive};
use crate::shape::{Aabb, AsShape, Point, ShapeRef};
use crate::util::use_filters;

/// Two `f64` times that differ by more than this fraction are certainly in order. Each has two
/// roundings.
const MIN_TIME_DIFFERENCE: f64 = 1e-12;

/// The result of a raycast, a shape cast or a bullet scan on a [`TileMap`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WallHit {
    /// The wall that was hit.
    pub wall: Wall,
    /// The time of impact, as a fraction of the motion from 0 to 1.
    pub time: f32,
    /// A unit vector from the moving shape towards the wall. The surface normal is its opposite. After
    /// time 0, it never belongs to a hidden face between two full tiles.
    pub normal: Vec2,
    /// The contact point.
    pub point: Vec2,
}

impl WallHit {
    /// The unit vector that points out of the wall, as most engines report it. It is `-normal`.
    #[inline]
    pub fn surface_normal(&self) -> Vec2 {
        Vec2::ZERO - self.normal
    }
}

impl TileMap {
    /// A raycast: the first wall on the line from `from` to `from + motion`. It is a
    /// [`cast`](Self::cast) of a point.
    #[inline]
    #[doc(alias("raycast", "cast_ray"))]
    pub fn ray(
        &self,
        from: impl Into<[f32; 2]>,
        motion: impl Into<[f32; 2]>,
        layers: impl Into<Mask>,
    ) -> Option<WallHit> {
        self.trace(Vec2::of(from), Edge::new(Vec2::ZERO, Vec2::of(motion)), layers.into(), true)
    }

    /// Whether the straight line between two points touches no wall. The result is the same in both
    /// directions. The line never passes between two walls that meet at a corner. One-way faces do not
    /// block it.
    #[inline]
    #[doc(alias("linecast", "los"))]
    pub fn line_of_sight(
        &self,
        a: impl Into<[f32; 2]>,
        b: impl Into<[f32; 2]>,
        layers: impl Into<Mask>,
    ) -> bool {
        let (a, b) = (Vec2::of(a), Vec2::of(b));
        // Otherwise a curved wall's tolerance could make the two directions differ.
        let line = if (a.x, a.y) <= (b.x, b.y) { Edge::new(a, b) } else { Edge::new(b, a) };
        a.is_finite()
            && b.is_finite()
            && self.trace(line.start, line, layers.into(), false).is_none()
    }

    /// A shape cast: the first wall that a shape hits while it moves by `motion`, by the rules of
    /// [`cast`](crate::cast). Of several hits at the same time, the first in [the order of walls](Wall)
    /// wins, unless it is hidden behind another.
    ///
    /// A shape that touches a wall at the start hits it at time 0, so use
    /// [`Obstacles::shape_cast`](crate::Obstacles::shape_cast) for a body that rests on one. A one-way face is hit only by a shape that starts completely outside its line
    /// and moves inward.
    #[inline]
    #[doc(alias("shape_cast", "sweep"))]
    pub fn cast(
        &self,
        shape: impl AsShape,
        motion: impl Into<[f32; 2]>,
        layers: impl Into<Mask>,
    ) -> Option<WallHit> {
        let (view, vector, layers) = (ShapeRef::of(&shape), Vec2::of(motion), layers.into());
        if let ShapeRef::Point(point) = view {
            return self.ray(point.at, vector, layers);
        }
        let motion = &Motion::by(vector, Vec2::ZERO);
        let probe = (view.can_touch() && vector.is_finite())
            .then(|| TileQuery::new(view.bounds(), vector.into(), layers))?;
        self.first_hit(&probe, view, |solid| cast_by(&view, &solid.view(), motion))
    }

    /// Finds each bullet that hits a wall, in order, with the first wall that it hits. `hits` is
    /// cleared first. [Swept](crate::bullets::Swept) bullets hit everything on their path, as in a
    /// [`cast`](Self::cast).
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
            if kept_bounds(&bullets, index)
                .is_some_and(|bounds| !self.is_surely_clear(bounds, layers))
            {
                hits.extend(
                    self.first_on_body(&bullets.body(index), layers)
                        .map(|hit| (bullets.key(index), hit)),
                );
            }
        }
        if !B::IS_SORTED {
            hits.sort_unstable_by_key(|(key, hit)| {
                (*key, hit.time.to_bits(), hit.wall, hit.point.to_bits(), hit.normal.to_bits())
            });
            hits.dedup_by_key(|hit| hit.0);
        }
    }

    #[cfg_attr(not(optimize_for_size), inline(always))]
    pub(crate) fn is_surely_clear(&self, bounds: Aabb, layers: Mask) -> bool {
        let mut intersects = false;
        let visit = |_, _, wall: Aabb| intersects |= wall.intersects(bounds);
        self.tiles_near(bounds, &mut { ChunkHint::NONE })
            .is_some_and(|it| it.all_full(layers, visit))
            && !intersects
            && !self.has_free_wall_in(bounds, layers)
    }

    pub(crate) fn first_on_body(&self, body: &impl Geometry, layers: Mask) -> Option<WallHit> {
        let mut first: Option<WallHit> = None;
        body.for_each_part(
            || EVERYWHERE,
            |part| {
                first = first
                    .into_iter()
                    .chain(self.first_on(part, layers))
                    .min_by_key(|hit| (hit.time.to_bits(), hit.wall));
            },
        );
        first
    }

    fn first_on(&self, sweep: &SweptShape<'_>, layers: Mask) -> Option<WallHit> {
        let probe = TileQuery::of_sweep(sweep, layers)?;
        self.first_hit(&probe, sweep.envelope().0, |solid| sweep.impact_on(solid.view()))
    }

    /// The first hit of a ray that starts at `from`, and has the length and direction of `path`.
    fn trace(&self, from: Vec2, path: Edge, layers: Mask, hits_one_ways: bool) -> Option<WallHit> {
        if !(from.is_finite() & path.end.is_finite()) {
            return None;
        }
        let (point, vector) = (Point { at: from }, path.along());
        let general_case = |solid: &Solid<'_>| {
            cast_by(
                &ShapeRef::Point(point),
                &solid.view(),
                &Motion::along(path, Edge::new(Vec2::ZERO, Vec2::ZERO)),
            )
        };
        self.first_hit(
            &TileQuery::new(point.bounds(), vector, layers),
            ShapeRef::Point(point),
            #[inline(always)]
            |solid| match *solid {
                Solid::Box(aabb) if use_filters() => {
                    let onto_face = |impact| on_face(impact, aabb);
                    ray_to_box(from, vector, aabb)
                        .unwrap_or_else(|| general_case(solid).map(onto_face))
                }
                Solid::OneWay(_) if !hits_one_ways => None,
                _ => general_case(solid),
            },
        )
    }

    #[cfg_attr(not(optimize_for_size), inline(always))]
    fn first_hit(
        &self,
        probe: &TileQuery<'_>,
        start: ShapeRef<'_>,
        impact_on: impl Fn(&Solid<'_>) -> Option<Impact>,
    ) -> Option<WallHit> {
        let (mut first, mut first_is_hidden) = (None::<WallHit>, false);
        self.search(
            &TileQuery { shape: Some(&start), ..*probe },
            &mut { SearchLimit::WHOLE },
            #[inline(always)]
            |wall, solid, limit| {
                let impact = match (impact_on(solid), solid) {
                    (Some(hit), Solid::OneWay(wall)) => wall.blocks_cast(start, probe.motion, hit),
                    (impact, _) => impact,
                };
                let Some(Impact { time, mut normal, point, .. }) = impact else { return };
                limit.time = limit.time.min(time.into());
                if first.is_some_and(|first| time > first.time) {
                    return;
                }
                // If a corner hits a corner, the normal may belong to a face inside the wall.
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

    /// Whether a full tile covers the face with this normal.
    #[cfg_attr(not(optimize_for_size), inline(always))]
    fn is_hidden(&self, wall: Wall, normal: Vec2, layers: Mask) -> bool {
        let (Wall::Cell(cell, tile), true) = (wall, normal.x * normal.y == 0.0) else {
            return false;
        };
        let before = cell.x.checked_sub(normal.x as i32).zip(cell.y.checked_sub(normal.y as i32));
        self.kinds[usize::from(tile.number())].lies_on_sides()
            && before.is_some_and(|(x, y)| self.is_filled(Cell::new(x, y), layers))
    }
}

/// The slab test. Returns `None` unless the ray clearly misses, or clearly enters through one face.
#[cfg_attr(not(optimize_for_size), inline(always))]
fn ray_to_box(from: Vec2, motion: DVec2, Aabb { min, max }: Aabb) -> Option<Option<Impact>> {
    let (low, high) = (DVec2::between(from, min), DVec2::between(from, max));
    let times = |axis: usize| slab(low.on(axis), high.on(axis), motion.on(axis));
    let ((enters_x, leaves_x), (enters_y, leaves_y)) = (times(0), times(1));
    if enters_x.is_nan() | leaves_x.is_nan() | enters_y.is_nan() | leaves_y.is_nan() {
        return None;
    }
    let (axis, enters, other) =
        if enters_x > enters_y { (0, enters_x, enters_y) } else { (1, enters_y, enters_x) };
    let leaves = fast_min(leaves_x, leaves_y);
    let ends = if leaves < 1.0 { leaves } else { 1.0 };
    if (ends < 0.0) | (enters > ends * (1.0 + MIN_TIME_DIFFERENCE)) {
        return Some(None);
    }
    ((enters > 0.0)
        & (enters < ends * (1.0 - MIN_TIME_DIFFERENCE))
        & (other < enters * (1.0 - MIN_TIME_DIFFERENCE)))
        .then(|| {
            let impact = Impact {
                time: positive(enters),
                normal: DVec2::along(axis, 1.0_f64.copysign(motion.on(axis))).rounded(),
                point: (DVec2::from(from) + motion * enters).rounded(),
            };
            Some(on_face(impact, Aabb { min, max }))
        })
}

/// Puts a ray's hit point exactly on the face that it enters. A long ray's rounding could be far off.
#[cfg_attr(not(optimize_for_size), inline(always))]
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

/// Every query takes the layers of the caller's object, and finds the walls that block any of them.
/// Touching is a hit. A shape or motion with a NaN, an infinity or a negative size finds nothing.
impl TileMap {
    /// Maximum number of walls that [`overlapping`](Self::overlapping) lists.
    pub const MAX_LISTED: usize = 1 << 24;

    /// The first wall that touches a shape, in [the order of walls](Wall). One-way faces do not count.
    #[inline]
    pub fn first_overlapping(&self, shape: impl AsShape, layers: impl Into<Mask>) -> Option<Wall> {
        let mut first: Option<Wall> = None;
        self.touching(&shape, layers.into(), |wall, limit| {
            first = Some(first.map_or(wall, |first| first.min(wall)));
            limit.cell = wall.cell().map_or(limit.cell, |cell| cell.min(limit.cell));
        });
        first
    }

    /// Finds the walls that touch a shape, in [the order of walls](Wall). `found` is cleared first.
    /// One-way faces do not count.
    ///
    /// # Errors
    /// Fails if there are more than [`MAX_LISTED`](Self::MAX_LISTED) walls, which can happen if absent
    /// chunks are walls. The list is empty in that case.
    #[inline]
    pub fn overlapping(
        &self,
        shape: impl AsShape,
        layers: impl Into<Mask>,
        found: &mut Vec<Wall>,
    ) -> Result<(), Error> {
        found.clear();
        let mut outcome = Ok(());
        self.touching(&shape, layers.into(), |wall, limit| match found.last() {
            // A tile's shapes are visited consecutively.
            Some(&last) if last == wall => {}
            _ if found.len() < Self::MAX_LISTED => found.push(wall),
            _ => {
                (outcome, *limit) = (
                    Err(Error::TooMany { what: "walls to list", limit: Self::MAX_LISTED }),
                    SearchLimit::NOTHING,
                )
            }
        });
        found.truncate(if outcome.is_ok() { found.len() } else { 0 });
        found.sort_unstable();
        outcome
    }

    #[cfg_attr(not(optimize_for_size), inline(always))]
    fn touching(
        &self,
        shape: &impl AsShape,
        layers: Mask,
        mut visit: impl FnMut(Wall, &mut SearchLimit),
    ) {
        let view = &ShapeRef::of(shape);
        if !view.can_touch() {
            return;
        }
        let probe =
            TileQuery { shape: Some(view), ..TileQuery::new(view.bounds(), DVec2::ZERO, layers) };
        self.search(
            &probe,
            &mut SearchLimit { time: 0.0, ..SearchLimit::WHOLE },
            |wall, solid, limit| {
                let touches = match *solid {
                    Solid::Box(aabb) => overlaps(shape, aabb),
                    Solid::Shape(other) => any_overlap(*view, other),
                    Solid::OneWay(_) => false,
                };
                if touches {
                    visit(wall, limit);
                }
            },
        );
    }
}
