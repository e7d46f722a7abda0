namespace Kasuri.Tests;

internal static class PatternTests
{
    public static void ARingAcceleratesAndIsDrawn()
    {
        using var pool = new Pool();
        var instances = new Results<Instance>(1);
        Shape needle = Shape.Segment(At(-9, 0), At(9, 0));
        var bullet = new Bullet { Velocity = At(1, 0), Kind = pool.Define(needle) };
        Equal(pool.SpawnRing(bullet, 2, new Steering { Acceleration = 2, MaxSpeed = 4 }), 1L);
        pool.Spawn(bullet with { Kind = pool.Define(needle, new Rotation(0, 1)) });
        pool.Advance();
        pool.Advance();
        pool.Instances(instances);
        Same(instances, own => (own.Position, own.Direction, own.Kind), (At(7, 0), At(1, 0), 1), (At(-7, 0), At(-1, 0), 1), (At(2, 0), At(0, 1), 2));
        Equal(instances[0].Radius, needle.BoundingRadius());
        Fails(Status.Invalid, "kind", () => pool.Spawn(bullet with { Kind = new(3) }, default));
    }

    public static void AFanHomesAndExpires()
    {
        using var pool = new Pool();
        var bullets = new Results<Bullet>();
        long first = pool.SpawnFan(new Bullet { Velocity = At(2, 0), Lifetime = 1 }, 3, 1);
        pool.SetSteering(first + 1, new Steering { HomingRate = 4 });
        pool.SetHomingTargets([At(0, 100)]);
        That(pool.TryGet(first, out Bullet before));
        pool.ShiftOrigin(At(8, 0));
        That(pool.TryGet(first, out Bullet shifted) && shifted.Position == before.Position - At(8, 0));
        pool.ShiftOrigin(At(-8, 0));
        Equal(pool.GetSteering(first + 1), new Steering { HomingRate = 4, Direction = At(1, 0) });
        pool.Advance();
        pool.Cull(new Aabb(At(-99, -99), At(99, 99)), bullets);
        Same(bullets, bullet => (MathF.Round(bullet.Position.Y), bullet.Expired), (-1f, true), (2f, true), (1f, true));
    }

    public static void GrazesCountByTheRuleAndABombTakesOneGroup()
    {
        using var pool = new Pool();
        using var scanner = new Scanner();
        var (scanned, removed) = (new Scanned(), new Results<Bullet>());
        long red = pool.Spawn(new Bullet { Groups = Mask.Of(3) });
        pool.Spawn(default);
        pool.SetGrazeRule(Repeat.Every(2));
        for (int frame = 0; frame < 4; frame++)
        {
            scanner.Scan(new Circle(At(9, 0), 1), 20, pool.Swept, scanned);
            pool.CountGrazes(0, scanned);
            Equal(scanned.Grazes.Count, frame % 2 == 0 ? 2 : 0);
            pool.Advance();
        }
        pool.CancelGroups(new Circle(default, 9), Mask.Of(3), removed);
        Same(removed, bullet => bullet.Id, red);
    }
}
