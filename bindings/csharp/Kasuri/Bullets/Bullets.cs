namespace Kasuri;

/// <summary>A call that takes one or two lists of bullets, which stay pinned while it runs.</summary>
internal unsafe delegate KasuriStatus BulletCall<TState>(TState state, KasuriBullets* first, KasuriBullets* second);

/// <summary>
/// A list of bullets or targets in the game's own arrays, which are read in place. Results name a bullet by its
/// index, or in a <see cref="Pool"/> by its id. Make it anew for each call.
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

    /// <summary>Round bullets. A plain array for each of x, y and radius is the quickest form.</summary>
    public static Bullets Round(Positions centers, Field<float> radius) => new() { at = centers, radius = radius };

    /// <summary>Shapes where they are, such as enemies or lasers.</summary>
    public static Bullets Shapes(Field<Shape> shapes) => new() { shape = shapes };

    /// <summary>Shapes that are given around their own origins, and moved to positions.</summary>
    public static Bullets Shapes(Positions positions, Field<Shape> shapes) => new() { at = positions, shape = shapes };

    /// <summary>The same, with each bullet's shape picked from a table by an index, such as its type.</summary>
    public static Bullets Shapes(Positions positions, ReadOnlySpan<Shape> table, Field<int> indices) =>
        new() { at = positions, shape = table, shapeIndex = indices };

    /// <summary>
    /// The same bullets, swept from where they were in the last frame. They meet all that lies on the way.
    /// </summary>
    public readonly Bullets SweptFrom(Positions previous) => this with { from = previous };

    /// <summary>The same bullets, of which only those that are alive touch anything.</summary>
    public readonly Bullets Where(Field<bool> isAlive) => this with { alive = isAlive };

    /// <summary>The same shapes, each turned about its origin by an angle in radians.</summary>
    public readonly Bullets Turned(Field<float> angles) => this with { angle = angles };

    /// <summary>
    /// The same shapes, with the promise that each lies within a radius of its position. That is far quicker.
    /// </summary>
    public readonly Bullets Within(Field<float> reach) => this with { radius = reach };

    internal static Bullets Of(Pool pool, bool isStill) => new() { pool = pool, poolIsStill = isStill };

    /// <summary>A call that takes one list is given the default as its second.</summary>
    internal static unsafe KasuriStatus Use<TState>(Bullets first, Bullets second, TState state, BulletCall<TState> call) =>
        Pin(first, second, true, null, state, call);

    private static unsafe KasuriStatus Pin<TState>(Bullets list, Bullets next, bool hasNext, KasuriBullets* earlier, TState state, BulletCall<TState> call)
    {
        fixed (void* x = &Start(list.at.X.First), y = &Start(list.at.Y.First), fromX = &Start(list.from.X.First), fromY = &Start(list.from.Y.First))
        fixed (void* radius = &Start(list.radius.First), angle = &Start(list.angle.First), alive = &Start(list.alive.First), index = &Start(list.shapeIndex.First))
        fixed (Shape* shape = &Start(list.shape.First))
        {
            KasuriBullets raw;
            Check(kasuri_bullets_init(&raw, (nuint)sizeof(KasuriBullets), Error));
            int count = -1, tableCount = -1;
            raw.x = list.at.X.Pinned(x, &list.at.X.Shared, ref count);
            raw.y = list.at.Y.Pinned(y, &list.at.Y.Shared, ref count);
            raw.from_x = list.from.X.Pinned(fromX, &list.from.X.Shared, ref count);
            raw.from_y = list.from.Y.Pinned(fromY, &list.from.Y.Shared, ref count);
            raw.radius = list.radius.Pinned(radius, &list.radius.Shared, ref count);
            raw.angle = list.angle.Pinned(angle, &list.angle.Shared, ref count);
            raw.alive = list.alive.Pinned(alive, &list.alive.Shared, ref count);
            raw.shape_index = list.shapeIndex.Pinned(index, &list.shapeIndex.Shared, ref count);
            ref int shapeCount = ref list.shapeIndex.IsGiven ? ref tableCount : ref count;
            raw.shape = list.shape.Pinned(shape is null ? null : &shape->Unchecked, &list.shape.Shared.Unchecked, ref shapeCount);
            // Where all fields are shared, there is one item.
            (raw.count, raw.shape_count) = ((nuint)Math.Abs(count), (nuint)Math.Abs(tableCount));
            raw.pool = list.pool is null ? null : list.pool.Raw;
            raw.pool_is_still = list.poolIsStill ? (byte)1 : (byte)0;

            list.shape.Shared.ThrowIfDisposed();
            // The library never reads a dead bullet's own shape.
            byte* isAlive = list.shapeIndex.IsGiven ? null : (byte*)raw.alive.first;
            for (long place = 0; place < list.shape.Count; place++)
            {
                if (isAlive is null || isAlive[place * list.alive.Stride] != 0)
                {
                    ((Shape*)((byte*)shape + (place * list.shape.Stride)))->ThrowIfDisposed();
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
