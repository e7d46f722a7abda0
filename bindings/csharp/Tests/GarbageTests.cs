namespace Kasuri.Tests;

internal static class GarbageTests
{
    public static void AThousandWarmFramesAllocateNothing()
    {
        using var game = new Game();
        // The lists reach their final capacity after one full cycle of the scene.
        for (int frame = 0; frame < 720; frame++)
        {
            game.Play(frame);
        }
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int frame = 720; frame < 1720; frame++)
        {
            game.Play(frame);
        }
        Equal(GC.GetAllocatedBytesForCurrentThread() - before, 0L);
        That(game.Found.All(count => count > 0), string.Join(' ', game.Found));
    }

    private struct Actor
    {
        public Handle Handle;
        public Vector2 At, From;
    }

    private sealed class Game : IDisposable
    {
        private readonly World world = new(), saved = new();
        private readonly TileMap map = new(At(16, 16));
        private readonly Mover hero = new(new Circle(default, 6), At(100, 100));
        private readonly Scanner scanner = new();
        private readonly Pool pool = new(), patterns = new();
        private readonly Ledger ledger = new(Repeat.Every(5));
        private readonly ActiveChunks active = new(300, 0);
        private readonly Beam beam = new([]);
        private readonly Polygon blade = new([At(0, 0), At(60, -9), At(60, 9)]);
        private readonly Actor[] actors = new Actor[300];
        private readonly Shape[] enemies = new Shape[2];
        private readonly Events events = new();
        private readonly Scanned scanned = new();
        private readonly Results<Pair> pairs = new();
        private readonly Results<Handle> handles = new();
        private readonly Results<Hit> hits = new();
        private readonly Results<ShotHit> shotHits = new();
        private readonly Results<Bullet> bullets = new();
        private readonly Results<Obstacle> walls = new();
        private readonly Results<BulletWallHit> wallHits = new();
        private readonly Results<PairContact> contacts = new();
        private readonly Results<ObstacleHit> touches = new();
        private readonly Results<Vector2> path = new();
        private readonly Results<Segment> edges = new();
        private readonly Results<ObstacleLine> outlines = new();
        private readonly Results<ObstaclePolygon> polygons = new();
        private readonly Results<BulletObstacleHit> stopped = new();
        private readonly Results<Instance> instances = new();
        private readonly Handle[] excluded = new Handle[2];

        public Game()
        {
            map.Absent = Tile.Wall;
            map.SetChunk(default, new Tile[Chunk.Area]);
            for (int index = 0; index < actors.Length; index++)
            {
                actors[index].Handle = world.Insert(new Circle(default, 4), new Collider { Swept = index == 0 });
            }
        }

        public int[] Found { get; } = new int[20];

        public void Play(int frame)
        {
            for (int index = 0; index < actors.Length; index++)
            {
                actors[index].From = actors[index].At;
                actors[index].At = At(128, 128) + (Rotation.FromDegrees((frame * (1 + (index % 3))) + (index * 7)).Direction * (index * 0.4f));
            }
            Rotation direction = Rotation.FromDegrees(frame * 2);
            Collide(frame, direction);
            Shoot(frame, direction);
            Explore(direction);
            Weave(frame, direction);
            active.Update(map, world, [hero.SlideAmong(map, world, direction.Direction * 9, Mask.Of(1)).Position]);
            map.Overlapping(new Circle(hero.Slide(map, direction.Direction).Position, 20), Mask.All, walls);
            Found[10] += hero.Touches.Length + active.Woke.Length;
            Found[11] += walls.Count + (map.Ray(hero.Position, At(300, 0), Mask.All, out WallHit hit) ? map[hit.Wall.Cell].Number : 0);
        }

        public void Dispose() => Array.ForEach<IDisposable>([world, saved, map, hero, scanner, pool, patterns, ledger, active, beam, blade], own => own.Dispose());

        private void Collide(int frame, Rotation direction)
        {
            ref Actor reborn = ref actors[1 + (frame % 90)];
            That(world.Remove(reborn.Handle) && !world.Remove(reborn.Handle));
            reborn.Handle = world.Insert(new Circle(default, 4), new Collider { User = frame });
            world.SetPositions(actors.Field((ref Actor actor) => ref actor.Handle), actors.Field((ref Actor actor) => ref actor.At));
            world.SetPosition(reborn.Handle, reborn.At);
            world.Pairs(pairs);
            world.Step(events);
            foreach (Pair pair in events.Began)
            {
                Found[0] += world.Contact(pair.A, pair.B, out _) && world.GetUser(pair.B) >= 0 && pair.A != pair.B ? 1 : 0;
            }
            enemies[0] = ((Shape)blade).WithPose(hero.Position, direction);
            world.Overlapping(enemies[0], Mask.All, handles);
            world.RayAll(hero.Position, At(90, 0), Mask.All, hits);
            saved.CopyFrom(world);
            (Found[1], Found[2], Found[3]) = (Found[1] + pairs.Count, Found[2] + handles.Count, Found[3] + hits.Count);
        }

        private void Explore(Rotation direction)
        {
            (excluded[0], excluded[1]) = (actors[0].Handle, actors[1].Handle);
            Obstacles all = new(map, world, new Filter(Mask.All).ExceptAll(excluded)), room = new(map);
            Shape probe = new Circle(At(3, 128), 6);
            var view = new Aabb(At(-9, 100), At(30, 140));
            Span<BitRow> rows = stackalloc BitRow[2];
            world.SetEnabled(actors[2].Handle, direction.Cos > 0);
            world.Contacts(contacts);
            map.BitRows(new(-1, 0), 8, Mask.All, rows);
            hero.TestSlide(room, direction.Direction * 400, touches);
            hero.SlideWithPath(room, direction.Direction, path);
            hero.SlideIn(room, -direction.Direction);
            all.Overlapping(probe, walls);
            all.Penetrated(probe, walls);
            all.Edges(view, edges);
            all.Outlines(view, outlines);
            room.PolygonsIn(view, polygons);
            bool isBlocked = all.ShapeCast(probe, At(-9, 0), out _) && all.Raycast(At(9, 9), At(-99, 0), out _) && !all.LineOfSight(At(9, 9), At(-99, 0));
            Found[12] += isBlocked && all.FirstPenetrated(probe, out _) && all.Nearest(probe, 9, out _) && map.Revision != default ? 1 : 0;
            (Found[13], Found[14]) = (Found[13] + contacts.Count, Found[14] + (touches.Count * path.Count * (int)rows[0].Full));
            Found[15] += walls.Count * edges.Count * outlines.Count * polygons.Count;
        }

        private void Weave(int frame, Rotation direction)
        {
            var bullet = new Bullet { Position = At(128, 128), Velocity = direction.Direction * 9, Radius = 2, Lifetime = 30, Bounces = 1 };
            patterns.SetHomingTargets([At(0, 0)]);
            patterns.Advance();
            patterns.SpawnRing(bullet, 3, new Steering { HomingRate = 0.01f });
            long first = patterns.SpawnFan(bullet with { Groups = Mask.Of(1) }, 2, 1);
            patterns.SetSteering(first, patterns.GetSteering(first) with { TurnRate = 0.01f });
            new Obstacles(map).Scan(patterns.Swept, stopped);
            patterns.StopAt(new Obstacles(map), stopped);
            scanner.Scan(new Circle(At(100, 100), 2), 20, patterns.Swept, scanned);
            patterns.CountGrazes(frame % 2, scanned);
            patterns.CancelGroups(new Circle(At(200, 200), 30), Mask.Of(1), bullets);
            patterns.Instances(instances);
            (Found[16], Found[17]) = (Found[16] + stopped.Count, Found[17] + scanned.Grazes.Count);
            (Found[18], Found[19]) = (Found[18] + bullets.Count, Found[19] + instances.Count);
        }

        private void Shoot(int frame, Rotation direction)
        {
            beam.SetNodes([new(At(0, 100), 2), new(At(128, 128) + (direction.Direction * 50), 4)]);
            enemies[1] = beam;
            pool.Advance();
            pool.Spawn(new Bullet { Position = At(128, 128), Velocity = direction.Direction * -3, Radius = 2 });
            Bullets own = Bullets.Round(actors.Field((ref Actor actor) => ref actor.At), 4).SweptFrom(actors.Field((ref Actor actor) => ref actor.From));
            scanner.Scan(new Circle(default, 2), hero.Position, hero.Position + direction.Direction, 20, own, scanned);
            foreach (long index in scanned.Grazes)
            {
                Found[4] += ledger.Counts(index, 0, frame) ? 1 : 0;
            }
            scanner.FirstHits(pool.Swept, Bullets.Shapes(enemies), shotHits);
            map.Scan(pool.Still, Mask.All, wallHits);
            pool.Cull(new Aabb(default, At(256, 256)), bullets);
            (Found[5], Found[6], Found[7]) = (Found[5] + scanned.Hits.Count, Found[6] + shotHits.Count, Found[7] + wallHits.Count);
            (Found[8], Found[9]) = (Found[8] + bullets.Count, Found[9] + (Query.Overlaps(enemies[0], enemies[1]) ? 1 : 0));
        }
    }
}
