namespace Kasuri.Tests;

internal static class TileTests
{
    public static void ATileMapIsEditedAndQueried()
    {
        using TileMap drawn = new(At(16, 16)), map = new(At(1, 1));
        Tile pit = drawn.Define(new TileKind(TileForm.Full) { Blocks = Mask.Of(1) }), pillar = drawn.Define(new TileKind(new Circle(At(8, 8), 5)));
        (drawn[2, 0], drawn[4, 0], drawn[-1, -17]) = (pit, Tile.Wall, pillar);
        WallId post = drawn.AddWall(new Circle(At(100, 8), 4), Tile.Wall);
        map.CopyFrom(drawn);
        Equal((map.TileSize, map.Blocks(pit), map.CellAt(At(-1, -257)), map.GetWall(post).Shape.Radius), (At(16, 16), Mask.Of(1), new Cell(-1, -17), 4f));
        Equal(map.CellShapes(new Cell(-1, -17))[0].Bounds.Min, map.CellBounds(new Cell(-1, -17)).Min + At(3, 3));
        That(map.Ray(At(0, 8), At(128, 0), Mask.Of(0), out WallHit hit) && hit is { Time: 0.5f, Wall: { Kind: ObstacleKind.Cell, Cell: (4, 0) } });
        That(map.Cast(new Circle(At(12, 8), 4), At(64, 0), Mask.All, out hit) && hit.Time == 0.25f && hit.Wall.Tile == pit);
        That(map.FirstOverlapping(Shape.Point(At(100, 8)), Mask.All, out Obstacle wall) && wall.WallId == post && wall.Collider == default);
        That(map.LineOfSight(At(0, 8), At(60, 8), Mask.Of(0)) && !map.LineOfSight(At(0, 8), At(60, 8), Mask.Of(1)));
        (Results<Obstacle> walls, Results<BulletWallHit> hits) = (new(0), new(0));
        map.Overlapping(Shape.Segment(At(0, 8), At(200, 8)), Mask.All, walls);
        map.Scan(Bullets.Round(new[] { At(0, 0), At(100, 0) }, 4), Mask.All, hits);
        Equal((walls.Count, hits.Count, hits[0].Bullet, hits[0].Hit.Wall), (3, 1, 1L, wall));
        Same(map.Walls(), post);
        That(map.RemoveWall(post) && !map.RemoveWall(post) && post.Index == 0);

        (Cell corner, Tile[] tiles) = (new Cell(-1, -17), new Tile[Chunk.Area]);
        That(map.TryGetChunk(corner.Chunk, tiles) && tiles[corner.IndexInChunk] == pillar);
        That(map.RemoveChunk(corner.Chunk) && !map.RemoveChunk(corner.Chunk));
        map.SetChunk(new Chunk(0, 1), tiles);
        Same(map.Chunks(), new Chunk(0, 0), new Chunk(0, 1));
        map.Absent = Tile.Wall;
        Equal((map[corner], map.Absent, map.ChunkBounds(new Chunk(0, 1)).Max), (Tile.Wall, Tile.Wall, At(256, 512)));
        Throws<ArgumentException>(() => map.TryGetChunk(default, new Tile[16]));
    }

    public static void AMoverStopsInExactContact()
    {
        using var map = new TileMap(At(16, 16));
        using var world = new World();
        using var mover = new Mover(new Aabb(At(-4, -2), At(4, 2)), At(40, 16));
        using Mover saved = Mover.FromBytes(mover.ToBytes());
        (map[4, 0], map[4, 1]) = (Tile.Wall, Tile.Wall);
        Moved moved = mover.Slide(map, At(40, 1));
        Equal((moved.Position, moved.Left, moved.Onward, moved.Push, moved.Crushed), (At(60, 17), At(20, 0), At(0, 1), Vector2.Zero, false));
        Same<Cell>([.. mover.Touches.ToArray().Select(touch => touch.Obstacle.Cell)], new Cell(4, 0), new Cell(4, 1));

        Handle crate = world.Insert(new Aabb(At(0, 0), At(8, 32)));
        mover.CopyFrom(saved);
        That(mover.Touches.IsEmpty);
        mover.Rotation = Rotation.FromDegrees(90);
        mover.Response = Response.Bounce;
        Equal(saved.SlideAmong(map, world, At(-40, 0), new Filter(Mask.All).Except(crate)).Position, At(0, 16));
        mover.SlideAmong(map, world, At(-40, 0), Mask.All);
        Equal((mover.Position, mover.Touches[0].Obstacle.Collider, mover.Touches[0].Normal), (At(20, 16), crate, At(-1, 0)));
        mover.Position = At(72, 8);
        mover.SetShape(new Circle(default, 1));
        mover.MaxPush = 1;
        That(moved.PushedBy is null && mover.Slide(map, At(1, 0)) is { Crushed: true, PushedBy.Cell: { X: 4, Y: 0 } });
        mover.Layers = Mask.None;
        That(!mover.Slide(map, At(1, 0)).Crushed && mover.GetShape().Bounds.Max == At(74, 9));
        Fails(Status.Invalid, "negative", () => mover.Nudge = -1);
        Throws<ArgumentNullException>(() => mover.Slide(null!, default));
    }

    public static void MoverSettingsRoundTrip()
    {
        using var plain = new Mover(new Circle(default, 1), default);
        using var own = new Mover(new Circle(default, 1), default) { Rotation = new(0, 5), Layers = Mask.Of(31), Response = Response.Stop, Nudge = 2, MaxPush = 3 };
        Equal((plain.Rotation, plain.Layers, plain.Response, plain.Nudge, plain.MaxPush), (new Rotation(1, 0), Mask.Of(0), Response.Slide, 0f, null));
        Throws<ArgumentNullException>(() => own.MaxPush = plain.MaxPush!);
        Equal((own.Rotation, own.Layers, own.Response, own.Nudge, own.MaxPush), (new Rotation(0, 1), Mask.Of(31), Response.Stop, 2f, 3f));
    }

    public static void MapChunkAndOccupantSnapshotsRoundTrip()
    {
        using var map = new TileMap(At(16, 8));
        using var active = new ActiveChunks(10, 0);
        using var occupants = new Occupants();
        Tile pit = map.Define(new TileKind(TileForm.Full) { Blocks = Mask.Of(1) });
        map[-3, 2] = pit;
        WallId post = map.AddWall(new Circle(At(100, 8), 4), pit);
        active.Update(map, null, [At(640, 64)]);
        occupants.Place(9, new Cell(1, 2));
        occupants.Place(-4, new Cell(1, 2));

        using TileMap mapBack = TileMap.FromBytes(map.ToBytes());
        using ActiveChunks activeBack = ActiveChunks.FromBytes(active.ToBytes());
        using Occupants occupantsBack = Occupants.FromBytes(occupants.ToBytes());
        Equal((mapBack.TileSize, mapBack[-3, 2], mapBack.Blocks(pit), mapBack.GetWall(post).Shape.Radius), (At(16, 8), pit, Mask.Of(1), 4f));
        Same(activeBack.Woke, new Chunk(2, 0));
        activeBack.Update(mapBack, null, [At(128, 64)]);
        Same(activeBack.Slept, new Chunk(2, 0));
        var ids = new Results<long>();
        occupantsBack.At(new Cell(1, 2), ids);
        Same(ids.Span, 9, -4);
        Fails(Status.Invalid, "snapshot", () => TileMap.FromBytes(active.ToBytes()));
    }

    public static void ChunksFollowThePlayer()
    {
        using var map = new TileMap(At(16, 16));
        using var world = new World();
        using ActiveChunks active = new(10, 0), other = new(0, 0);
        Handle left = world.Insert(Shape.Point(At(1, 1)));
        active.Update(map, null, [At(128, 128)]);
        active.Update(map, world, [At(640, 128)]);
        other.CopyFrom(active);
        Equal((other.Slept[0], other.Woke[0], other.Awake.Length, other.IsAwake(default)), (new Chunk(0, 0), new Chunk(2, 0), 1, false));
        Equal((map.ShiftOrigin(world, new Chunk(2, 0)), map.Origin, world.IsAsleep(left), world.GetPose(left).Position), (At(512, 0), new Chunk(2, 0), true, At(-512, 0)));
    }

    public static void OccupantsShareCells()
    {
        using Occupants first = new(), occupants = new();
        first.Place(9, new Cell(1, 2));
        first.Place(-4, new Cell(1, 2));
        occupants.CopyFrom(first);
        first.Clear();
        (Results<Cell> cells, Results<long> ids) = (new(), new());
        occupants.Shared(cells);
        occupants.At(cells[0], ids);
        Same(ids.Span, 9, -4);
        That(occupants.Remove(9) && !occupants.Remove(9) && occupants.TryGetCell(-4, out Cell cell) && cell.Y == 2 && first.Count == 0);
    }
}
