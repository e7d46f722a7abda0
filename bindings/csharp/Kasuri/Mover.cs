using System.Diagnostics.CodeAnalysis;

namespace Kasuri;

/// <summary>What a <see cref="Mover"/> does when a wall blocks it.</summary>
public enum Response
{
    /// <summary>It goes on along the wall.</summary>
    Slide = (int)KASURI_RESPONSE_SLIDE,

    /// <summary>It stays there.</summary>
    Stop = (int)KASURI_RESPONSE_STOP,

    /// <summary>It goes on in the mirrored direction.</summary>
    Bounce = (int)KASURI_RESPONSE_BOUNCE,
}

/// <summary>An obstacle that blocked a move.</summary>
public readonly record struct Touch
{
    /// <summary>What it is.</summary>
    public Obstacle Obstacle { get; }

    /// <summary>A unit vector from the body towards it.</summary>
    public Vector2 Normal { get; }
}

/// <summary>How a move went. <see cref="Mover.Touches"/> says what blocked it.</summary>
public readonly record struct Moved
{
    internal unsafe Moved(in KasuriMoved raw)
    {
        (Position, Left, Onward, Push, Crushed) = (raw.position, raw.left, raw.onward, raw.push, raw.crushed);
        KasuriObstacle pusher = raw.pushed_by;
        PushedBy = pusher.kind == 0 ? null : *(Obstacle*)&pusher;
    }

    /// <summary>Where the body now is.</summary>
    public Vector2 Position { get; }

    /// <summary>The part of the motion that it could not make.</summary>
    public Vector2 Left { get; }

    /// <summary>The motion as it ended: along the wall, mirrored, or zero. Keep it for momentum.</summary>
    public Vector2 Onward { get; }

    /// <summary>How far it was pushed out of a wall before it moved.</summary>
    public Vector2 Push { get; }

    /// <summary>What pushed or crushed it, if anything did: the obstacle that it was deepest in.</summary>
    public Obstacle? PushedBy { get; }

    /// <summary>Whether no push within <see cref="Mover.MaxPush"/> frees it without passing a wall. It has then not moved.</summary>
    public bool Crushed { get; }
}

/// <summary>
/// A convex body that moves among walls. It stops flush, with no skin, and never snags on a seam or passes through
/// a wall.
/// </summary>
/// <example><code>
/// using var map = new TileMap(new(16, 16));
/// map[4, 0] = Tile.Wall;
/// using var hero = new Mover(new Circle(Vector2.Zero, 6), new(20, 8)) { Response = Response.Stop };
/// Console.WriteLine(hero.Slide(map, new(100, 0)).Position.X); // 58
/// </code></example>
public sealed unsafe class Mover : NativeObject
{
    private readonly Touch[] touches = new Touch[8];
    private int touchCount;

    /// <summary>A body on layer 0 that slides. Its shape is given around its own origin.</summary>
    public Mover(in Shape shape, Vector2 position)
        : base(Free)
    {
        KasuriShape raw = shape.Raw;
        KasuriMover* made;
        Own(kasuri_mover_new(&raw, position, &made, Error), &made, shape.Owner);
    }

    private Mover(ReadOnlySpan<byte> snapshot)
        : base(Free)
    {
        KasuriMover* made;
        fixed (byte* bytes = &Start(snapshot))
        {
            Own(kasuri_mover_from_bytes(bytes, (nuint)snapshot.Length, &made, Error), &made);
        }
    }

    /// <summary>Where it is. Setting it puts the body there, whatever lies between.</summary>
    public Vector2 Position
    {
        get
        {
            Vector2 position;
            Check(kasuri_mover_position(Raw, (KasuriVec2*)&position, Error), this);
            return position;
        }

        set => Check(kasuri_mover_set_position(Raw, value, Error), this);
    }

    /// <summary>How its shape is turned about its origin.</summary>
    public Rotation Rotation
    {
        get
        {
            Rotation value;
            Check(kasuri_mover_rotation(Raw, (KasuriRotation*)&value, Error), this);
            return value;
        }

        set => Check(kasuri_mover_set_rotation(Raw, value, Error), this);
    }

    /// <summary>Its layers. The walls that block any of them block it.</summary>
    public Mask Layers
    {
        get
        {
            uint value;
            Check(kasuri_mover_layers(Raw, &value, Error), this);
            return new Mask(value);
        }

        set => Check(kasuri_mover_set_layers(Raw, value.Bits, Error), this);
    }

    /// <summary>What it does when a wall blocks it.</summary>
    public Response Response
    {
        get
        {
            uint value;
            Check(kasuri_mover_response(Raw, &value, Error), this);
            return (Response)value;
        }

        set => Check(kasuri_mover_set_response(Raw, (uint)value, Error), this);
    }

    /// <summary>How far it may sidestep round a corner that it meets nearly head-on. The default is 0.</summary>
    public float Nudge
    {
        get
        {
            float value;
            Check(kasuri_mover_nudge(Raw, &value, Error), this);
            return value;
        }

        set => Check(kasuri_mover_set_nudge(Raw, value, Error), this);
    }

    /// <summary>
    /// How far it may be pushed out of a wall before it is crushed. It is null until it is set, which stands for the
    /// longest side of its bounds or of a tile. It cannot be set to null.
    /// </summary>
    [DisallowNull]
    public float? MaxPush
    {
        get
        {
            bool found;
            float value = 0;
            Check(kasuri_mover_max_push(Raw, &found, &value, Error), this);
            return found ? value : null;
        }

        set => Check(kasuri_mover_set_max_push(Raw, value ?? throw new ArgumentNullException(nameof(value)), Error), this);
    }

    /// <summary>What blocked its last move, in the order in which it did. A snapshot leaves this out.</summary>
    public ReadOnlySpan<Touch> Touches => new(touches, 0, touchCount);

    internal KasuriMover* Raw => (KasuriMover*)Pointer;

    /// <summary>Makes one from its snapshot. It goes on with the same results.</summary>
    public static Mover FromBytes(ReadOnlySpan<byte> snapshot) => new(snapshot);

    /// <summary>A snapshot, which every later version can load.</summary>
    public byte[] ToBytes() => Results<byte>.Collect(this, static (own, room, capacity, count) => kasuri_mover_to_bytes(own.Raw, (byte*)room, capacity, count, Error));

    /// <summary>Makes this a copy of another, for rollback.</summary>
    public void CopyFrom(Mover source)
    {
        Check(kasuri_mover_copy(Raw, Given(source, nameof(source)).Raw, Error), this, source);
        source.Touches.CopyTo(touches);
        touchCount = source.touchCount;
    }

    /// <summary>
    /// Moves by as much of a motion as the walls allow. A body that starts in a wall first leaves it.
    /// </summary>
    public Moved Slide(TileMap map, Vector2 motion)
    {
        KasuriMoved moved;
        Check(kasuri_mover_slide(Raw, Given(map, nameof(map)).Raw, motion, &moved, Error), map);
        return Take(&moved);
    }

    /// <summary>
    /// The same, with a world's colliders that pass a filter as walls too. If the body has a collider there, leave
    /// that out with <see cref="Filter.Except"/>, and move it afterwards.
    /// </summary>
    public Moved SlideAmong(TileMap map, World world, Vector2 motion, Filter filter)
    {
        KasuriMoved moved;
        KasuriWorld* colliders = Given(world, nameof(world)).Raw;
        Check(kasuri_mover_slide_among(Raw, Given(map, nameof(map)).Raw, colliders, motion, filter, &moved, Error), map, world);
        return Take(&moved);
    }

    /// <summary>Its shape where it now is.</summary>
    public Shape GetShape()
    {
        KasuriShape value;
        Check(kasuri_mover_shape(Raw, &value, Error), this);
        return Shape.Adopt(value);
    }

    /// <summary>Replaces its shape. If that is in a wall, the next move leaves it.</summary>
    public void SetShape(in Shape shape)
    {
        KasuriShape raw = shape.Raw;
        Check(kasuri_mover_set_shape(Raw, &raw, Error), this, shape.Owner);
    }

    private Moved Take(KasuriMoved* moved)
    {
        touchCount = (int)moved->touch_count;
        new ReadOnlySpan<Touch>(&moved->touches0, touchCount).CopyTo(touches);
        return new Moved(*moved);
    }

    private static void Free(IntPtr pointer) => kasuri_mover_free((KasuriMover*)pointer);
}
