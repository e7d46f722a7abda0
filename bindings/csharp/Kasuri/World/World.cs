namespace Kasuri;

/// <summary>
/// A set of colliders that finds every touching pair among them. It needs no bounds, cell size or depth. A stale
/// handle throws, unless a member says otherwise.
/// </summary>
/// <example><code>
/// using var world = new World();
/// Handle hero = world.Insert(new Circle(Vector2.Zero, 6));
/// Handle coin = world.Insert(new Circle(new(50, 0), 4));
/// var events = new Events();
/// world.SetPosition(hero, new(40, 0));
/// world.Step(events);
/// Console.WriteLine(events.Began[0].B == coin); // True
/// </code></example>
public sealed unsafe partial class World : NativeObject
{
    /// <summary>An empty world.</summary>
    public World()
        : base(Free)
    {
        KasuriWorld* made;
        Own(kasuri_world_new(&made, Error), &made);
    }

    private World(ReadOnlySpan<byte> snapshot)
        : base(Free)
    {
        KasuriWorld* made;
        fixed (byte* bytes = &Start(snapshot))
        {
            Own(kasuri_world_from_bytes(bytes, (nuint)snapshot.Length, &made, Error), &made);
        }
    }

    /// <summary>The number of colliders.</summary>
    public int Count
    {
        get
        {
            nuint value;
            Check(kasuri_world_count(Raw, &value, Error), this);
            return (int)value;
        }
    }

    internal KasuriWorld* Raw => (KasuriWorld*)Pointer;

    /// <summary>Makes one from its snapshot. It goes on with the same results.</summary>
    public static World FromBytes(ReadOnlySpan<byte> snapshot) => new(snapshot);

    /// <summary>A snapshot, which every later version can load.</summary>
    public byte[] ToBytes() => Results<byte>.Collect(this, static (own, room, capacity, count) => kasuri_world_to_bytes(own.Raw, (byte*)room, capacity, count, Error));

    /// <summary>
    /// Makes this a copy of another, for rollback. It goes on with the same results, events and new handles.
    /// </summary>
    public void CopyFrom(World source) => Check(kasuri_world_copy(Raw, Given(source, nameof(source)).Raw, Error), this, source);

    /// <summary>Adds a collider, whose shape is given around its own origin.</summary>
    public Handle Insert(in Shape shape, in Collider collider = default)
    {
        KasuriShape raw = shape.Raw;
        KasuriCollider start;
        Check(kasuri_collider_init(&start, (nuint)sizeof(KasuriCollider), Error));
        (start.pose, start.user) = (new Pose(collider.Position, collider.Rotation), (ulong)collider.User);
        (start.layer, start.mask) = (Unsigned(collider.Layer, "layer"), collider.Mask.Bits);
        start.swept = collider.Swept ? (byte)1 : (byte)0;
        ulong handle;
        Check(kasuri_world_insert(Raw, &raw, &start, &handle, Error), this, shape.Owner);
        return new Handle(handle);
    }

    /// <summary>Removes a collider, and says whether it was still there.</summary>
    public bool Remove(Handle handle) => Unless(KasuriStatus.Stale, kasuri_world_remove(Raw, handle.Bits, Error), this);

    /// <summary>Lets a large world use threads for pairs and moves. With null, it stays on the calling thread.</summary>
    public void SetThreads(Threads? threads) => Check(kasuri_world_set_threads(Raw, Threads.RawOf(threads), Error), this, threads);

    /// <summary>Removes every collider.</summary>
    public void Clear() => Check(kasuri_world_clear(Raw, Error), this);

    /// <summary>Whether a handle's collider is still there.</summary>
    public bool Contains(Handle handle)
    {
        bool value;
        Check(kasuri_world_contains(Raw, handle.Bits, &value, Error), this);
        return value;
    }

    /// <summary>The handles of all colliders, in ascending order.</summary>
    public void Handles(Results<Handle> handles) => Given(handles, nameof(handles)).Fill(
        this,
        static (own, room, capacity, count) => kasuri_world_handles(own.Raw, (ulong*)room, capacity, count, Error));

    /// <summary>A collider's shape, placed where it now is. For a polygon or a beam, this makes an object.</summary>
    public Shape GetShape(Handle handle)
    {
        KasuriShape value;
        Check(kasuri_world_shape(Raw, handle.Bits, &value, Error), this);
        return Shape.Adopt(value);
    }

    /// <summary>Gives a collider another shape, around its own origin.</summary>
    public void SetShape(Handle handle, in Shape shape)
    {
        KasuriShape raw = shape.Raw;
        Check(kasuri_world_set_shape(Raw, handle.Bits, &raw, Error), this, shape.Owner);
    }

    /// <summary>The layer that a collider is on.</summary>
    public int GetLayer(Handle handle)
    {
        uint value;
        Check(kasuri_world_layer(Raw, handle.Bits, &value, Error), this);
        return (int)value;
    }

    /// <summary>Moves a collider to another layer.</summary>
    public void SetLayer(Handle handle, int layer) =>
        Check(kasuri_world_set_layer(Raw, handle.Bits, Unsigned(layer, nameof(layer)), Error), this);

    /// <summary>The layers that a collider asks for.</summary>
    public Mask GetMask(Handle handle)
    {
        uint value;
        Check(kasuri_world_mask(Raw, handle.Bits, &value, Error), this);
        return new Mask(value);
    }

    /// <summary>Changes the layers that a collider asks for.</summary>
    public void SetMask(Handle handle, Mask mask) => Check(kasuri_world_set_mask(Raw, handle.Bits, mask.Bits, Error), this);

    /// <summary>The game's own number for a collider.</summary>
    public long GetUser(Handle handle)
    {
        ulong value;
        Check(kasuri_world_user(Raw, handle.Bits, &value, Error), this);
        return (long)value;
    }

    /// <summary>Changes the game's own number for a collider.</summary>
    public void SetUser(Handle handle, long user) => Check(kasuri_world_set_user(Raw, handle.Bits, (ulong)user, Error), this);

    /// <summary>Whether a collider is swept.</summary>
    public bool IsSwept(Handle handle)
    {
        bool value;
        Check(kasuri_world_is_swept(Raw, handle.Bits, &value, Error), this);
        return value;
    }

    /// <summary>Makes a collider swept from where it now is, or no longer swept.</summary>
    public void SetSwept(Handle handle, bool swept) => Check(kasuri_world_set_swept(Raw, handle.Bits, swept, Error), this);

    /// <summary>Whether a collider lies outside all awake regions.</summary>
    public bool IsAsleep(Handle handle)
    {
        bool value;
        Check(kasuri_world_is_asleep(Raw, handle.Bits, &value, Error), this);
        return value;
    }

    /// <summary>
    /// Keeps only the colliders that touch one of these boxes awake. A sleeper is in no pair, but questions still
    /// find it.
    /// </summary>
    public void SetAwakeRegions(ReadOnlySpan<Aabb> regions)
    {
        fixed (Aabb* first = &Start(regions))
        {
            Check(kasuri_world_set_awake_regions(Raw, (KasuriAabb*)first, (nuint)regions.Length, Error), this);
        }
    }

    /// <summary>Drops the awake regions, so that no collider sleeps.</summary>
    public void WakeAll() => Check(kasuri_world_wake_all(Raw, Error), this);

    private static void Free(IntPtr pointer) => kasuri_world_free((KasuriWorld*)pointer);
}
