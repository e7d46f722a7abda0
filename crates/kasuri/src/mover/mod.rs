//! The kinematic character mover: move and slide, with no skin.
//!
//! | Stage | Module | Result |
//! |---|---|---|
//! | depenetrate | [`depenetrate`] | the body overlaps nothing, or is crushed |
//! | sweep | [`sweep`] | the time of impact, and the faces that block the motion |
//! | snap | [`snap`] | an `f32` position at which the body [penetrates](penetration) nothing |
//! | resolve | [`resolve`] | the motion for the next substep |
//!
//! [`slide`] depenetrates once, and then repeats the other stages. [`response`] applies the resolved motion, and
//! frees a body that only rounding holds. [`one_way`] has each stage's rule for one-way walls. [`fast`] handles
//! the commonest moves among boxes in one step, and [`slopes`] those of a box among straight walls.
//!
//! **Invariant:** after each substep, the body at its rounded position penetrates no obstacle. A touch
//! blocks nothing, so the seams between walls need no special care. The exception is a *zero-area* body
//! (a point or a segment). It could lie inside a seam, so it is kept from touching during a move. An
//! axis-aligned one may end flush against a box.

mod body;
mod depenetrate;
mod fast;
mod moving;
mod nearby;
mod nudge;
mod obstacles;
mod one_way;
mod outlines;
mod penetration;
mod queries;
mod regions;
mod resolve;
mod response;
mod result;
mod scan;
mod slide;
mod slopes;
mod snap;
#[cfg(feature = "serde")]
mod stored;
mod sweep;
mod tolerances;

use body::LocalBody;
pub use moving::Motions;
pub(crate) use obstacles::AnyObstacles;
pub use obstacles::Obstacles;
pub use regions::NearestObstacle;
pub use result::{Moved, Obstacle, Touch};
use slopes::OutlineHint;

use crate::error::Error;
use crate::layer::{Layer, Mask};
use crate::math::{Pose, Rotation, Vec2};
use crate::shape::{Shape, validate};
use crate::tiles::{ChunkHint, TileMap};
use crate::world::{Filter, Handle, World};

const SHAPE_NAME: &str = "a mover's shape";

/// What a [`Mover`] does when a wall blocks it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Response {
    /// The body slides along the wall. Where the wall ends, it continues in its original direction.
    #[default]
    Slide,
    /// The body stops at the wall.
    Stop,
    /// The body continues in the reflected direction.
    Bounce,
}

/// A kinematic character: a convex body that moves and slides among walls. It stops flush against them,
/// with no skin. It never snags on a seam, and never tunnels through a wall.
///
/// ```
/// use kasuri::tiles::{Tile, TileMap};
/// use kasuri::{Circle, Mover, Vec2};
///
/// let mut map = TileMap::new([16.0, 16.0])?;
/// (0..9).try_for_each(|x| map.set([x, 2], Tile::WALL))?;
///
/// let mut hero = Mover::new(Circle::new([0.0, 0.0], 6.0), [20.0, 20.0])?;
/// let moved = hero.slide(&map, [30.0, 10.0]);
/// assert_eq!((moved.position, moved.left), (Vec2::new(50.0, 26.0), Vec2::new(0.0, 4.0)));
/// assert_eq!(moved.touches()[0].normal, Vec2::new(0.0, 1.0));
/// # Ok::<(), kasuri::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[doc(alias("CharacterController", "CharacterBody2D", "kinematic", "kcc"))]
pub struct Mover {
    local: LocalBody,
    settings: Settings,
    state: MoverState,
}

/// The part of a mover that a move changes.
#[derive(Clone, Copy, Debug, PartialEq)]
struct MoverState {
    position: Vec2,
    /// The normal of the wall that blocked the body last, or zero.
    last_blocked: Vec2,
    chunk_hint: ChunkHint,
    outline_hint: OutlineHint,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Settings {
    layers: Mask,
    response: Response,
    nudge: f32,
    max_push: Option<f32>,
}

impl Settings {
    /// Whether the response is a plain slide, which is all that the fast paths can do at a wall.
    #[inline(always)]
    fn only_slides(&self) -> bool {
        (self.response == Response::Slide) & (self.nudge == 0.0)
    }
}

impl Mover {
    /// A body on layer 0 that slides. Its shape is in local space, so centre it on `(0, 0)`.
    ///
    /// # Errors
    /// Fails if the shape is not [valid](Shape::validate) or not convex, or if the position is not
    /// finite or beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE).
    pub fn new(shape: impl Into<Shape>, position: impl Into<[f32; 2]>) -> Result<Self, Error> {
        let settings = Settings {
            layers: Layer::default().into(),
            response: Response::Slide,
            nudge: 0.0,
            max_push: None,
        };
        let local = LocalBody::new(shape.into(), Rotation::IDENTITY, SHAPE_NAME)?;
        let state = MoverState {
            position: Vec2::ZERO,
            last_blocked: Vec2::ZERO,
            chunk_hint: ChunkHint::NONE,
            outline_hint: OutlineHint::NONE,
        };
        let mut mover = Self { local, settings, state };
        mover.set_position(position).map(|()| mover)
    }

    /// Moves the body by as much of `motion` as the walls allow (move and slide). A body that starts
    /// inside a wall is first pushed out. A motion that is not finite counts as zero.
    #[inline(always)]
    #[doc(alias("move_and_slide", "move_and_collide", "move_shape"))]
    pub fn slide(&mut self, map: &TileMap, motion: impl Into<[f32; 2]>) -> Moved {
        self.slide_in(&Obstacles::of_map(map), motion)
    }

    /// Moves the body as [`slide`](Self::slide) does, with a world's colliders as walls too. If the
    /// body has its own collider in that world, exclude it with [`Filter::except`], and move it
    /// afterwards.
    ///
    /// ```
    /// use kasuri::tiles::TileMap;
    /// use kasuri::{Aabb, Circle, Mask, Mover, Obstacle, World};
    ///
    /// let (map, mut world) = (TileMap::new([16.0, 16.0])?, World::new());
    /// let door = world.insert(Aabb::new([32.0, -8.0], [36.0, 8.0]))?;
    /// let mut hero = Mover::new(Circle::new([0.0, 0.0], 6.0), [0.0, 0.0])?;
    /// let moved = hero.slide_among(&map, &world, [50.0, 0.0], Mask::ALL);
    /// assert_eq!((moved.position.x, moved.touches()[0].obstacle), (26.0, Obstacle::Collider(door)));
    /// # Ok::<(), kasuri::Error>(())
    /// ```
    #[inline(always)]
    pub fn slide_among<P: Fn(Handle) -> bool + Copy>(
        &mut self,
        map: &TileMap,
        world: &World,
        motion: impl Into<[f32; 2]>,
        filter: impl Into<Filter<P>>,
    ) -> Moved {
        self.slide_in(&Obstacles::new(map, world, filter), motion)
    }

    /// Moves the body as [`slide`](Self::slide) does, among any obstacles. They need not include a map.
    ///
    /// ```
    /// use kasuri::{Aabb, Circle, Mask, Mover, Obstacles, World};
    ///
    /// let mut world = World::new();
    /// world.insert(Aabb::new([32.0, -8.0], [36.0, 8.0]))?;
    /// let mut hero = Mover::new(Circle::new([0.0, 0.0], 6.0), [0.0, 0.0])?;
    /// assert_eq!(hero.slide_in(&Obstacles::of_world(&world, Mask::ALL), [50.0, 0.0]).position.x, 26.0);
    /// # Ok::<(), kasuri::Error>(())
    /// ```
    #[cfg_attr(not(optimize_for_size), inline(always))]
    pub fn slide_in<P: Fn(Handle) -> bool + Copy>(
        &mut self,
        obstacles: &Obstacles<'_, P>,
        motion: impl Into<[f32; 2]>,
    ) -> Moved {
        let Self { local, settings, state } = self;
        slide::run(
            (local, settings, state),
            &obstacles.erased(settings.layers),
            Vec2::of(motion),
            None,
        )
    }

    /// Moves the body as [`slide_in`](Self::slide_in) does, and replaces `path` with the positions that it
    /// went through, from the start to the end. It moved straight from each to the next. Use this to find the
    /// pickups and triggers on the way around a corner.
    #[doc(alias("trajectory", "waypoints"))]
    pub fn slide_with_path<P: Fn(Handle) -> bool + Copy>(
        &mut self,
        obstacles: &Obstacles<'_, P>,
        motion: impl Into<[f32; 2]>,
        path: &mut Vec<Vec2>,
    ) -> Moved {
        let Self { local, settings, state } = self;
        path.clear();
        path.push(state.position);
        let all = &obstacles.erased(settings.layers);
        let moved = slide::run((local, settings, state), all, Vec2::of(motion), Some(path));
        path.push(moved.position);
        path.dedup();
        moved
    }

    /// A dry run: the result that [`slide_in`](Self::slide_in) would give. The body stays where it is.
    #[inline(always)]
    #[doc(alias("test_move", "dry_run", "body_test_motion"))]
    pub fn test_slide<P: Fn(Handle) -> bool + Copy>(
        &self,
        obstacles: &Obstacles<'_, P>,
        motion: impl Into<[f32; 2]>,
    ) -> Moved {
        let Self { local, settings, state } = self;
        let all = &obstacles.erased(settings.layers);
        slide::run((local, settings, &mut { *state }), all, Vec2::of(motion), None)
    }

    /// The body's position.
    #[inline]
    pub fn position(&self) -> Vec2 {
        self.state.position
    }

    /// Teleports the body, ignoring any walls in between.
    ///
    /// # Errors
    /// Fails if the position is not finite or beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE).
    #[inline]
    pub fn set_position(&mut self, position: impl Into<[f32; 2]>) -> Result<(), Error> {
        let position = Vec2::of(position);
        validate::pose(Pose::at(position)).map(|()| self.state.position = position)
    }

    /// The normal of the wall that blocked the body last, or zero. It breaks the tie when a corner hits a corner.
    #[inline]
    pub fn last_blocked(&self) -> Vec2 {
        self.state.last_blocked
    }

    /// Restores [`last_blocked`](Self::last_blocked). With the position, it is all that a move changes.
    ///
    /// # Errors
    /// Fails if the normal is not finite.
    pub fn set_last_blocked(&mut self, normal: impl Into<[f32; 2]>) -> Result<(), Error> {
        let normal = Vec2::of(normal);
        validate::point(["last blocked x", "last blocked y"], normal)
            .map(|()| self.state.last_blocked = normal)
    }

    /// The body's shape in world space.
    pub fn shape(&self) -> Shape {
        self.local.shape.placed(Pose::new(self.state.position, self.local.rotation))
    }

    /// The body's shape in local space, as it was given.
    pub fn local_shape(&self) -> Shape {
        self.local.shape.clone()
    }

    /// Replaces the body's shape. If the new shape is inside a wall, the next move pushes it out.
    ///
    /// # Errors
    /// Fails if the shape is not [valid](Shape::validate) or not convex.
    pub fn set_shape(&mut self, shape: impl Into<Shape>) -> Result<(), Error> {
        self.state.outline_hint = OutlineHint::NONE;
        LocalBody::new(shape.into(), self.local.rotation, SHAPE_NAME)
            .map(|local| self.local = local)
    }

    /// The rotation of the body's shape.
    #[inline]
    pub fn rotation(&self) -> Rotation {
        self.local.rotation
    }

    /// Sets the rotation of the body's shape about its origin, as a [`Rotation`] or an angle in
    /// radians. If that puts it inside a wall, the next move pushes it out.
    ///
    /// # Errors
    /// Fails if the angle is not finite.
    pub fn set_rotation(&mut self, rotation: impl Into<Rotation>) -> Result<(), Error> {
        self.state.outline_hint = OutlineHint::NONE;
        self.local.set_rotation(rotation.into())
    }

    /// The body's [layers](Self::set_layers).
    #[inline]
    pub fn layers(&self) -> Mask {
        self.settings.layers
    }

    /// Sets the body's layers. It is blocked by the walls that block any of them.
    #[inline]
    pub fn set_layers(&mut self, layers: impl Into<Mask>) {
        self.settings.layers = layers.into();
    }

    /// What the body does when a wall blocks it.
    #[inline]
    pub fn response(&self) -> Response {
        self.settings.response
    }

    /// Sets what the body does when a wall blocks it.
    #[inline]
    pub fn set_response(&mut self, response: Response) {
        self.settings.response = response;
    }

    /// The body's [nudge distance](Self::set_nudge).
    #[inline]
    pub fn nudge(&self) -> f32 {
        self.settings.nudge
    }

    /// Turns on corner correction: if the body hits a corner almost head-on, it steps aside by up to
    /// this distance. It takes the shorter side, and steps only to a free position from which it can
    /// continue. The default is 0.
    ///
    /// # Errors
    /// Fails if the distance is negative or not finite.
    #[doc(alias = "corner_correction")]
    pub fn set_nudge(&mut self, distance: f32) -> Result<(), Error> {
        validate::size("nudge", distance).map(|()| self.settings.nudge = distance)
    }

    /// The body's [maximum push](Self::set_max_push), if one has been set.
    #[inline]
    pub fn max_push(&self) -> Option<f32> {
        self.settings.max_push
    }

    /// Sets how far the body may be pushed out of obstacles before it counts as
    /// [crushed](Moved::crushed). The default is the longest side of its bounds, or of a tile if there is a map.
    ///
    /// # Errors
    /// Fails if the distance is negative or not finite.
    #[doc(alias = "depenetration")]
    pub fn set_max_push(&mut self, distance: f32) -> Result<(), Error> {
        validate::size("maximum push", distance).map(|()| self.settings.max_push = Some(distance))
    }
}
