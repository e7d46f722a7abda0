namespace Kasuri;

/// <summary>A native call that takes one or two bullet lists, which stay pinned during the call.</summary>
internal unsafe delegate KasuriStatus BulletCall<TState>(TState state, KasuriBullets* first, KasuriBullets* second);

public ref partial struct Bullets
{
    /// <summary>
    /// Pins both lists and makes the call. For a call that takes one list, <c>second</c> is the default.
    /// </summary>
    internal static unsafe KasuriStatus Use<TState>(Bullets first, Bullets second, TState state, BulletCall<TState> call) =>
        Pin(first, second, true, null, state, call);

    private static unsafe KasuriStatus Pin<TState>(Bullets list, Bullets next, bool hasNext, KasuriBullets* earlier, TState state, BulletCall<TState> call)
    {
        fixed (void* x = &FirstRef(list.at.X.First), y = &FirstRef(list.at.Y.First), fromX = &FirstRef(list.from.X.First), fromY = &FirstRef(list.from.Y.First))
        fixed (void* radius = &FirstRef(list.radius.First), angle = &FirstRef(list.angle.First), margins = &FirstRef(list.margins.First))
        fixed (void* alive = &FirstRef(list.alive.Bytes.First), groups = &FirstRef(list.groups.Bytes.First))
        fixed (void* index = &FirstRef(list.shapeIndex.Bytes.First), owners = &FirstRef(list.owners.Bytes.First))
        fixed (Shape* shape = &FirstRef(list.shape.First))
        {
            KasuriBullets raw;
            Check(kasuri_bullets_init(&raw, (nuint)sizeof(KasuriBullets), Error));
            KasuriAgents agents = list.crowd is null ? default : list.crowd.Agents;
            int count = list.crowd is null ? -1 : (int)agents.count, tableCount = -1;
            raw.x = list.at.X.ToNative(x, &list.at.X.Shared, ref count);
            raw.y = list.at.Y.ToNative(y, &list.at.Y.Shared, ref count);
            raw.from_x = list.from.X.ToNative(fromX, &list.from.X.Shared, ref count);
            raw.from_y = list.from.Y.ToNative(fromY, &list.from.Y.Shared, ref count);
            raw.radius = list.radius.ToNative(radius, &list.radius.Shared, ref count);
            raw.angle = list.angle.ToNative(angle, &list.angle.Shared, ref count);
            raw.margins = list.margins.ToNative(margins, &list.margins.Shared, ref count);
            raw.alive = list.alive.ToNative(alive, &list.alive.Shared, ref count);
            raw.groups = list.groups.ToNative(groups, &list.groups.Shared, ref count);
            raw.owners = list.owners.ToNative(owners, &list.owners.Shared, ref count);
            raw.shape_index = list.shapeIndex.ToNative(index, &list.shapeIndex.Shared, ref count);
            ref int shapeCount = ref list.shapeIndex.Bytes.IsSet ? ref tableCount : ref count;
            raw.shape = list.shape.ToNative(shape is null ? null : &shape->Unchecked, &list.shape.Shared.Unchecked, ref shapeCount);
            // If all fields are shared, the count is still -1, and there is one item.
            (raw.count, raw.shape_count) = ((nuint)Math.Abs(count), (nuint)Math.Abs(tableCount));
            (raw.alive_bits, raw.alive_is_inverted) = (list.aliveBits, list.aliveIsInverted ? (byte)1 : (byte)0);
            raw.group_mask = (list.groupMask ?? Mask.All).Bits;
            raw.pool = list.pool is null ? null : list.pool.Raw;
            raw.pool_is_still = list.poolIsStill ? (byte)1 : (byte)0;
            if (agents.count > 0)
            {
                SetAgents(&raw, agents);
            }
            list.ThrowIfAShapeIsDisposed(&raw, shape);
            KasuriStatus status = hasNext ? Pin(next, default, false, &raw, state, call)
                : earlier is null ? call(state, &raw, null)
                : call(state, earlier, &raw);
            GC.KeepAlive(list.pool);
            GC.KeepAlive(list.crowd);
            GC.KeepAlive(list.shape.Shared.Owner);
            return status;
        }
    }

    private static unsafe void SetAgents(KasuriBullets* raw, KasuriAgents agents)
    {
        raw->x = new() { first = agents.x, stride = sizeof(float) };
        raw->y = new() { first = agents.y, stride = sizeof(float) };
        raw->radius = new() { first = agents.radii, stride = sizeof(float) };
        if (raw->owners.first is null)
        {
            int count = -1;
            raw->owners = IntegerField.Of<ulong>(new ReadOnlySpan<ulong>(agents.ids, (int)agents.count)).ToNative(agents.ids, null, ref count);
        }
    }

    private readonly unsafe void ThrowIfAShapeIsDisposed(KasuriBullets* raw, Shape* first)
    {
        shape.Shared.ThrowIfDisposed();
        for (long item = 0; item < shape.Count; item++)
        {
            // The library never reads the shape of a bullet that it ignores, so that shape may be disposed.
            var own = (Shape*)((byte*)first + (item * shape.Stride));
            if (own->Owner is not null && (shapeIndex.Bytes.IsSet || Keeps(raw, item)))
            {
                own->ThrowIfDisposed();
            }
        }
    }

    private readonly unsafe bool Keeps(KasuriBullets* raw, long item) =>
        (raw->alive.first is null || ((alive.Read(raw->alive, item) & aliveBits) == 0) == aliveIsInverted)
        && (raw->groups.first is null || (groups.Read(raw->groups, item) & raw->group_mask) != 0);
}
