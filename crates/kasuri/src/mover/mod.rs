//! Moving a body among walls.
//!
//! A move is a chain of straight legs ([`slide`]). Each goes until the body would overlap a wall
//! ([`faces`]), and ends at an `f32` position where the placed shape overlaps none ([`settle`]). Since
//! a touch blocks nothing, the seams between walls need no care.

mod boxes;
mod depenetrate;
mod faces;
mod faults;
mod follow;
mod hop;
mod outcome;
mod placed;
mod quick;
mod settle;
mod sidestep;
mod slide;
#[cfg(feature = "serde")]
mod stored;
mod surroundings;

pub use outcome::{Moved, Obstacle, Touch};
use placed::Outline;
use surroundings::Surroundings;

use crate::error::Error;
use crate::layer::{Layer, Mask};
use crate::math::{Pose, Rotation, Vec2};
use crate::shape::{Shape, check};
use crate::tiles::{Bookmark, TileMap};
use crate::world::{Filter, World};

/// What a [`Mover`] does when a wall blocks it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Response {
    /// It goes on along the wall, and where that ends in its own direction again.
    #[default]
    Slide,
    /// It stays there.
    Stop,
    /// It goes on in the mirrored direction.
    Bounce,
}

/// A convex body that moves among walls. It stops flush, with no skin, and never snags on a seam or
/// passes through a wall.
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
pub struct Mover {
    outline: Outline,
    position: Vec2,
    /// The normal of the wall that blocked it last, or zero.
    last_blocked: Vec2,
    settings: Settings,
    bookmark: Bookmark,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Settings {
    layers: Mask,
    response: Response,
    nudge: f32,
    max_push: Option<f32>,
}

impl Mover {
    /// A body on layer 0 that slides. Its shape is given around its own origin.
    ///
    /// # Errors
    /// If the shape is not [valid](Shape::validate) or not convex, or the position is not finite or
    /// beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE).
    pub fn new(shape: impl Into<Shape>, position: impl Into<[f32; 2]>) -> Result<Self, Error> {
        let settings = Settings {
            layers: Layer::default().into(),
            response: Response::Slide,
            nudge: 0.0,
            max_push: None,
        };
        let outline = Outline::new(shape.into(), Rotation::IDENTITY)?;
        let mut mover = Self {
            outline,
            position: Vec2::ZERO,
            last_blocked: Vec2::ZERO,
            settings,
            bookmark: Bookmark::NONE,
        };
        mover.set_position(position).map(|()| mover)
    }

    /// Moves by as much of `motion` as the walls allow. A body that starts in a wall first leaves it.
    /// A motion that is not finite counts as none.
    #[inline]
    pub fn slide(&mut self, map: &TileMap, motion: impl Into<[f32; 2]>) -> Moved {
        slide::run(
            self,
            &Surroundings { map, world: None, layers: self.settings.layers },
            Vec2::of(motion),
        )
    }

    /// The same as [`slide`](Self::slide), with a world's colliders as walls too. If the body has a
    /// collider of its own there, leave that out with [`Filter::except`], and move it afterwards.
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
    #[inline]
    pub fn slide_among(
        &mut self,
        map: &TileMap,
        world: &World,
        motion: impl Into<[f32; 2]>,
        filter: impl Into<Filter>,
    ) -> Moved {
        let around =
            Surroundings { map, world: Some((world, filter.into())), layers: self.settings.layers };
        slide::run(self, &around, Vec2::of(motion))
    }

    /// Where it is.
    #[inline]
    pub fn position(&self) -> Vec2 {
        self.position
    }

    /// Puts it somewhere, whatever lies between.
    ///
    /// # Errors
    /// If the position is not finite, or beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE).
    #[inline]
    pub fn set_position(&mut self, position: impl Into<[f32; 2]>) -> Result<(), Error> {
        let position = Vec2::of(position);
        check::pose(Pose::at(position)).map(|()| self.position = position)
    }

    /// Its shape where it now is.
    pub fn shape(&self) -> Shape {
        self.outline.shape.placed(Pose::new(self.position, self.outline.rotation))
    }

    /// Its shape around its own origin, as it was given.
    pub fn local_shape(&self) -> Shape {
        self.outline.shape.clone()
    }

    /// Replaces its shape. If that is in a wall, the next move leaves it.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn set_shape(&mut self, shape: impl Into<Shape>) -> Result<(), Error> {
        Outline::new(shape.into(), self.outline.rotation).map(|outline| self.outline = outline)
    }

    /// How its shape is turned.
    #[inline]
    pub fn rotation(&self) -> Rotation {
        self.outline.rotation
    }

    /// Turns its shape about its origin, by a [`Rotation`] or an angle in radians. If that is into a
    /// wall, the next move leaves it.
    ///
    /// # Errors
    /// If the angle is not finite.
    pub fn set_rotation(&mut self, rotation: impl Into<Rotation>) -> Result<(), Error> {
        self.outline.turn(rotation.into())
    }

    /// Its [layers](Self::set_layers).
    #[inline]
    pub fn layers(&self) -> Mask {
        self.settings.layers
    }

    /// Sets its layers. The walls that block any of them block it.
    #[inline]
    pub fn set_layers(&mut self, layers: impl Into<Mask>) {
        self.settings.layers = layers.into();
    }

    /// What it does when a wall blocks it.
    #[inline]
    pub fn response(&self) -> Response {
        self.settings.response
    }

    /// Sets what it does when a wall blocks it.
    #[inline]
    pub fn set_response(&mut self, response: Response) {
        self.settings.response = response;
    }

    /// How far it may [sidestep](Self::set_nudge).
    #[inline]
    pub fn nudge(&self) -> f32 {
        self.settings.nudge
    }

    /// Lets it sidestep by up to this distance round a corner that it slides into nearly head-on. It
    /// takes the smaller step, and only to a free place from which it can go on. The default is 0.
    ///
    /// # Errors
    /// If the distance is negative or not finite.
    pub fn set_nudge(&mut self, distance: f32) -> Result<(), Error> {
        check::size("nudge", distance).map(|()| self.settings.nudge = distance)
    }

    /// Its [greatest push](Self::set_max_push), if one has been set.
    #[inline]
    pub fn max_push(&self) -> Option<f32> {
        self.settings.max_push
    }

    /// Sets how far it may be pushed to get out of a wall, before it is [crushed](Moved::crushed). The
    /// default is the longest side of its bounds or of a tile.
    ///
    /// # Errors
    /// If the distance is negative or not finite.
    pub fn set_max_push(&mut self, distance: f32) -> Result<(), Error> {
        check::size("greatest push", distance).map(|()| self.settings.max_push = Some(distance))
    }
}
