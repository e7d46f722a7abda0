namespace Kasuri;

/// <summary>A native call that takes one or two bullet lists, which stay pinned during the call.</summary>
internal unsafe delegate KasuriStatus BulletCall<TState>(TState state, KasuriBullets* first, KasuriBullets* second);

/// <summary>
/// A view of bullets or targets in the game's own arrays, which are read without copying. Results identify a bullet by
/// its index, or by its id if it is in a <see cref="Pool"/>. Create a new view for each call.
/// </summary>
public ref struct Bullets
{
    private Positions at;
    private Positions from;
    private Field<float> radius;
    private Field<float> angle;
    private Field<bool> alive;
    private Field<Shape> shape;
    private Field<int> shapeIndex;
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
        new() { at = positions, shape = table, shapeIndex = indices };

    /// <summary>
    /// Returns these bullets swept from their positions in the previous frame, so that they cannot tunnel through a
    /// target.
    /// </summary>
    public readonly Bullets SweptFrom(Positions previous) => this with { from = previous };

    /// <summary>Returns these bullets with a flag for each. A bullet whose flag is false is ignored.</summary>
    public readonly Bullets Where(Field<bool> isAlive) => this with { alive = isAlive };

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

    /// <summary>
    /// Pins both lists and makes the call. For a call that takes one list, <c>second</c> is the default.
    /// </summary>
    internal static unsafe KasuriStatus Use<TState>(Bullets first, Bullets second, TState state, BulletCall<TState> call) =>
        Pin(first, second, true, null, state, call);

    private static unsafe KasuriStatus Pin<TState>(Bullets list, Bullets next, bool hasNext, KasuriBullets* earlier, TState state, BulletCall<TState> call)
    {
        fixed (void* x = &FirstRef(list.at.X.First), y = &FirstRef(list.at.Y.First), fromX = &FirstRef(list.from.X.First), fromY = &FirstRef(list.from.Y.First))
        fixed (void* radius = &FirstRef(list.radius.First), angle = &FirstRef(list.angle.First), alive = &FirstRef(list.alive.First), index = &FirstRef(list.shapeIndex.First))
        fixed (Shape* shape = &FirstRef(list.shape.First))
        {
            KasuriBullets raw;
            Check(kasuri_bullets_init(&raw, (nuint)sizeof(KasuriBullets), Error));
            int count = -1, tableCount = -1;
            raw.x = list.at.X.ToNative(x, &list.at.X.Shared, ref count);
            raw.y = list.at.Y.ToNative(y, &list.at.Y.Shared, ref count);
            raw.from_x = list.from.X.ToNative(fromX, &list.from.X.Shared, ref count);
            raw.from_y = list.from.Y.ToNative(fromY, &list.from.Y.Shared, ref count);
            raw.radius = list.radius.ToNative(radius, &list.radius.Shared, ref count);
            raw.angle = list.angle.ToNative(angle, &list.angle.Shared, ref count);
            raw.alive = list.alive.ToNative(alive, &list.alive.Shared, ref count);
            raw.shape_index = list.shapeIndex.ToNative(index, &list.shapeIndex.Shared, ref count);
            // Without a type tag, the library reads indices as unsigned, and would report -1 as 4294967295.
            raw.shape_index.stride |= (nuint)(0x80 + KASURI_FIELD_TYPE_INT32) << (8 * (sizeof(nuint) - 1));
            ref int shapeCount = ref list.shapeIndex.IsSet ? ref tableCount : ref count;
            raw.shape = list.shape.ToNative(shape is null ? null : &shape->Unchecked, &list.shape.Shared.Unchecked, ref shapeCount);
            // If all fields are shared, the count is still -1, and there is one item.
            (raw.count, raw.shape_count) = ((nuint)Math.Abs(count), (nuint)Math.Abs(tableCount));
            raw.pool = list.pool is null ? null : list.pool.Raw;
            raw.pool_is_still = list.poolIsStill ? (byte)1 : (byte)0;

            list.shape.Shared.ThrowIfDisposed();
            // The library never reads the shape of a dead bullet, so that shape may be disposed.
            byte* isAlive = list.shapeIndex.IsSet ? null : (byte*)raw.alive.first;
            for (long item = 0; item < list.shape.Count; item++)
            {
                if (isAlive is null || isAlive[item * list.alive.Stride] != 0)
                {
                    ((Shape*)((byte*)shape + (item * list.shape.Stride)))->ThrowIfDisposed();
                }
            }
            KasuriStatus status = hasNext ? Pin(next, default, false, &raw, state, call)
                : earlier is null ? call(state, &raw, null)
                : call(state, earlier, &raw);
            GC.KeepAlive(list.pool);
            GC.KeepAlive(list.shape.Shared.Owner);
            return status;
        }
    }
}
