namespace Kasuri;

/// <summary>What a body of a <see cref="Space"/> is for.</summary>
public enum BodyRole
{
    /// <summary>A hero, an enemy or anything else that moves and slides. Its shape must be convex.</summary>
    Actor = (int)KASURI_BODY_ACTOR,

    /// <summary>
    /// A crate or a boulder. It blocks actors, they push it, and it can move and slide. Its shape must be convex.
    /// </summary>
    Pushable = (int)KASURI_BODY_PUSHABLE,

    /// <summary>
    /// A door, a platform or a crusher. It blocks, pushes and carries actors, and only the game moves it.
    /// </summary>
    Solid = (int)KASURI_BODY_SOLID,

    /// <summary>A trigger, a coin or a hit box. It never blocks, and only takes part in events.</summary>
    Sensor = (int)KASURI_BODY_SENSOR,

    /// <summary>A tile or a free-standing wall. No body has this role, but a <see cref="Line"/> may.</summary>
    Wall = (int)KASURI_BODY_WALL,
}

/// <summary>
/// The settings that make an actor walk on floors and ride platforms. Gravity and jumping stay the game's.
/// </summary>
public record struct Platformer
{
    /// <summary>
    /// Creates the default settings for a direction against gravity, which is (0, -1) if y points down.
    /// </summary>
    public unsafe Platformer(Vector2 up)
    {
        KasuriPlatformer raw = kasuri_platformer(up);
        this = *(Platformer*)&raw;
    }

    /// <summary>The direction against gravity. Zero means that the body is no platformer.</summary>
    public Vector2 Up { get; set; }

    /// <summary>The angle of the steepest floor, in radians, up to 85 degrees. The default is 45 degrees.</summary>
    public float MaxSlope { get; set; }

    /// <summary>The height of the highest step that the actor walks up or down.</summary>
    public float StepHeight { get; set; }

    /// <summary>
    /// The height of the highest ledge that the actor walks down without falling, if that is more than a step.
    /// </summary>
    public float SnapDistance { get; set; }

    /// <summary>How far a rising actor may step aside to pass the corner of a ceiling.</summary>
    public float CornerCorrection { get; set; }

    private FourWords Reserved { get; }

    internal static unsafe KasuriPlatformer RawOf(Platformer? platformer)
    {
        Platformer value = platformer.GetValueOrDefault();
        return *(KasuriPlatformer*)&value;
    }
}

/// <summary>
/// The initial settings of a body. By default it is at the origin on layer 0, and meets all layers. A setting that is
/// not for the body's role must keep its default.
/// </summary>
public struct Body
{
    private Mask excluded;
    private bool neverPushes, isDisabled;

    /// <summary>The position of the body's local origin. The shape's centre is an offset from this position.</summary>
    public Vector2 Position { get; set; }

    /// <summary>The body's rotation about its local origin.</summary>
    public Rotation Rotation { get; set; }

    /// <summary>User data, such as a kind or an entity id. Events repeat it.</summary>
    public long User { get; set; }

    /// <summary>The layer that the body is on, from 0 to 31. The walls that block this layer block the body.</summary>
    public int Layer { get; set; }

    /// <summary>
    /// The layers of the bodies that this one meets. The default is all. Unlike colliders, two bodies meet only if each
    /// one's mask contains the other's layer.
    /// </summary>
    public Mask Mask { readonly get => ~excluded; set => excluded = ~value; }

    /// <summary>
    /// For a solid: if this is not zero, it blocks only what goes in this direction, which is in local space. With y
    /// down, (0, 1) makes a platform that an actor can jump through from below.
    /// </summary>
    public Vector2 OneWayTowards { get; set; }

    /// <summary>For an actor or a pushable body: its settings as a platformer. By default it is none.</summary>
    public Platformer? Platformer { get; set; }

    /// <summary>
    /// For an actor or a pushable body: the layers of the actors that block it. With null, which is the default, actors
    /// pass through each other, and all of them block a pushable body.
    /// </summary>
    public Mask? BlockedByActors { get; set; }

    /// <summary>For an actor that is no platformer: whether it slides, stops or bounces.</summary>
    public Response Response { get; set; }

    /// <summary>For an actor that is no platformer: how far it may step aside to pass a corner.</summary>
    public float Nudge { get; set; }

    /// <summary>For an actor: whether it pushes pushable bodies. The default is true.</summary>
    public bool Pushes { readonly get => !neverPushes; set => neverPushes = !value; }

    /// <summary>Whether the body starts enabled. The default is true.</summary>
    public bool IsEnabled { readonly get => !isDisabled; set => isDisabled = !value; }

    internal readonly unsafe KasuriBody ToNative(BodyRole role)
    {
        KasuriBody raw;
        Check(kasuri_body_init(&raw, (nuint)sizeof(KasuriBody), Error));
        (raw.pose, raw.user) = (new Pose(Position, Rotation), (ulong)User);
        (raw.layer, raw.mask) = (Unsigned(Layer, "layer"), Mask.Bits);
        ref uint blockers = ref role == BodyRole.Pushable ? ref raw.pushable_blocked_by_actors : ref raw.blocked_by_actors;
        blockers = BlockedByActors?.Bits ?? blockers;
        (raw.one_way_towards, raw.platformer) = (OneWayTowards, Kasuri.Platformer.RawOf(Platformer));
        (raw.response, raw.nudge) = ((uint)Response, Nudge);
        (raw.pushes, raw.is_enabled) = (Pushes ? (byte)1 : (byte)0, IsEnabled ? (byte)1 : (byte)0);
        return raw;
    }
}

/// <summary>The state of a body. Members that do not apply to it have their default values.</summary>
public readonly record struct BodyState
{
    /// <summary>The position and rotation in world space.</summary>
    public Pose Pose { get; }

    /// <summary>An attached sensor's position and rotation, relative to its parent.</summary>
    public Pose Offset { get; }

    /// <summary>The body that a sensor is attached to.</summary>
    public Handle Parent { get; }

    /// <summary>The user data.</summary>
    public long User { get; }

    /// <summary>The body that a platformer stands on, if its floor is not a wall.</summary>
    public Handle FloorBody { get; }

    /// <summary>The unit vector that points out of a platformer's floor.</summary>
    public Vector2 FloorNormal { get; }

    /// <summary>How far a platformer's floor has moved in its last frame.</summary>
    public Vector2 FloorVelocity { get; }

    /// <summary>A solid's one-way direction.</summary>
    public Vector2 OneWayTowards { get; }

    /// <summary>The settings as a platformer, or null if the body is none.</summary>
    public Platformer? Platformer => Settings.Up == Vector2.Zero ? null : Settings;

    private Platformer Settings { get; }

    /// <summary>What the body is for.</summary>
    public BodyRole Role { get; }

    /// <summary>The layer that the body is on.</summary>
    public int Layer { get; }

    /// <summary>The layers of the bodies that it meets.</summary>
    public Mask Mask { get; }

    /// <summary>Whether the body is switched on, whatever its parent is.</summary>
    public bool IsEnabled { get; }

    /// <summary>Whether a platformer stood on a floor after its last move.</summary>
    public bool IsOnFloor { get; }

    /// <summary>Whether the body is outside all active chunks.</summary>
    public bool IsAsleep { get; }

    private FourWords Reserved { get; }

    private FourWords MoreReserved { get; }
}
