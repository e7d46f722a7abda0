namespace Kasuri;

/// <summary>A bullet that hits the target.</summary>
public readonly record struct BulletHit
{
    /// <summary>Its index, or in a pool its id.</summary>
    public long Bullet { get; }

    /// <summary>If either is swept, the share of the frame at which they first touched. Otherwise 0.</summary>
    public float Time { get; }
}

/// <summary>A shot that hits a target.</summary>
public readonly record struct ShotHit
{
    /// <summary>The shot's index, or in a pool its id.</summary>
    public long Shot { get; }

    /// <summary>The target's index, or in a pool its id.</summary>
    public long Target { get; }

    /// <summary>If either is swept, the share of the frame at which they first touched. Otherwise 0.</summary>
    public float Time { get; }
}

/// <summary>What a scan finds, in ascending order. Keep one and pass it every frame.</summary>
public sealed class Scanned
{
    /// <summary>The bullets that hit.</summary>
    public Results<BulletHit> Hits { get; } = new();

    /// <summary>The indices or ids of those that only come within the margin.</summary>
    public Results<long> Grazes { get; } = new();
}

/// <summary>
/// Finds hits and grazes among bullets. It holds only scratch space. Keep one for each thread that scans.
/// </summary>
/// <example><code>
/// Vector2[] centers = { new(100, 106), new(120, 100), new(400, 100) };
/// using var scanner = new Scanner();
/// var scanned = new Scanned();
/// scanner.Scan(new Circle(new(100, 100), 2), margin: 24, Bullets.Round(centers, 4), scanned);
/// Console.WriteLine($"{scanned.Hits[0].Bullet} hits, {scanned.Grazes[0]} grazes"); // 0 hits, 1 grazes
/// </code></example>
public sealed unsafe class Scanner : NativeObject
{
    /// <summary>A new scanner.</summary>
    public Scanner()
        : base(Free)
    {
        KasuriScanner* made;
        Own(kasuri_scanner_new(&made, Error), &made);
    }

    internal KasuriScanner* Raw => (KasuriScanner*)Pointer;

    /// <summary>
    /// Finds the bullets that hit a target, and those that only come within a margin of its outline.
    /// </summary>
    public void Scan(in Shape target, float margin, Bullets bullets, Scanned scanned) => Scan(target, null, margin, bullets, scanned);

    /// <summary>
    /// The same for a target that is given around its own origin, and went from one position to another in this
    /// frame.
    /// </summary>
    public void Scan(in Shape target, Vector2 from, Vector2 to, float margin, Bullets bullets, Scanned scanned)
    {
        var way = new KasuriWay { from = from, to = to };
        Scan(target, &way, margin, bullets, scanned);
    }

    /// <summary>The first target that each shot hits, by shot. Of several at one time, it is the lowest.</summary>
    public void FirstHits(Bullets shots, Bullets targets, Results<ShotHit> hits) => Given(hits, nameof(hits)).Fill(
        shots,
        targets,
        this,
        static (state, first, second) =>
            kasuri_scanner_first_hits(state.Given.Raw, first, second, (KasuriShotHit*)state.Room.Items, state.Room.Capacity, state.Room.Count, Error));

    /// <summary>Every target that each shot hits, for piercing shots, by shot, time and target.</summary>
    public void AllHits(Bullets shots, Bullets targets, Results<ShotHit> hits) => Given(hits, nameof(hits)).Fill(
        shots,
        targets,
        this,
        static (state, first, second) =>
            kasuri_scanner_all_hits(state.Given.Raw, first, second, (KasuriShotHit*)state.Room.Items, state.Room.Capacity, state.Room.Count, Error));

    /// <summary>Lets a large scan use threads. With null, it stays on the calling thread.</summary>
    public void SetThreads(Threads? threads) => Check(kasuri_scanner_set_threads(Raw, Threads.RawOf(threads), Error), this, threads);

    private void Scan(in Shape target, KasuriWay* way, float margin, Bullets bullets, Scanned scanned)
    {
        (Results<BulletHit> hits, Results<long> grazes) = (Given(scanned, nameof(scanned)).Hits, scanned.Grazes);
        // If the hits are refused, no graze may be left either.
        grazes.Accept(KasuriStatus.Ok, 0);
        KasuriStatus status;
        KasuriScanned room;
        do
        {
            fixed (void* hitRoom = hits.Room, grazeRoom = grazes.Room)
            {
                room = new() { hits = (KasuriBulletHit*)hitRoom, grazes = (ulong*)grazeRoom };
                (room.hit_capacity, room.graze_capacity) = ((nuint)hits.Room.Length, (nuint)grazes.Room.Length);
                status = Bullets.Use(
                    bullets,
                    default,
                    (scanner: this, raw: target.Raw, way: (IntPtr)way, margin, room: (IntPtr)(&room)),
                    static (state, list, _) =>
                        kasuri_scanner_scan(state.scanner.Raw, &state.raw, (KasuriWay*)state.way, state.margin, list, (KasuriScanned*)state.room, Error));
            }
        }
        while (!(hits.Accept(status, room.hit_count) & grazes.Accept(status, room.graze_count)));
        GC.KeepAlive(target.Owner);
    }

    private static void Free(IntPtr pointer) => kasuri_scanner_free((KasuriScanner*)pointer);
}
