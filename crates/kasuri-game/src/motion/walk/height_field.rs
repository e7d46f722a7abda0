//! The controller's fast path, for a box, a circle or a capsule with up along y: the ground as a height field.
//!
//! Each nearby convex wall is reduced to its top edges. For an edge, the height at which the body rests on it is a closed form
//! of x, and is convex. So a stride is one evaluation at its end, whatever seams, valleys and crests lie between. It gives up
//! unless the body is above all nearby walls, and every rise on the way is a floor or a box's step.
//!
//! Coordinates are `f64`, and mirrored so that y points down and the run goes towards +x.

use kasuri::{Aabb, Handle, Obstacle, Obstacles, Rotation, Shape, Touch, Vec2};

use crate::motion::Frame;

const MAX_EDGES: usize = 8;
/// The error of a height, in slacks. It is far below the rounding of a position, and far above that of `f64`.
const NOISE: f64 = 1e-6;
/// A body counts as in a one-way floor if it is this fraction of its size past it.
const ONE_WAY_DEPTH: f64 = 1.0 / 128.0;

/// A shape that is an axis-aligned box with a radius.
#[derive(Clone, Copy, Debug)]
pub(in crate::motion) struct RoundedBox {
    core: Aabb,
    radius: f32,
}

impl RoundedBox {
    pub(in crate::motion) fn of(shape: &Shape, rotation: Rotation) -> Option<Self> {
        let (core, radius) = match *shape {
            Shape::Aabb(core) => (core, 0.0),
            Shape::Circle(it) => (Aabb::new(it.center, it.center), it.radius),
            Shape::Capsule(it) if it.a.x == it.b.x || it.a.y == it.b.y => {
                (Aabb::new(it.a.min(it.b), it.a.max(it.b)), it.radius)
            }
            _ => return None,
        };
        (rotation == Rotation::IDENTITY).then_some(Self { core, radius })
    }
}

/// The bottom side of a body's core, and its radius.
#[derive(Clone, Copy)]
struct Sole {
    left: f64,
    right: f64,
    y: f64,
    radius: f64,
}

/// A top edge of a wall, from left to right.
#[derive(Clone, Copy)]
struct TopEdge {
    obstacle: Obstacle,
    ends: [[f64; 2]; 2],
    /// The unit vector into the wall.
    normal: [f64; 2],
    is_one_way: bool,
}

/// How a sole rests on an edge.
#[derive(Clone, Copy)]
struct Rest {
    y: f64,
    normal: [f64; 2],
    point: [f64; 2],
}

impl TopEdge {
    /// Returns `None` if the sole would fall past the edge. Where the result is not exact, it is too high by `noise`.
    #[inline(always)]
    fn rest(&self, sole: &Sole, noise: f64) -> Option<Rest> {
        let (Self { ends: [a, b], normal: normal @ [sine, cosine], .. }, radius) =
            (*self, sole.radius);
        let foot = if sine > 0.0 { sole.right } else { sole.left } + radius * sine;
        if sine != 0.0 && a[0] < foot && foot < b[0] {
            let point = [foot, a[1] - (foot - a[0]) * (sine / cosine)];
            return Some(Rest { y: point[1] - radius * cosine - noise, normal, point });
        }
        let middle = 0.5 * (sole.left.max(a[0]) + sole.right.min(b[0]));
        let x = if sine == 0.0 { middle } else { foot }.max(a[0]).min(b[0]);
        let (point, aside) =
            ([x, if x == a[0] { a[1] } else { b[1] }], x - x.max(sole.left).min(sole.right));
        if sole.right + radius <= a[0] || sole.left - radius >= b[0] {
            None
        } else if aside == 0.0 {
            Some(Rest { y: point[1] - radius, normal: [0.0, 1.0], point })
        } else {
            let height = (radius * radius - aside * aside).max(0.0).sqrt();
            Some(Rest {
                y: point[1] - height - noise,
                normal: [aside / radius, height / radius],
                point,
            })
        }
    }
}

/// A body, and the top edges near its move.
pub(super) struct HeightField {
    body: RoundedBox,
    /// The factors that mirror x and y.
    signs: Vec2,
    noise: f64,
    edges: [Option<TopEdge>; MAX_EDGES],
    count: usize,
}

impl HeightField {
    #[inline(always)]
    pub(super) fn new(body: RoundedBox, up: Vec2, run: f32, slack: f32) -> Self {
        let (signs, noise) = (Vec2::new(run.signum(), -up.y), NOISE * f64::from(slack));
        Self { body, signs, noise, edges: [None; _], count: 0 }
    }

    #[inline(always)]
    fn edges(&self) -> impl Iterator<Item = &TopEdge> + Clone {
        self.edges[..self.count.min(MAX_EDGES)].iter().flatten()
    }

    #[inline(always)]
    fn mirrored(&self, at: Vec2) -> [f64; 2] {
        [at.x * self.signs.x, at.y * self.signs.y].map(f64::from)
    }

    /// The sole at a position. Its corners are rounded as those of the placed shape are.
    #[inline(always)]
    fn sole(&self, position: Vec2) -> Sole {
        let [p, q] =
            [self.body.core.min, self.body.core.max].map(|it| self.mirrored(it + position));
        Sole {
            left: p[0].min(q[0]),
            right: p[0].max(q[0]),
            y: p[1].max(q[1]),
            radius: self.body.radius.into(),
        }
    }

    /// Lists the top edges near a path. Returns false unless they are few, and all walls there are convex polygons.
    #[inline(always)]
    fn gather<P: Fn(Handle) -> bool + Copy>(
        &mut self,
        obstacles: &Obstacles<'_, P>,
        [from, to]: [Vec2; 2],
        margin: Vec2,
    ) -> bool {
        let (Aabb { min, max }, margin) = (self.body.core, margin + Vec2::splat(self.body.radius));
        let region = Aabb { min: min + from.min(to) - margin, max: max + from.max(to) + margin };
        obstacles
            .polygons_in(region, |obstacle, corners, one_way| self.add(obstacle, corners, one_way))
    }

    #[inline]
    fn add(&mut self, obstacle: Obstacle, corners: &[Vec2], one_way: Option<Vec2>) -> bool {
        let (is_mirrored, before) = (self.signs.x * self.signs.y < 0.0, self.count);
        for (index, &corner) in corners.iter().enumerate() {
            let next = corners.get(index + 1).unwrap_or(&corners[0]);
            let [a, b] = if is_mirrored { [*next, corner] } else { [corner, *next] }
                .map(|it| self.mirrored(it));
            if a[0] < b[0] && self.count < MAX_EDGES {
                let (run, fall) = (b[0] - a[0], b[1] - a[1]);
                let scale = if fall == 0.0 { run } else { (run * run + fall * fall).sqrt() };
                let (normal, is_one_way) = ([-fall / scale, run / scale], one_way.is_some());
                self.edges[self.count] =
                    Some(TopEdge { obstacle, ends: [a, b], normal, is_one_way });
            }
            self.count += usize::from(a[0] < b[0]);
        }
        // A wall with no width has no top edge.
        (before + 1..=MAX_EDGES).contains(&self.count)
            && one_way.is_none_or(|it| it == Vec2::new(0.0, self.signs.y))
    }

    /// Drops the one-way edges that are well above the highest place of the sole, since they cannot block it.
    #[inline(always)]
    fn drop_passed(&mut self, highest: f64, [size, slack]: [f32; 2]) {
        let limit = highest - ONE_WAY_DEPTH * f64::from(size) - f64::from(slack);
        for slot in &mut self.edges[..self.count.min(MAX_EDGES)] {
            slot.take_if(|it| it.is_one_way && it.ends[0][1].max(it.ends[1][1]) < limit);
        }
    }

    #[inline(always)]
    fn ground(&self, sole: &Sole) -> f64 {
        let heights = self.edges().filter_map(|edge| edge.rest(sole, self.noise));
        heights.fold(f64::INFINITY, |ground, rest| ground.min(rest.y))
    }

    /// Whether a body surely touches nothing on a straight path through the air.
    #[inline(always)]
    pub(super) fn is_clear<P: Fn(Handle) -> bool + Copy>(
        mut self,
        obstacles: &Obstacles<'_, P>,
        path: [Vec2; 2],
        [size, slack]: [f32; 2],
    ) -> bool {
        self.gather(obstacles, path, Vec2::splat(slack))
            && (self.count == 0 || {
                let [from, to] = path.map(|it| self.sole(it));
                self.drop_passed(from.y.min(to.y), [size, slack]);
                let swept = Sole {
                    left: from.left - f64::from(slack),
                    right: to.right + f64::from(slack),
                    ..from
                };
                self.ground(&swept) > from.y.max(to.y) + f64::from(slack)
            })
    }

    /// Makes a stride to `x`, and returns the new position. It reports each floor that the body then rests on.
    #[inline(always)]
    pub(super) fn stride<P: Fn(Handle) -> bool + Copy>(
        mut self,
        obstacles: &Obstacles<'_, P>,
        (from, x): (Vec2, f32),
        (frame, [size, slack, hover]): (&Frame, [f32; 3]),
        mut report: impl FnMut(Touch),
    ) -> Option<Vec2> {
        let (mut to, slope) = (Vec2::new(x, from.y), (x - from.x).abs() * frame.max_gradient);
        let reach = slope + frame.snap_distance + hover;
        self.gather(obstacles, [from, to], Vec2::new(slack, reach + 2.0 * slack)).then_some(())?;
        let (start, end) = (self.sole(from), self.sole(to));
        self.drop_passed(start.y - f64::from(reach), [size, slack]);
        let (gap, ground) = (self.ground(&start) - start.y, self.ground(&end));
        let is_near = (-2.0 * self.noise..=f64::from(hover + slack)).contains(&gap)
            && (ground - start.y).abs() <= f64::from(reach);
        (is_near && self.edges().all(|edge| self.is_walked_onto(edge, [&start, &end], frame)))
            .then_some(())?;

        let mut floors = [None; MAX_EDGES];
        for (edge, floor) in self.edges().zip(&mut floors) {
            *floor = edge
                .rest(&end, self.noise)
                .filter(|it| it.y <= ground + f64::from(slack) / 16.0)
                .map(|it| (edge.obstacle, it));
            if floor.is_some_and(|(_, it)| it.normal[1] < frame.min_cosine.into()) {
                return None;
            }
        }
        if x != from.x {
            let bottom = self.sole(Vec2::ZERO).y;
            to.y = (ground - bottom) as f32 * self.signs.y + 0.0;
            // The sole is rounded separately, and its ULP may be the larger.
            let ulp = f32::EPSILON * 0.5 * to.y.abs().max(ground.abs() as f32);
            let lifts =
                [0.0, 1.0, 2.0, 4.0].map(|ulps| Vec2::new(x, to.y - ulps * ulp * self.signs.y));
            to = lifts.into_iter().find(|&it| self.sole(it).y <= ground)?;
        }
        let unmirrored = |[x, y]: [f64; 2]| {
            Vec2::new(x as f32 * self.signs.x + 0.0, y as f32 * self.signs.y + 0.0)
        };
        let floors = &mut floors[..self.count.min(MAX_EDGES)];
        floors.sort_unstable_by_key(|it| {
            it.map(|(obstacle, rest)| (obstacle, rest.point[0].to_bits()))
        });
        for &(obstacle, Rest { normal, point, .. }) in floors.iter().flatten() {
            report(Touch::new(obstacle, unmirrored(normal), unmirrored(point), 0.0));
        }
        Some(to)
    }

    /// Whether the ground hides all of an edge that is too steep for a body which strides onto it. A box may also step up.
    #[inline(always)]
    fn is_walked_onto(&self, edge: &TopEdge, [start, end]: [&Sole; 2], frame: &Frame) -> bool {
        let (cosine, [corner, _]) = (f64::from(frame.min_cosine), edge.ends);
        // From here on, the body's contact with the edge's first corner is a floor.
        let right = corner[0] - start.radius * cosine * f64::from(frame.max_gradient);
        let is_hidden = || {
            let sole = Sole { left: right - (start.right - start.left), right, ..*start };
            let step =
                if start.radius == 0.0 && !edge.is_one_way { frame.step_height } else { 0.0 };
            corner[1] - start.radius * cosine + f64::from(step)
                >= self.ground(&sole) - 2.0 * self.noise
        };
        edge.normal[1] >= cosine && (!(start.right..end.right).contains(&right) || is_hidden())
    }
}
