namespace Kasuri;

/// <summary>
/// A view of bullets or targets in the game's own arrays, which are read without copying. Results identify a bullet by
/// its index, or by its id if it is in a <see cref="Pool"/> or a <see cref="Crowd"/>. Create a new view for each call.
/// </summary>
public ref partial struct Bullets
{
    private Positions at;
    private Positions from;
    private Field<float> radius;
    private Field<float> angle;
    private Field<float> margins;
    private Field<Shape> shape;
    private IntegerField shapeIndex;
    private IntegerField alive;
    private uint aliveBits;
    private bool aliveIsInverted;
    private IntegerField groups;
    private Mask? groupMask;
    private IntegerField owners;
    private Crowd? crowd;
    private Pool? pool;
    private bool poolIsStill;

    /// <summary>Describes circular bullets. Separate arrays for x, y and radius are fastest.</summary>
    public static Bullets Round(Positions centers, Field<float> radius) => new() { at = centers, radius = radius };

    /// <summary>Describes shapes that are in world space, such as enemies or lasers.</summary>
    public static Bullets Shapes(Field<Shape> shapes) => new() { shape = shapes };

    /// <summary>Describes shapes that are in local space, each translated by its position.</summary>
    public static Bullets Shapes(Positions positions, Field<Shape> shapes) => new() { at = positions, shape = shapes };

    /// <summary>
    /// Describes bullets that select a local-space shape from a table by an index, such as their type. A bullet whose
    /// index is outside the table touches nothing.
    /// </summary>
    public static Bullets Shapes(Positions positions, ReadOnlySpan<Shape> table, Field<int> indices) =>
        new() { at = positions, shape = table, shapeIndex = IntegerField.Of(indices, isSigned: true) };

    /// <summary>
    /// Returns these bullets swept from their positions in the previous frame, so that they cannot tunnel through a
    /// target.
    /// </summary>
    public readonly Bullets SweptFrom(Positions previous) => this with { from = previous };

    /// <summary>
    /// Returns these bullets with a flag for each. A bullet whose flag is false is ignored. This replaces the flags of
    /// an earlier call, as <see cref="Unless"/>, <see cref="WhereAny"/> and <see cref="UnlessAny"/> do.
    /// </summary>
    public readonly Bullets Where(Field<bool> isAlive) => Flagged(isAlive, byte.MaxValue, isInverted: false);

    /// <summary>Returns these bullets without those whose flag is true.</summary>
    public readonly Bullets Unless(Field<bool> isDead) => Flagged(isDead, byte.MaxValue, isInverted: true);

    /// <summary>
    /// Returns only those bullets whose flags have any of <c>bits</c>. The flags are integers or enums, and only their
    /// lowest 32 bits can be tested.
    /// </summary>
    public readonly Bullets WhereAny<T>(Field<T> flags, T bits)
        where T : unmanaged, IConvertible => Flagged(flags, IntegerField.BitsOf(bits), isInverted: false);

    /// <summary>The opposite of <see cref="WhereAny"/>: ignores the bullets whose flags have any of <c>bits</c>.</summary>
    public readonly Bullets UnlessAny<T>(Field<T> flags, T bits)
        where T : unmanaged, IConvertible => Flagged(flags, IntegerField.BitsOf(bits), isInverted: true);

    /// <summary>
    /// Returns only those bullets that are in any of the <c>wanted</c> groups. <c>ownGroups</c> has the groups of each
    /// bullet, such as its side or its colour.
    /// </summary>
    public readonly Bullets InGroups(Field<Mask> ownGroups, Mask wanted) => this with { groups = IntegerField.Of(ownGroups), groupMask = wanted };

    /// <summary>
    /// Returns only those bullets of a pool whose <see cref="Bullet.Groups"/> have any of the <c>wanted</c> groups. A
    /// second call replaces the first.
    /// </summary>
    public readonly Bullets InGroups(Mask wanted) => pool is null
        ? throw new InvalidOperationException("Only a pool's bullets have groups of their own. Pass a field of groups.")
        : this with { groupMask = wanted };

    /// <summary>
    /// Returns these bullets with a graze margin for each, which is added to the margin of a <see cref="Scanner"/>'s
    /// scan. A sum below 0 counts as 0.
    /// </summary>
    public readonly Bullets WithMargins(Field<float> extra) => this with { margins = extra };

    /// <summary>
    /// Returns these bullets with an owner for each, such as the enemy that a hit box belongs to. A
    /// scan then reports owners in place of bullets, and each only once: with its earliest hit, or
    /// else as a graze.
    /// </summary>
    public readonly Bullets OwnedBy(Field<int> keys) => this with { owners = IntegerField.Of(keys, isSigned: true) };

    /// <inheritdoc cref="OwnedBy(Field{int})"/>
    public readonly Bullets OwnedBy(Field<long> keys) => this with { owners = IntegerField.Of(keys, isSigned: true) };

    /// <summary>
    /// Returns these shapes with each rotated about its local origin, in radians. Rotation is not swept.
    /// </summary>
    public readonly Bullets Turned(Field<float> angles) => this with { angle = angles };

    /// <summary>
    /// Returns these shapes with a bounding radius around each position, which makes scans much faster. A radius that
    /// is too small can miss hits.
    /// </summary>
    public readonly Bullets Within(Field<float> reach) => this with { radius = reach };

    internal static Bullets Of(Pool pool, bool isStill) => new() { pool = pool, poolIsStill = isStill };

    internal static Bullets Of(Crowd crowd) => new() { crowd = crowd };

    // To the library, no bits mean all bits. Here they match nothing, as a shared flag of zero does.
    private readonly Bullets Flagged<T>(Field<T> flags, ulong bits, bool isInverted)
        where T : unmanaged =>
        bits > uint.MaxValue ? throw new ArgumentOutOfRangeException(nameof(bits), bits, "Only the lowest 32 bits can be tested.")
        : bits == 0 ? Flagged<byte>(0, 1, isInverted)
        : this with { alive = IntegerField.Of(flags), aliveBits = (uint)bits, aliveIsInverted = isInverted };
}
