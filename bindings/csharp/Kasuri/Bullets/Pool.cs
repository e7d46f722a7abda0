namespace Kasuri;

/// <summary>A round bullet, as it goes into a <see cref="Pool"/> and comes out.</summary>
public record struct Bullet
{
    /// <summary>Its id, which is never 0 and never used again.</summary>
    public long Id { get; internal set; }

    /// <summary>A number of the game's own.</summary>
    public long User { get; set; }

    /// <summary>Where its centre is.</summary>
    public Vector2 Position { get; set; }

    /// <summary>Where it was before the last advance. Spawning ignores it; for a teleport, set it too.</summary>
    public Vector2 Previous { get; set; }

    /// <summary>How far it goes in a unit of time.</summary>
    public Vector2 Velocity { get; set; }

    /// <summary>What <see cref="Pool.Counts"/> has counted.</summary>
    public Tally Tally { get; set; }

    /// <summary>Its radius.</summary>
    public float Radius { get; set; }

    /// <summary>It neither hits nor grazes unless this is 0. Each advance takes one off, but -1 is for good.</summary>
    public int HarmlessFrames { get; set; }

    /// <summary>Whether <see cref="Pool.Cancel"/> spares it.</summary>
    public bool Resistant { get; set; }

    /// <summary>The reserved words, which carry what a later library puts there back to it.</summary>
    private ReservedWords Reserved { get; }

    private readonly record struct ReservedWords(uint A, uint B, uint C, uint D, uint E);
}

/// <summary>
/// Round bullets that fly straight, for games that have no arrays of their own yet. A frame is: advance, spawn,
/// scan, cull. All lists are in the order of spawning.
/// </summary>
/// <example><code>
/// using var pool = new Pool();
/// using var scanner = new Scanner();
/// var scanned = new Scanned();
/// long id = pool.Spawn(new Bullet { Velocity = new(100, 0), Radius = 1 });
/// pool.Advance();
/// scanner.Scan(new Circle(new(50, 0), 2), margin: 0, pool.Swept, scanned);
/// Console.WriteLine(scanned.Hits[0].Bullet == id); // True
/// </code></example>
public sealed unsafe class Pool : NativeObject
{
    /// <summary>An empty pool.</summary>
    public Pool()
        : base(Free)
    {
        KasuriPool* made;
        Own(kasuri_pool_new(&made, Error), &made);
    }

    private Pool(ReadOnlySpan<byte> snapshot)
        : base(Free)
    {
        KasuriPool* made;
        fixed (byte* bytes = &Start(snapshot))
        {
            Own(kasuri_pool_from_bytes(bytes, (nuint)snapshot.Length, &made, Error), &made);
        }
    }

    /// <summary>The number of bullets.</summary>
    public int Count
    {
        get
        {
            nuint value;
            Check(kasuri_pool_count(Raw, &value, Error), this);
            return (int)value;
        }
    }

    /// <summary>The harmful bullets on their way through the last advance, for a scan.</summary>
    public Bullets Swept => Kasuri.Bullets.Of(this, false);

    /// <summary>
    /// The harmful bullets where they now are. A fast one can pass through a target between two frames.
    /// </summary>
    public Bullets Still => Kasuri.Bullets.Of(this, true);

    internal KasuriPool* Raw => (KasuriPool*)Pointer;

    /// <summary>Makes one from its snapshot. It goes on with the same results.</summary>
    public static Pool FromBytes(ReadOnlySpan<byte> snapshot) => new(snapshot);

    /// <summary>A snapshot, which every later version can load.</summary>
    public byte[] ToBytes() => Results<byte>.Collect(this, static (own, room, capacity, count) => kasuri_pool_to_bytes(own.Raw, (byte*)room, capacity, count, Error));

    /// <summary>Makes this a copy of another, for rollback.</summary>
    public void CopyFrom(Pool source) => Check(kasuri_pool_copy(Raw, Given(source, nameof(source)).Raw, Error), this, source);

    /// <summary>Adds a bullet, and returns its id.</summary>
    public long Spawn(Bullet bullet)
    {
        ulong value;
        Check(kasuri_pool_spawn(Raw, (KasuriBullet*)&bullet, &value, Error), this);
        return (long)value;
    }

    /// <summary>Starts a frame: moves every bullet by its velocity, and counts harmless frames down.</summary>
    public void Advance() => Advance(1);

    /// <summary>The same, with each moved by <c>Velocity * time</c>.</summary>
    public void Advance(float time) => Check(kasuri_pool_advance(Raw, time, Error), this);

    /// <summary>Whether a bullet is still there, and if so the bullet.</summary>
    public bool TryGet(long id, out Bullet bullet)
    {
        Bullet value = default;
        bool found = Unless(KasuriStatus.Stale, kasuri_pool_get(Raw, (ulong)id, (KasuriBullet*)&value, Error), this);
        bullet = value;
        return found;
    }

    /// <summary>Replaces the bullet that has the same id: steers it, moves it, resizes it or lets it fade.</summary>
    public void Set(Bullet bullet) => Check(kasuri_pool_set(Raw, (KasuriBullet*)&bullet, Error), this);

    /// <summary>Whether a graze of a bullet counts, by the bullet's own tally.</summary>
    public bool Counts(long id, Repeat rule, int frame)
    {
        bool value;
        Check(kasuri_pool_counts(Raw, (ulong)id, rule, (uint)frame, &value, Error), this);
        return value;
    }

    /// <summary>Removes a bullet, and says whether it was still there.</summary>
    public bool Remove(long id) => Unless(KasuriStatus.Stale, kasuri_pool_remove(Raw, (ulong)id, Error), this);

    /// <summary>Removes the bullets that lie wholly outside a box. Call it after the frame's scans.</summary>
    public void Cull(Aabb bounds, Results<Bullet>? removed = null)
    {
        Check(kasuri_pool_cull(Raw, bounds, Error), this);
        Fetch(removed);
    }

    /// <summary>Removes the bullets that touch a shape, such as a bomb. It spares the resistant.</summary>
    public void Cancel(in Shape shape, Results<Bullet>? removed = null)
    {
        KasuriShape raw = shape.Raw;
        Check(kasuri_pool_cancel(Raw, &raw, Error), this, shape.Owner);
        Fetch(removed);
    }

    /// <summary>All bullets, such as for drawing them.</summary>
    public void Bullets(Results<Bullet> bullets) => Given(bullets, nameof(bullets)).Fill(
        this,
        static (own, room, capacity, count) => kasuri_pool_bullets(own.Raw, (KasuriBullet*)room, capacity, count, Error));

    /// <summary>Removes all bullets.</summary>
    public void Clear() => Check(kasuri_pool_clear(Raw, Error), this);

    private void Fetch(Results<Bullet>? removed) =>
        removed?.Fill(this, static (own, room, capacity, count) => kasuri_pool_removed(own.Raw, (KasuriBullet*)room, capacity, count, Error));

    private static void Free(IntPtr pointer) => kasuri_pool_free((KasuriPool*)pointer);
}
