//! The visibility polygon of a point.
//!
//! The view is cut into wedges of at most 90°. In a wedge's own frame, a ray is named by its slope `y / x`, and the inverse
//! depth `1 / x` of an edge is linear in that slope. So what is visible is the upper envelope of straight pieces, which
//! may cross each other freely.

use std::f32::consts::TAU;

use kasuri::{Aabb, Circle, Error, Handle, Obstacles, Rotation, Sector, Segment, Shape, Vec2};

/// The range is an arc of this number of chords in each wedge. They are within 0.13% of its radius.
const CHORDS: u8 = 16;
/// A narrower piece is only a rounding gap between two edges.
const MIN_WIDTH: f64 = 1e-9;
/// An eye on a surface steps off it by this fraction of the range, and by some ULPs.
const SURFACE_GAP: f32 = 1e-5;

/// What a [`VisibilityPolygon`] looks at. Pass a [`Circle`] for a light, or a [`Sector`] for a vision cone.
#[derive(Clone, Copy, Debug)]
pub struct Sight(pub(crate) Sector);

impl From<Circle> for Sight {
    fn from(circle: Circle) -> Self {
        Self(Sector::new(circle.center, circle.radius, Rotation::IDENTITY, TAU))
    }
}

impl From<Sector> for Sight {
    fn from(sector: Sector) -> Self {
        Self(sector)
    }
}

/// All that can be seen from a point, as a polygon, for torch light and vision cones. Keep one, so that its memory is reused.
///
/// ```
/// use kasuri_game::tiles::{Tile, TileMap};
/// use kasuri_game::{Circle, Obstacles, Vec2, VisibilityPolygon};
///
/// let (mut map, mut light) = (TileMap::new([16.0, 16.0])?, VisibilityPolygon::new());
/// map.set([2, 0], Tile::WALL)?;
/// light.update(&Obstacles::of_map(&map), Circle::new([8.0, 8.0], 100.0))?;
/// assert!(light.points().contains(&Vec2::new(32.0, 16.0))); // a corner of the wall
/// # Ok::<(), kasuri_game::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[doc(alias("light", "shadow", "vision_cone", "isovist"))]
pub struct VisibilityPolygon {
    points: Vec<Vec2>,
    edges: Vec<Segment>,
    pieces: Vec<Piece>,
    /// Pieces that cover a wedge without gaps, and the replacement for some of them.
    envelope: Vec<Piece>,
    patch: Vec<Piece>,
}

/// An edge between two slopes. Its inverse depth is `line[0] + line[1] * slope`.
#[derive(Clone, Copy, Debug)]
struct Piece {
    from: f64,
    to: f64,
    line: [f64; 2],
}

impl Piece {
    /// The part of an edge that lies between the slopes `-limit` and `limit`.
    fn new([p, q]: [[f64; 2]; 2], limit: f64) -> Option<Self> {
        let turn = p[0] * q[1] - p[1] * q[0];
        let [p, q] = if turn < 0.0 { [q, p] } else { [p, q] };
        let from = if p[0] > 0.0 { (p[1] / p[0]).max(-limit) } else { -limit };
        let to = if q[0] > 0.0 { (q[1] / q[0]).min(limit) } else { limit };
        let line = [(q[1] - p[1]) / turn.abs(), (p[0] - q[0]) / turn.abs()];
        (turn != 0.0 && p[0].max(q[0]) > 0.0 && from < to).then_some(Self { from, to, line })
    }

    fn at(&self, slope: f64) -> f64 {
        self.line[0] + self.line[1] * slope
    }
}

/// A wedge's frame, in which the eye looks along +x.
#[derive(Clone, Copy)]
struct Frame {
    eye: [f64; 2],
    axis: [f64; 2],
}

impl Frame {
    fn local(&self, point: Vec2) -> [f64; 2] {
        let (x, y) = (f64::from(point.x) - self.eye[0], f64::from(point.y) - self.eye[1]);
        [x * self.axis[0] + y * self.axis[1], y * self.axis[0] - x * self.axis[1]]
    }

    fn world(&self, slope: f64, inverse_depth: f64) -> Vec2 {
        let [cos, sin] = self.axis;
        let depth = 1.0 / (inverse_depth * (cos * cos + sin * sin));
        let (x, y) = ((cos - sin * slope) * depth, (sin + cos * slope) * depth);
        Vec2::new((self.eye[0] + x) as f32, (self.eye[1] + y) as f32)
    }
}

impl VisibilityPolygon {
    /// A polygon with no points.
    pub fn new() -> Self {
        Self::default()
    }

    /// The corners, which turn from +x towards +y. Those of a cone start with the eye. To fill the polygon, draw a triangle
    /// from the eye to each side. There are no corners if the eye is inside an obstacle.
    pub fn points(&self) -> &[Vec2] {
        &self.points
    }

    /// Finds what can be seen from the centre of a [`Circle`] or the tip of a [`Sector`], within that shape. The
    /// [`edges`](Obstacles::edges) of the obstacles block the view, so one-way walls do not, and curves count as chords. The
    /// eye may be on a surface. For a space, use [`Space::visibility_polygon`](crate::Space::visibility_polygon).
    ///
    /// # Errors
    /// Fails if the shape is not [valid](Shape::validate), and as `edges` does. There are no corners in that case.
    pub fn update<P: Fn(Handle) -> bool + Copy>(
        &mut self,
        obstacles: &Obstacles<'_, P>,
        sight: impl Into<Sight>,
    ) -> Result<(), Error> {
        let Sight(mut sight) = sight.into();
        self.points.clear();
        Shape::from(sight).validate()?;
        let gap = SURFACE_GAP * sight.radius + 4.0 * f32::EPSILON * sight.center.length();
        let steps = [0.0, gap, -gap];
        let mut eyes = (0..9).map(|at| sight.center + Vec2::new(steps[at % 3], steps[at / 3]));
        let is_free = |&eye: &Vec2| {
            obstacles.first_penetrated(Aabb::from_center(eye, [0.5 * gap; 2])).is_none()
        };
        let Some(eye) = eyes.find(is_free).filter(|_| sight.radius * sight.spread > 0.0) else {
            return Ok(());
        };
        obstacles.edges(sight.bounds(), &mut self.edges)?;
        sight.center = eye;
        self.sweep(sight);
        Ok(())
    }

    fn sweep(&mut self, Sector { center, radius, rotation, spread, .. }: Sector) {
        let degrees = if spread < TAU { spread.to_degrees().min(360.0) } else { 360.0 };
        let wedges = (degrees / 90.0).ceil();
        let direction =
            |degrees: f32| Rotation::from_degrees(degrees).direction().to_array().map(f64::from);
        let width = degrees / wedges;
        let arc: [[f64; 2]; CHORDS as usize + 1] = std::array::from_fn(|index| {
            direction(width * (index as f32 / f32::from(CHORDS) - 0.5))
                .map(|it| it * f64::from(radius))
        });
        let limit = -arc[0][1] / arc[0][0];
        self.points.extend((spread < TAU).then_some(center));
        for wedge in 0..wedges as u8 {
            let turn = if spread < TAU {
                width * (f32::from(wedge) + 0.5) - 0.5 * degrees
            } else {
                90.0 * f32::from(wedge)
            };
            let axis = rotation.then(Rotation::from_degrees(turn)).direction();
            let frame = Frame {
                eye: center.to_array().map(f64::from),
                axis: axis.to_array().map(f64::from),
            };
            self.envelope.clear();
            self.envelope
                .extend(arc.windows(2).filter_map(|ends| Piece::new([ends[0], ends[1]], limit)));
            self.pieces.clear();
            let ends = self.edges.iter().map(|edge| [frame.local(edge.a), frame.local(edge.b)]);
            self.pieces.extend(ends.filter_map(|ends| Piece::new(ends, limit)));
            // In this order, an insertion has only a few later pieces to move.
            let key = |it: &Piece| (it.to.to_bits(), it.line.map(f64::to_bits));
            self.pieces
                .sort_unstable_by(|p, q| p.from.total_cmp(&q.from).then(key(p).cmp(&key(q))));
            (0..self.pieces.len()).for_each(|index| self.insert(self.pieces[index]));
            for piece in
                self.envelope.iter().filter(|piece| piece.to - piece.from > MIN_WIDTH * limit)
            {
                self.points.extend(
                    [piece.from, piece.to].map(|slope| frame.world(slope, piece.at(slope))),
                );
            }
        }
        self.points.dedup();
        if self.points.len() > 1 && self.points.first() == self.points.last() {
            self.points.pop();
        }
    }

    /// Raises the envelope to a piece, where that is nearer.
    fn insert(&mut self, new: Piece) {
        let Self { envelope, patch, .. } = self;
        let first = envelope.partition_point(|old| old.to <= new.from);
        let count = envelope[first..].iter().take_while(|old| old.from < new.to).count();
        patch.clear();
        let mut add = |from: f64, to: f64, line: [f64; 2]| match patch.last_mut() {
            _ if from >= to => {}
            Some(last) if last.line == line => last.to = to,
            _ => patch.push(Piece { from, to, line }),
        };
        for old in &envelope[first..first + count] {
            let (from, to) = (old.from.max(new.from), old.to.min(new.to));
            let leads = [from, to].map(|slope| new.at(slope) - old.at(slope));
            let [early, late] = leads.map(|lead| if lead > 0.0 { new.line } else { old.line });
            let crossing = if early == late {
                to
            } else {
                from + (to - from) * (leads[0] / (leads[0] - leads[1]))
            };
            add(old.from, from, old.line);
            add(from, crossing.min(to), early);
            add(crossing.min(to), to, late);
            add(to, old.to, old.line);
        }
        let tail = envelope.len() - first - count;
        envelope.drain(first..first + count);
        envelope.extend_from_slice(patch);
        envelope[first..].rotate_left(tail);
    }
}
