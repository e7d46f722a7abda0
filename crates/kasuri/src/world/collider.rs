use crate::layer::{Layer, Mask};
use crate::math::{Pose, Rotation, Vec2};
use crate::shape::Shape;

/// What [`World::insert`](crate::World::insert) takes: a shape, and how it starts out.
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
pub struct Collider {
    pub(super) shape: Shape,
    pub(super) pose: Pose,
    pub(super) layer: Layer,
    pub(super) mask: Mask,
    pub(super) user: u64,
    pub(super) swept: bool,
}

impl Collider {
    /// A collider on layer 0 that asks for layer 0 alone.
    ///
    /// The shape is given around the collider's own origin: it is turned about `(0, 0)` and then
    /// moved by the position, which starts as `(0, 0)`.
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
        }
    }

    /// Sets where the shape's origin is.
    #[inline]
    pub fn position(mut self, position: impl Into<[f32; 2]>) -> Self {
        self.pose.position = Vec2::of(position);
        self
    }

    /// Sets the turn: a [`Rotation`] or an angle in radians.
    #[inline]
    pub fn rotation(mut self, rotation: impl Into<Rotation>) -> Self {
        self.pose.rotation = rotation.into();
        self
    }

    /// Sets the position and the turn.
    #[inline]
    pub fn pose(self, pose: Pose) -> Self {
        Self { pose, ..self }
    }

    /// Sets the layer that the collider is on.
    #[inline]
    pub fn layer(self, layer: Layer) -> Self {
        Self { layer, ..self }
    }

    /// Sets the layers that the collider asks for. Two colliders can pair when either asks for
    /// the other's layer.
    #[inline]
    pub fn mask(self, mask: impl Into<Mask>) -> Self {
        Self { mask: mask.into(), ..self }
    }

    /// Sets a number of the game's own, such as an entity's id. It starts as 0.
    #[inline]
    pub fn user(self, user: u64) -> Self {
        Self { user, ..self }
    }

    /// Makes the collider *swept*, for things fast enough to pass through others between frames.
    ///
    /// It is then paired with whatever it met on the straight way from its position at the last
    /// [`step`](crate::World::step) to its present one, so the game must call `step` each frame.
    /// Turning is not swept, and colliders that are not swept count only where they now are.
    #[inline]
    pub fn swept(self, swept: bool) -> Self {
        Self { swept, ..self }
    }
}

impl<S: Into<Shape>> From<S> for Collider {
    #[inline]
    fn from(shape: S) -> Self {
        Self::new(shape)
    }
}
