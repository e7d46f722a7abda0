namespace Kasuri.Tests;

internal static class CrowdTests
{
    public static void AgentsAreStoredAndRolledBack()
    {
        using Crowd crowd = new() { Layer = 2, Mask = Mask.Of(3), KnockbackTime = 0.5f }, copy = new();
        AgentId bat = crowd.Spawn(new Agent { Position = At(1, 2), Radius = 3, User = -4 });
        AgentId boss = crowd.Spawn(new Agent { Position = At(50, 0), Radius = 9, IsPinned = true });
        crowd[boss] = crowd[boss] with { User = 8, Speed = 7 };
        crowd.ShiftOrigin(At(1, 0));
        That(crowd[boss] is { User: 8, Speed: 7, Weight: 1, IsPinned: true } && crowd[boss].Id == boss && boss.Slot == 1);

        var (positions, radii, ids, users) = (new Results<Vector2>(0), new Results<float>(), new Results<AgentId>(), new Results<long>());
        using Crowd loaded = Crowd.FromBytes(crowd.ToBytes());
        copy.CopyFrom(loaded);
        copy.GetPositions(positions);
        copy.GetRadii(radii);
        copy.GetIds(ids);
        copy.GetUsers(users);
        Same(positions.Span, At(0, 2), At(49, 0));
        Same(radii.Span, 3f, 9f);
        Same(ids.Span, bat, boss);
        Same(users.Span, -4L, 8L);
        Equal((copy.Layer, copy.Mask, copy.KnockbackTime), (2, Mask.Of(3), 0.5f));
        That(crowd.Remove(bat) && !crowd.Remove(bat) && !crowd.Contains(bat) && crowd.IndexOf(boss) == 0);
        Fails(Status.Stale, "stale", () => _ = crowd[bat]);
        crowd.Clear();
        crowd.GetIds(ids);
        Equal((crowd.Count, ids.Count), (0, 0));
    }

    public static void AgentsAreSteeredAndBlocked()
    {
        using var space = new Space(At(16, 16));
        using var crowd = new Crowd();
        using var threads = new Threads(1);
        crowd.SetThreads(threads);
        space.Insert(BodyRole.Solid, new Aabb(At(20, -99), At(30, 99)));
        AgentId bat = crowd.Spawn(new Agent { Radius = 5, Speed = 60 });
        crowd.Seek(At(0, 500));
        Equal(crowd[bat].DesiredVelocity, At(0, 60));
        crowd.SetDesiredVelocity(bat, At(1, 2));
        Equal(crowd[bat].DesiredVelocity, At(1, 2));
        crowd.Steer(new[] { At(60, 0) });
        for (int frame = 0; frame < 60; frame++)
        {
            crowd.Step(space, 1 / 60f);
        }
        That(Math.Abs(crowd[bat].Position.X - 15) < 0.1f, $"{crowd[bat]}");
        crowd.Steer(new Positions(0, 0));
        crowd.Step(space.Walls, 1 / 60f, [new Circle(At(15, 6), 5)]);
        That(crowd[bat].Position.Y < 0, $"{crowd[bat]}");
        crowd.KnockBack(bat, At(-9, 0));
        Equal(crowd[bat].Knockback, At(-9, 0));

        using var rock = new TileMap(At(16, 16)) { Absent = Tile.Wall };
        var crushed = new Results<AgentId>();
        crowd.Step(rock, 1 / 60f);
        crowd.Crushed(crushed);
        Same(crushed.Span, bat);
    }

    public static void QueriesFindAgents()
    {
        using var crowd = new Crowd();
        AgentId near = crowd.Spawn(new Agent { Position = At(20, 0), Radius = 4 }), far = crowd.Spawn(new Agent { Position = At(36, 0), Radius = 4 });
        Shape eye = Shape.Point(default);
        var ids = new Results<AgentId>();
        crowd.Overlapping(new Circle(default, 16), ids);
        Same(ids.Span, near);
        That(crowd.ShapeCast(eye, At(64, 0), out AgentHit hit, except: [near]) && (hit.Agent, hit.Time, hit.Point) == (far, 0.5f, At(32, 0)));
        That(crowd.Nearest(eye, 99, out NearestAgent nearest) && (nearest.Agent, nearest.Distance, nearest.Position) == (near, 16, At(20, 0)));
        That(!crowd.Nearest(eye, 99, out _, except: [near, far]));
        That(Vector2.Distance(crowd.LimitMotion(new Circle(default, 6), At(30, 0)), At(10, 0)) < 0.1f);
    }

    public static void AFlowFieldLeadsAroundWallsAndCosts()
    {
        using var map = new TileMap(At(16, 16));
        Tile mud = map.Define(new TileKind(TileForm.Floor));
        using FlowField field = new(200, new FlowSettings { HasDiagonals = false, Costs = { [mud] = 9 } }), copy = new(1);
        Throws<InvalidOperationException>(() => field.Sample(At(8, 8)));
        field.Update(map, At(72, 8));
        var (samples, path) = (new Results<FlowSample>(0), new Results<Vector2>());
        field.Sample(new[] { At(8, 8), At(999, 8) }, samples);
        Same(samples, sample => (sample.Direction, sample.Distance), (At(1, 0), 64f), (At(0, 0), float.PositiveInfinity));

        (map[2, 0], map[2, -1]) = (mud, Tile.Wall);
        copy.CopyFrom(field);
        That(copy.Path(At(8, 8), path) && path.Span.ToArray().Contains(At(40, 24)) && !copy.Path(At(999, 8), path));
        Equal(copy.Sample(At(8, 8)).Distance, 96f);
    }

    public static void CongestionMakesAWayLonger()
    {
        using var map = new TileMap(At(16, 16));
        using var crowd = new Crowd();
        using var field = new FlowField(400);
        AgentId bat = crowd.Spawn(new Agent { Position = At(136, 8), Radius = 5, Speed = 60 });
        field.Update(map, [At(72, 8), At(-300, 8)]);
        field.Steer(crowd);
        Equal(crowd[bat].DesiredVelocity, At(-60, 0));

        for (int index = 0; index < 20; index++)
        {
            crowd.Spawn(new Agent { Position = At(40, 8), Radius = 5, Speed = 60 });
        }
        using Congestion congestion = new(), copy = new();
        congestion.Measure(crowd);
        using Congestion loaded = Congestion.FromBytes(congestion.ToBytes());
        congestion.ShiftOrigin(At(8, 0));
        That(!congestion.ToBytes().SequenceEqual(loaded.ToBytes()));
        copy.CopyFrom(loaded);
        field.Update(map, At(72, 8), copy);
        That(field.Sample(At(8, 8)).Distance > 64);
    }

    public static void WallsBlockTheView()
    {
        using var space = new Space(At(16, 16));
        using FieldOfView view = new(), copy = new();
        space.Walls[1, 0] = Tile.Wall;
        view.Update(space.Walls, default, 3, Mask.All);
        copy.CopyFrom(view);
        var (cells, corners) = (new Results<Cell>(), new Results<Vector2>());
        copy.Cells(cells);
        That(copy.Contains(new(1, 0)) && !copy.Contains(new(2, 0)) && cells.Span.ToArray().Contains(new(-3, 0)));
        space.VisibilityPolygon(Shape.Sector(At(0, 8), 99, default, 0.5f), QueryFilter.All, corners);
        Same(corners, corner => MathF.Round(corner.X), 0f, 16f, 16f);
    }
}
