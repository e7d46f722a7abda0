namespace Kasuri.Tests;

internal static class ObstacleTests
{
    public static void ARestingBodyHitsOnlyWhatItMovesInto()
    {
        using var scene = new Scene();
        Shape hero = new Aabb(At(4, 0), At(12, 16)), sunk = new Aabb(At(4, 0), At(12, 17));
        var found = new Results<Obstacle>(0);
        That(scene.All.ShapeCast(hero, At(104, 0), out ObstacleHit hit));
        Equal((hit.Obstacle.Collider, hit.Time, hit.Point), (scene.Crate, 0.5f, At(64, 8)));
        That(!new Obstacles(scene.Map, scene.World, new Filter(Mask.All).ExceptAll(new[] { scene.Crate })).ShapeCast(hero, At(104, 0), out _));
        That(scene.All.Raycast(hit.Point, At(-16, 16), out hit) && hit.Time == 0.5f && hit.Obstacle.Cell == new Cell(3, 1));
        That(scene.All.LineOfSight(At(0, 8), At(64, 8)) && !scene.All.LineOfSight(At(0, 8), At(99, 8)));
        scene.All.Overlapping(hero, found);
        Same(found, wall => wall.Cell, new Cell(0, 1));
        scene.All.Penetrated(hero, found);
        Equal(found.Count, 0);
        scene.All.Penetrated(sunk, found);
        That(scene.All.FirstPenetrated(sunk, out Obstacle first) && first == found[0]);
        That(!scene.All.WithLayers(Mask.None).FirstPenetrated(sunk, out _));
        That(scene.All.Nearest(Shape.Point(At(60, 2)), 99, out NearestObstacle nearest) && nearest.Distance == 4);
        That(Query.Penetrates(hero, sunk) && !Query.Penetrates(hero, new Aabb(At(0, 16), At(16, 32))));
        Fails(Status.NullPointer, "map", () => default(Obstacles).LineOfSight(default, default));
    }

    public static void GeometryIsListed()
    {
        using var scene = new Scene();
        var view = new Aabb(At(-9, -9), At(200, 99));
        var (edges, outlines, polygons) = (new Results<Segment>(1), new Results<ObstacleLine>(1), new Results<ObstaclePolygon>(0));
        var colliders = new Obstacles(scene.World, Mask.All);
        new Obstacles(scene.Map).Edges(view, edges);
        Equal((edges.Count, edges[0].A, edges[0].B), (4, At(0, 16), At(128, 16)));
        colliders.Outlines(view, outlines);
        Same(outlines, outline => (outline.Obstacle.Collider, outline.IsOneWay), [.. Enumerable.Repeat((scene.Crate, false), 4)]);
        That(colliders.PolygonsIn(view, polygons));
        Equal((polygons[0].CornerCount, polygons[0].Corner(0) + polygons[0].Corner(2)), (4, At(144, 16)));
        scene.World.Insert(new Circle(default, 2));
        That(!colliders.PolygonsIn(view, polygons));
    }

    public static void AMoverReportsItsTouchesAndItsPath()
    {
        using var scene = new Scene();
        using var mover = new Mover(new Aabb(At(-4, -4), At(4, 4)), At(16, 4));
        var (hits, path) = (new Results<ObstacleHit>(0), new Results<Vector2>(1));
        Equal(mover.TestSlide(scene.All, At(16, 16), hits).Position, At(32, 12));
        Equal((hits[0].Time, hits[0].Point.Y, mover.Position, mover.Touches.Length), (0.5f, 16f, At(16, 4), 0));
        mover.SlideWithPath(scene.All, At(16, 16), path);
        Same(path.Span, At(16, 4), At(24, 12), At(32, 12));
        Equal(mover.SlideIn(scene.All, At(56, 0), hits).Position, At(60, 12));
        Equal((hits[0].Obstacle, mover.LastBlocked), (mover.Touches[0].Obstacle, At(1, 0)));
        mover.LastBlocked = At(0, -1);
        Equal(mover.LastBlocked, At(0, -1));
    }

    public static void BulletsStopBounceOrPass()
    {
        using var scene = new Scene();
        using var pool = new Pool();
        var arrow = new Bullet { Position = At(30, 8), Velocity = At(64, 0), Radius = 2 };
        var (hits, bullets) = (new Results<BulletObstacleHit>(1), new Results<Bullet>());
        Array.ForEach([arrow, arrow with { Bounces = 2 }, arrow with { PassesWalls = true }], bullet => pool.Spawn(bullet));
        pool.Advance();
        scene.All.Scan(pool.Swept, hits);
        Same(hits, hit => hit.Hit.Time, 0.5f, 0.5f, 0.5f);
        pool.StopAt(scene.All, hits);
        Same(hits, hit => hit.Bullet, 1L, 2L);
        pool.Bullets(bullets);
        Same(bullets, bullet => (bullet.Position.X, bullet.Expired, bullet.Bounces), (62f, true, 0), (62f, false, 1), (94f, false, 0));
    }

    public static void ASpaceStopsBullets()
    {
        using var space = new Space(At(16, 16));
        using var pool = new Pool();
        var hits = new Results<BulletObstacleHit>(0);
        Handle door = space.Insert(BodyRole.Solid, new Aabb(At(34, -9), At(40, 9)));
        long arrow = pool.Spawn(new Bullet { Velocity = At(64, 0), Radius = 2 });
        pool.Advance();
        space.StopBullets(pool, QueryFilter.All.Except(door), hits);
        Equal(hits.Count, 0);
        space.StopBullets(pool, QueryFilter.All, hits);
        Same(hits, hit => (hit.Bullet, hit.Hit.Obstacle.Collider, hit.Hit.Time), (arrow, door, 0.5f));
        That(pool.TryGet(arrow, out Bullet stopped) && stopped is { Expired: true, Position.X: 32 });
    }

    public static void AColliderBlocksTheView()
    {
        using var scene = new Scene();
        var corners = new Results<Vector2>(0);
        scene.All.VisibilityPolygon(Shape.Sector(At(48, 8), 99, default, 0.5f), corners);
        Same(corners, corner => MathF.Round(corner.X), 48f, 64f, 64f);
    }

    public static void AOneWayTileChangesRevisionsAndBitRows()
    {
        using var scene = new Scene();
        TileMap map = scene.Map;
        Tile platform = map.Define(new TileKind(TileForm.Full) { OneWayTowards = At(0, 1) });
        var (whole, far, rows) = (map.Revision, map.ChunkRevision(new(5, 5)), new BitRow[2]);
        map[2, 0] = platform;
        That(map.Revision != whole && map.ChunkRevision(new(5, 5)) == far && far != default);
        map.BitRows(default, 6, Mask.All, rows);
        Equal((rows[0].Partial, rows[1].Full), (4UL, 63UL));
        That(map.Ray(At(40, -9), At(0, 12), Mask.All, out _) && !map.Ray(At(20, 8), At(40, 0), Mask.All, out _));
    }

    /// <summary>A floor from x = 0 to 128 whose top is at y = 16, and a crate on it from x = 64 to 80.</summary>
    private sealed class Scene : IDisposable
    {
        public Scene()
        {
            for (int x = 0; x < 8; x++)
            {
                Map[x, 1] = Tile.Wall;
            }
            Crate = World.Insert(new Aabb(At(64, 0), At(80, 16)));
        }

        public TileMap Map { get; } = new(At(16, 16));

        public World World { get; } = new();

        public Handle Crate { get; }

        public Obstacles All => new(Map, World, Mask.All);

        public void Dispose()
        {
            Map.Dispose();
            World.Dispose();
        }
    }
}
