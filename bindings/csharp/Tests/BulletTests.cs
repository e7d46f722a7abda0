namespace Kasuri.Tests;

internal static class BulletTests
{
    public static void EveryLayoutMatchesBruteForce()
    {
        var random = new Random(1);
        Vector2 Anywhere() => At(random.Next(60), random.Next(60));
        Shot[] shots = [.. Enumerable.Range(0, 3000).Select(_ =>
            new Shot { Alive = random.Next(4) > 0, At = Anywhere(), From = Anywhere(), Radius = 3, Angle = random.Next(6), Kind = random.Next(2), Own = new Circle(Anywhere(), 2) })];
        Shape[] table = [Shape.Segment(At(-3, 0), At(3, 0)), new Circle(default, 1)];
        Shape player = new Circle(At(30, 30), 8);
        using var scanner = new Scanner();
        var scanned = new Scanned();
        void Agrees(Bullets bullets, Func<Shot, bool> hits)
        {
            scanner.Scan(player, 0, bullets, scanned);
            That(scanned.Hits.Count > 64);
            Same<long>([.. scanned.Hits.Span.ToArray().Select(hit => hit.Bullet)], [.. Enumerable.Range(0, shots.Length).Where(index => hits(shots[index])).Select(index => (long)index)]);
        }
        Positions at = shots.Field((ref Shot shot) => ref shot.At);
        Bullets round = Bullets.Round(at, shots.Field((ref Shot shot) => ref shot.Radius));
        Bullets rotated = Bullets.Shapes(at, table, shots.Field((ref Shot shot) => ref shot.Kind)).Turned(shots.Field((ref Shot shot) => ref shot.Angle));
        bool IsNear(Shot shot) => Query.Overlaps(player, new Circle(shot.At, 3));
        Agrees(round, IsNear);
        Agrees(Bullets.Round(new Positions(shots.Select(shot => shot.At.X).ToArray(), shots.Select(shot => shot.At.Y).ToArray()), 3), IsNear);
        Agrees(Bullets.Shapes(at, (Shape)new Circle(default, 3)), IsNear);
        Agrees(round.Where(shots.Field((ref Shot shot) => ref shot.Alive)), shot => shot.Alive && IsNear(shot));
        Agrees(round.SweptFrom(shots.Field((ref Shot shot) => ref shot.From)), shot => Query.Overlaps(player, Shape.Capsule(shot.From, shot.At, 3)));
        Agrees(Bullets.Shapes(shots.Field((ref Shot shot) => ref shot.Own)), shot => Query.Overlaps(player, shot.Own));
        Agrees(rotated, shot => Query.Overlaps(player, table[shot.Kind].WithPose(shot.At, shot.Angle)));
        Agrees(rotated.Within(3.1f), shot => Query.Overlaps(player, table[shot.Kind].WithPose(shot.At, shot.Angle)));

        scanner.Scan(new Circle(default, 1), At(0, 0), At(8, 0), 2, Bullets.Round(new[] { At(6, 0), At(3, 4), At(3, 5) }, 1), scanned);
        Same(scanned.Hits, hit => (hit.Bullet, hit.Time), (0L, 0.5f));
        Same(scanned.Grazes.Span, 1);
        scanner.Scan(player, 2, Bullets.Round(Array.Empty<Vector2>(), 1), scanned);
        Equal((scanned.Hits.Count, scanned.Grazes.Count), (0, 0));
    }

    public static void ANegativeShapeIndexTouchesNothing()
    {
        Shape[] table = [new Circle(default, 1)];
        Vector2[] positions = [At(0, 0), At(1, 0)];
        int[] indices = [0, -1];
        using var scanner = new Scanner();
        var scanned = new Scanned();
        scanner.Scan(table[0], 0, Bullets.Shapes(positions, table, indices), scanned);
        Equal(scanned.Hits.Count, 1);
        scanner.Scan(table[0], 0, Bullets.Shapes(positions, table, -7), scanned);
        Equal(scanned.Hits.Count, 0);
    }

    public static void PoolBulletsAdvanceAndHitTargets()
    {
        using var scanner = new Scanner();
        using var pool = new Pool();
        long id = pool.Spawn(new Bullet { Velocity = At(100, 0), Radius = 1, User = 7, Resistant = true });
        long fading = pool.Spawn(new Bullet { Position = At(30, 0), HarmlessFrames = -1 });
        pool.Advance();
        Shape[] enemies = [new Aabb(At(76, -4), At(84, 4)), new Aabb(At(26, -4), At(34, 4))];
        var hits = new Results<ShotHit>(0);
        scanner.FirstHits(pool.Swept, Bullets.Shapes(enemies), hits);
        Same(hits, hit => (hit.Shot, hit.Target, hit.Time), (id, 1L, 0.25f));
        scanner.AllHits(pool.Swept, Bullets.Shapes(enemies), hits);
        Equal(hits.Count, 2);
        scanner.AllHits(Bullets.Shapes(enemies), pool.Still, hits);
        That(hits.Count == 0 && pool.Counts(id, Repeat.Once, 5) && !pool.Counts(id, Repeat.Once, 6));
        That(pool.TryGet(id, out Bullet bullet) && bullet is { User: 7, Resistant: true, Tally: (1, 5), Position.X: 100 });
        pool.Set(bullet with { User = 8 });

        using Pool saved = Pool.FromBytes(pool.ToBytes());
        var list = new Results<Bullet>(0);
        pool.Cancel(new Circle(default, 500), list);
        Equal((list.Count, list[0].Id, list[0].HarmlessFrames), (1, fading, -1));
        pool.Cull(new Aabb(default, At(50, 50)));
        That(pool.Count == 0 && !pool.TryGet(id, out _) && !pool.Remove(id));
        pool.CopyFrom(saved);
        That(pool.Remove(fading));
        pool.Bullets(list);
        pool.Clear();
        Same(list.Span, bullet with { User = 8 });
        Fails(Status.Stale, "stale", () => pool.Set(bullet));
    }

    public static void RepeatRulesLimitCountedFrames()
    {
        (Repeat rule, Tally tally) = (Repeat.Every(10).AtMost(3), default);
        using var ledger = new Ledger(rule);
        Same<int>([.. Enumerable.Range(5, 50).Where(frame => rule.Counts(ref tally, frame) & ledger.Counts(1, 2, frame))], 5, 15, 25);
        ledger.Counts(3, 4, 0);
        using Ledger saved = Ledger.FromBytes(ledger.ToBytes());
        ledger.Forget(1);
        ledger.ForgetTarget(4);
        Equal(ledger.Count, 0);
        ledger.CopyFrom(saved);
        saved.Clear();
        Equal((ledger.GetTally(1, 2), saved.Count), (tally, 0));
    }

    public static void ARuleIsBuiltFromItsParts()
    {
        Tally tally = default;
        Same<int>([.. Enumerable.Range(0, 30).Where(frame => Repeat.Every(7).Counts(ref tally, frame))], 0, 7, 14, 21, 28);
        Equal((Repeat.Once, default(Repeat)), (Repeat.Every(0).AtMost(1), Repeat.Every(0)));
        Equal($"{Repeat.Every(7)} {Repeat.Every(10).AtMost(3)}", "Every(7) Every(10).AtMost(3)");
        Throws<ArgumentOutOfRangeException>(() => Repeat.Every(1).AtMost(0));
        Throws<ArgumentOutOfRangeException>(() => Repeat.Every(-1));
    }

    private struct Shot
    {
        public bool Alive;
        public Vector2 At, From;
        public Shape Own;
        public float Radius, Angle;
        public int Kind;
    }
}
