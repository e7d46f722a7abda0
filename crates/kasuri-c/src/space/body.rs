//! The description of a body, and adding and removing bodies.

use kasuri::{Handle, Layer, Mask, Response, Shape, Vec2};
use kasuri_game::{Body, Platformer, Role};

use super::KasuriSpace;
use crate::boundary::{CallResult, Failure, FromC, Options, check_reserved, export};
use crate::{
    KASURI_MASK_ALL, KASURI_RESPONSE_SLIDE, KasuriHandle, KasuriMask, KasuriPose, KasuriResponse,
    KasuriRotation, KasuriVec2,
};

pub(super) const STALE: Failure = Failure::Stale("the handle is stale: the space has no such body");

/// What a body is for: one of the `KASURI_BODY_` constants.
pub type KasuriBodyRole = u32;
/// A hero, an enemy or anything else that moves and slides. Its shape must be convex.
pub const KASURI_BODY_ACTOR: KasuriBodyRole = 0;
/// A crate or a boulder. It blocks actors, they push it, and it can move and slide. Its shape must be convex.
pub const KASURI_BODY_PUSHABLE: KasuriBodyRole = 1;
/// A door, a platform or a crusher. It blocks, pushes and carries actors, and only the game moves it.
pub const KASURI_BODY_SOLID: KasuriBodyRole = 2;
/// A trigger, a coin or a hit box. It never blocks, and only takes part in events.
pub const KASURI_BODY_SENSOR: KasuriBodyRole = 3;
/// A tile or a free-standing wall. No body has this role, but a `KasuriLine` may.
pub const KASURI_BODY_WALL: KasuriBodyRole = 4;

/// The settings that make an actor walk on floors and ride platforms. Gravity and jumping stay the game's.
/// Create it with `kasuri_platformer`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriPlatformer {
    /// The direction against gravity: (0, -1) if y points down. Zero means that the body is no platformer.
    pub up: KasuriVec2,
    /// The angle of the steepest floor, in radians, up to 85 degrees. The default is 45 degrees.
    pub max_slope: f32,
    /// The height of the highest step that the actor walks up or down.
    pub step_height: f32,
    /// The height of the highest ledge that the actor walks down without falling, if that is more than a step.
    pub snap_distance: f32,
    /// How far a rising actor may step aside to pass the corner of a ceiling.
    pub corner_correction: f32,
    /// Reserved for later versions. Set it to all zeros.
    pub reserved: [u32; 4],
}

/// The initial settings of a body. This is an option struct. A setting that is not for the body's role must
/// keep its default.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriBody {
    /// The size of this struct in bytes. The `init` function sets it.
    pub size: usize,
    /// The position and rotation of the shape's origin.
    pub pose: KasuriPose,
    /// User data, such as a kind or an entity id. Events repeat it.
    pub user: u64,
    /// The layer that the body is on, from 0 to 31. The walls that block this layer block the body.
    pub layer: u32,
    /// The layers of the bodies that this one meets. The default is all. Unlike colliders, two bodies meet only
    /// if each one's mask contains the other's layer.
    pub mask: KasuriMask,
    /// For a solid: if this is not zero, it blocks only what goes in this direction, which is in local space.
    /// With y down, (0, 1) makes a platform that an actor can jump through from below.
    pub one_way_towards: KasuriVec2,
    /// For an actor or a pushable body: its settings as a platformer. By default it is none.
    pub platformer: KasuriPlatformer,
    /// For an actor: the layers of the actors that block it. By default, actors pass through each other.
    pub blocked_by_actors: KasuriMask,
    /// For a pushable body: the layers of the actors that block it. The default is all.
    pub pushable_blocked_by_actors: KasuriMask,
    /// For an actor that is no platformer: whether it slides, stops or bounces.
    pub response: KasuriResponse,
    /// For an actor that is no platformer: how far it may step aside to pass a corner.
    pub nudge: f32,
    /// For an actor: whether it pushes pushable bodies. The default is 1.
    pub pushes: u8,
    /// Whether the body starts enabled. The default is 1.
    pub is_enabled: u8,
}

const ZERO: KasuriVec2 = KasuriVec2 { x: 0.0, y: 0.0 };

impl KasuriPlatformer {
    pub(super) const NONE: Self = Self {
        up: ZERO,
        max_slope: 0.0,
        step_height: 0.0,
        snap_distance: 0.0,
        corner_correction: 0.0,
        reserved: [0; _],
    };

    pub(super) fn get(self) -> CallResult<Option<Platformer>> {
        check_reserved(self.reserved, "KasuriPlatformer")?;
        Ok(unless_zero(self.up).map(|up| {
            Platformer::new(up)
                .max_slope(self.max_slope)
                .step_height(self.step_height)
                .snap_distance(self.snap_distance)
                .corner_correction(self.corner_correction)
        }))
    }
}

impl From<Platformer> for KasuriPlatformer {
    fn from(
        Platformer { up, max_slope, step_height, snap_distance, corner_correction, .. }: Platformer,
    ) -> Self {
        Self {
            up: up.into(),
            max_slope,
            step_height,
            snap_distance,
            corner_correction,
            reserved: [0; _],
        }
    }
}

// SAFETY: the struct starts with its size, and has only numbers.
unsafe impl Options for KasuriBody {
    const NAME: &'static str = "KasuriBody";
    const DEFAULT: Self = Self {
        size: size_of::<Self>(),
        pose: KasuriPose { position: ZERO, rotation: KasuriRotation { cos: 0.0, sin: 0.0 } },
        user: 0,
        layer: 0,
        mask: KASURI_MASK_ALL,
        one_way_towards: ZERO,
        platformer: KasuriPlatformer::NONE,
        blocked_by_actors: 0,
        pushable_blocked_by_actors: KASURI_MASK_ALL,
        response: KASURI_RESPONSE_SLIDE,
        nudge: 0.0,
        pushes: 1,
        is_enabled: 1,
    };
}

impl KasuriBody {
    fn describe(self, role: KasuriBodyRole, shape: Shape) -> CallResult<Body> {
        let mut body = match role {
            KASURI_BODY_ACTOR => Body::actor(shape),
            KASURI_BODY_PUSHABLE => Body::pushable(shape),
            KASURI_BODY_SOLID => Body::solid(shape),
            KASURI_BODY_SENSOR => Body::sensor(shape),
            _ => return Err(Failure::unknown("role of a body", role)),
        };
        if let Some(direction) = unless_zero(self.one_way_towards) {
            body = body.one_way_towards(direction);
        }
        if let Some(platformer) = self.platformer.get()? {
            body = body.platformer(platformer);
        }
        let blockers = match role {
            KASURI_BODY_PUSHABLE if self.blocked_by_actors != 0 => {
                return Err(Failure::invalid("a pushable body takes pushable_blocked_by_actors"));
            }
            KASURI_BODY_PUSHABLE => self.pushable_blocked_by_actors,
            _ => self.blocked_by_actors,
        };
        Ok(body
            .position(self.pose.position)
            .rotation(self.pose.rotation)
            .user(self.user)
            .layer(Layer::from_c(self.layer)?)
            .mask(Mask::from_bits(self.mask))
            .blocked_by_actors(Mask::from_bits(blockers))
            .response(Response::from_c(self.response)?)
            .nudge(self.nudge)
            .pushes(self.pushes != 0)
            .enabled(self.is_enabled != 0))
    }
}

pub(super) fn unless_zero(vector: KasuriVec2) -> Option<Vec2> {
    (vector != ZERO).then(|| vector.into())
}

pub(super) fn encode_role(role: Role) -> KasuriBodyRole {
    match role {
        Role::Actor => KASURI_BODY_ACTOR,
        Role::Pushable => KASURI_BODY_PUSHABLE,
        Role::Solid => KASURI_BODY_SOLID,
        Role::Sensor => KASURI_BODY_SENSOR,
        _ => KASURI_BODY_WALL,
    }
}

/// Returns the default settings of a platformer, for a direction against gravity.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_platformer(up: KasuriVec2) -> KasuriPlatformer {
    Platformer::new(up).into()
}

/// Initializes a `KasuriBody` with its defaults. Pass the struct's `sizeof` as `size`.
#[export]
unsafe fn kasuri_body_init(body: *mut KasuriBody, size: usize) -> CallResult {
    // SAFETY: the caller follows the header's pointer rules.
    unsafe { KasuriBody::init(body, size, "body") }
}

/// Adds a body to a space. Pass null as `body` for the default settings. The shape is in local space, so usually
/// centre it at (0, 0).
#[export(handle)]
fn kasuri_space_insert(
    space: &mut KasuriSpace,
    role: KasuriBodyRole,
    shape: Shape,
    body: Defaulted<KasuriBody>,
) -> CallResult<KasuriHandle> {
    Ok(space.get_mut().insert(body.describe(role, shape)?)?.to_bits())
}

/// Adds a sensor that follows a body, such as a hit box. Its pose is relative to that parent. It never meets the
/// parent or the parent's other sensors, and it is removed with the parent.
#[export(handle)]
fn kasuri_space_attach(
    space: &mut KasuriSpace,
    parent: Handle,
    shape: Shape,
    body: Defaulted<KasuriBody>,
) -> CallResult<KasuriHandle> {
    Ok(space.get_mut().attach(parent, body.describe(KASURI_BODY_SENSOR, shape)?)?.to_bits())
}

/// Removes a body and its attached sensors. The next step ends their pairs. Returns `KASURI_STATUS_STALE` if the
/// body was already removed.
#[export]
fn kasuri_space_remove(space: &mut KasuriSpace, handle: Handle) -> CallResult {
    space.get_mut().remove(handle).then_some(()).ok_or(STALE)
}

/// Reports whether a handle's body still exists.
#[export(contains)]
fn kasuri_space_contains(space: &KasuriSpace, handle: KasuriHandle) -> CallResult<bool> {
    Ok(Handle::from_bits(handle).is_some_and(|handle| space.get().contains(handle)))
}
