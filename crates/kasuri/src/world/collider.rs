use crate::layer::{Layer, Mask};
use crate::math::{Pose, Rotation, Vec2};
use crate::shape::Shape;

/// The description of a new collider for [`World::insert`](crate::World::insert): its shape and its
/// initial state.
///
/// ```
/// use kasuri::{Circle, Collider, Layer};
///
/// const HERO: Layer = Layer::new::<1>();
/// const ENEMY: Layer = Layer::new::<2>();
/// const ITEM: Layer = Layer::new::<3>();
///
/// let body = Circle::new([0.0, 0.0], 6.0);
/// let hero = Collider::new(body).position([320.0, 400.0]).layer(HERO).mask(ENEMY | ITEM);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
#[doc(alias("fixture", "sensor", "trigger", "area", "hitbox"))]
pub struct Collider {
    pub(super) shape: Shape,
    pub(super) pose: Pose,
    pub(super) layer: Layer,
    pub(super) mask: Mask,
    pub(super) user: u64,
    pub(super) swept: bool,
    pub(super) one_way: Option<Vec2>,
}

impl Collider {
    /// A collider at `(0, 0)` on layer 0, whose mask contains only layer 0.
    ///
    /// The shape is in local space: it is rotated about `(0, 0)` and then translated by the collider's
    /// position. So centre the shape on `(0, 0)`, and use [`position`](Self::position) to put it
    /// somewhere.
    #[inline]
    pub fn new(shape: impl Into<Shape>) -> Self {
        let layer = Layer::default();
        Self {
            shape: shape.into(),
            pose: Pose::IDENTITY,
            layer,
            mask: layer.into(),
            user: 0,
            swept: false,
            one_way: None,
        }
    }

    /// Sets the position of the shape's origin.
    #[inline]
    pub fn position(mut self, position: impl Into<[f32; 2]>) -> Self {
        self.pose.position = Vec2::of(position);
        self
    }

    /// Sets the rotation, as a [`Rotation`] or an angle in radians.
    #[inline]
    pub fn rotation(mut self, rotation: impl Into<Rotation>) -> Self {
        self.pose.rotation = rotation.into();
        self
    }

    /// Sets the position and the rotation.
    #[inline]
    pub fn pose(self, pose: Pose) -> Self {
        Self { pose, ..self }
    }

    /// Sets the layer that the collider is on.
    #[inline]
    pub fn layer(self, layer: Layer) -> Self {
        Self { layer, ..self }
    }

    /// Sets the layers that the collider collides with. Two colliders can pair if **either** mask
    /// contains the other's layer.
    #[inline]
    pub fn mask(self, mask: impl Into<Mask>) -> Self {
        Self { mask: mask.into(), ..self }
    }

    /// Sets a number for the game's own use, such as an entity id. The default is 0.
    #[inline]
    #[doc(alias = "user_data")]
    pub fn user(self, user: u64) -> Self {
        Self { user, ..self }
    }

    /// Turns on continuous collision detection, for objects that are fast enough to pass through others
    /// between frames.
    ///
    /// A *swept* collider pairs with everything on the straight path from its position at the last
    /// [`step`](crate::World::step) to its current one. So the game must call `step` in every frame.
    /// Rotation is not swept, and colliders that are not swept count only at their current position.
    #[inline]
    #[doc(alias("ccd", "continuous", "bullet"))]
    pub fn swept(self, swept: bool) -> Self {
        Self { swept, ..self }
    }

    /// Makes the collider one-way: it blocks only the movers, rays and casts that go in this direction, and
    /// come from outside. The direction is in local space. Pairs and overlap queries are not affected.
    #[inline]
    #[doc(alias("one_way_collision", "platform_effector"))]
    pub fn one_way_towards(self, direction: impl Into<[f32; 2]>) -> Self {
        Self { one_way: Some(Vec2::of(direction)), ..self }
    }
}

impl<S: Into<Shape>> From<S> for Collider {
    #[inline]
    fn from(shape: S) -> Self {
        Self::new(shape)
    }
}
