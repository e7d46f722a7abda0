using System.Runtime.CompilerServices;

namespace Kasuri.Tests;

internal static class SpaceTests
{
    private static readonly Shape Ball = new Circle(default, 6), Box = new Aabb(At(-4, -4), At(4, 4));

    public static void AnActorMeetsASensorAndAWall()
    {
        using Space space = WithWall();
        Handle hero = space.Insert(BodyRole.Actor, Ball, new Body { Position = At(8, 8), User = 3 });
        Handle coin = space.Insert(BodyRole.Sensor, Box, new Body { Position = At(30, 8), User = -7 });
        Equal((space.TestMove(hero, At(100, 0)).Position, space.GetPosition(hero)), (At(58, 8), At(8, 8)));
        Movement moved = space.MoveAndSlide(hero, At(100, 0));
        Equal((moved.Position, moved.Left, moved.Touches.Count, moved.Floor.HasValue), (At(58, 8), At(50, 0), 1, false));
        Equal((moved.Touches[0].Obstacle.Cell, moved.Touches[0].Normal), (new Cell(4, 0), At(1, 0)));
        Throws<ArgumentOutOfRangeException>(() => _ = moved.Touches[1]);

        var events = new SpaceEvents();
        space.Step(events);
        Same(events.Began, pair => (pair.A, pair.UserB), (hero, -7L));
        Same(events.WallBegan, pair => (pair.Body, pair.User, pair.Wall.Tile), (hero, 3L, Tile.Wall));
        That(events.Pairs[0].TryGetOther(coin, out Handle other, out long user) && other == hero && user == 3);
        That(!events.Pairs[0].TryGetOther(default, out _, out _));
        That(space.Remove(coin) && !space.Remove(coin) && !space.Contains(coin));
        space.Step(events);
        Equal((events.Ended[0].B, events.WallPairs.Count, events.WallEnded.Count), (coin, 0, 1));
        Fails(Status.Stale, "stale", () => space.GetState(coin));
    }

    public static void ActorsBlockACrateByDefault()
    {
        static float PushedTo(Mask? blockers)
        {
            using var space = new Space(At(16, 16));
            var box = new Aabb(At(-4, -4), At(4, 4));
            Handle crate = space.Insert(BodyRole.Pushable, box, new Body { BlockedByActors = blockers });
            space.Insert(BodyRole.Actor, box, new Body { Position = At(24, 0) });
            return space.MoveAndSlide(crate, At(64, 0)).Position.X;
        }
        Equal((PushedTo(null), PushedTo(Mask.None)), (16f, 64f));
    }

    public static void APlatformerRidesAPlatformAndDropsThroughIt()
    {
        using var space = new Space(At(16, 16));
        var walker = new Platformer(up: At(0, -1)) { StepHeight = 2 };
        Handle lift = space.Insert(BodyRole.Solid, new Aabb(At(-20, 0), At(20, 4)), new Body { OneWayTowards = At(0, 1) });
        Handle hero = space.Insert(BodyRole.Actor, Box, new Body { Position = At(0, -10), Platformer = walker });
        Movement moved = space.MoveAndSlide(hero, At(0, 20));
        That(moved is { IsOnFloor: true, Wall: null, Ceiling: null, IsStuck: false } && moved.Floor?.Obstacle.Collider == lift);
        BodyState state = space.GetState(hero);
        Equal((state.Platformer, state.FloorBody, state.FloorNormal), ((Platformer?)walker, lift, At(0, -1)));
        That(space.MoveSolid(lift, At(5, 0)).Crushed is null && space.GetPosition(hero) == At(5, -4) && walker.MaxSlope > 0.78f);
        That(space.IsOnFloor(hero) && space.DropThrough(hero));
        Equal(MathF.Round(space.MoveAndSlide(hero, At(0, 20)).Position.Y), 16f);
        space.SetPlatformer(hero, null);
        space.SetOneWay(lift, default);
        That(space.GetState(hero).Platformer is null && space.MoveAndSlide(hero, At(0, -20)).Position.Y == 8);
    }

    public static void ASolidCrushesAnActor()
    {
        using Space space = WithWall();
        Handle hero = space.Insert(BodyRole.Actor, Box, new Body { Position = At(50, 8), User = 5 });
        Handle press = space.Insert(BodyRole.Solid, Box, new Body { Position = At(20, 8) });
        SolidMovement moved = space.MoveSolidTo(press, At(60, 8));
        Equal((moved.Position, moved.Crushed?.Body, moved.Crushed?.Against.Cell), (At(52, 8), (Handle?)hero, (Cell?)new Cell(4, 0)));
        var events = new SpaceEvents();
        space.Step(events);
        Same(events.Crushed, crush => (crush.User, crush.Solid), (5L, press));
        That(space.Contact(hero, press, out Contact contact) && contact.Normal == At(-1, 0));
    }

    public static void BodiesAreChanged()
    {
        using Space space = WithWall();
        Handle hero = space.Insert(BodyRole.Actor, Box), sword = space.Attach(hero, Ball, new Body { Position = At(9, 0), IsEnabled = false });
        That(space.GetState(hero) is { Role: BodyRole.Actor, IsEnabled: true, IsAsleep: false } && space.GetState(hero).Mask == Mask.All);
        That(!space.GetState(sword).IsEnabled);
        space.Teleport(hero, At(58, 8));
        space.SetOffset(sword, new Pose(At(0, 9)));
        space.SetEnabled(sword, true);
        space.SetLayer(sword, 4);
        space.SetMask(sword, Mask.Of(2));
        space.SetUser(sword, -1);
        BodyState state = space.GetState(sword);
        Equal((state.Pose.Position, state.Offset.Position, state.Parent), (At(58, 17), At(0, 9), hero));
        Equal((state.Role, state.Layer, state.Mask, state.User, state.IsEnabled), (BodyRole.Sensor, 4, Mask.Of(2), -1L, true));
        That(space.HasRoomFor(hero, Ball) && !space.HasRoomFor(hero, new Circle(default, 7)));
        space.SetShape(hero, Ball);
        space.SetRotation(hero, Rotation.FromDegrees(90));
        Equal((space.GetShape(hero).Kind, space.GetLocalShape(hero).Kind, space.GetPosition(sword)), (ShapeKind.Circle, ShapeKind.Circle, At(49, 8)));
        Fails(Status.Invalid, "role", () => space.Insert(BodyRole.Wall, Box));
    }

    public static void ManyActorsMoveAtOnce()
    {
        using var space = new Space(At(16, 16));
        Handle[] actors = [space.Insert(BodyRole.Actor, Box), space.Insert(BodyRole.Actor, Box, new Body { Position = At(0, 50) })];
        Handle crate = space.Insert(BodyRole.Pushable, Box, new Body { Position = At(10, 0) });
        Handle ghost = space.Insert(BodyRole.Sensor, Box);
        var movements = new Results<Movement>(0);
        space.MoveAndSlideAll(actors, new[] { At(5, 0), At(0, 1) }, movements);
        Same(movements, moved => Rounded(moved.Position), At(5, 0), At(0, 51));
        space.SetPushes(actors[0], false);
        space.SetBlockedByActors(actors[1], Mask.All);
        space.SetBlockedByWalls(actors[1], Mask.All);
        space.MoveAndSlideAll(actors, new[] { At(5, 0), At(0, -99) });
        space.MoveSensor(ghost, At(1, 2));
        Same<Vector2>([.. actors.Append(crate).Append(ghost).Select(space.GetPosition).Select(Rounded)], At(5, 0), At(0, 8), At(13, 0), At(1, 2));
        Fails(Status.Stale, "move 1", () => space.MoveAndSlideAll(new[] { actors[0], default }, new Vector2[2], movements));
        Equal(movements.Count, 0);
    }

    public static void QueriesFindWallsAndBodies()
    {
        using Space space = WithWall();
        Handle door = space.Insert(BodyRole.Solid, Box, new Body { Position = At(36, 8) });
        Handle coin = space.Insert(BodyRole.Sensor, Box, new Body { Position = At(20, 8) });
        QueryFilter all = QueryFilter.All, walls = Mask.None;
        float HitX(QueryFilter filter) => space.Raycast(At(0, 8), At(128, 0), filter, out ObstacleHit first) ? first.Point.X : -1;
        Same([HitX(all), HitX(all.Except(door)), HitX(all.Roles(BodyRoles.Sensors)), HitX(walls.Walls(Mask.None))], 32f, 64f, 16f, -1f);
        That(space.ShapeCast(Box.WithPose(At(0, 8)), At(56, 0), all, out ObstacleHit hit) && hit.Time == 0.5f && hit.Obstacle.Collider == door);
        That(!space.LineOfSight(At(0, 8), At(50, 8), all) && space.LineOfSight(At(0, 8), At(50, 8), walls));
        That(space.Nearest(Shape.Point(At(60, 8)), 99, all, out NearestObstacle nearest) && nearest.Distance == 4 && nearest.Point == At(64, 8));
        That(space.NearestFreePosition(Box, At(63, 8), 20, all, out Vector2 free) && free == At(60, 8));
        That(space.IsFree(Box.WithPose(free), all) && !space.IsFree(Box.WithPose(At(63, 8)), all));

        var (obstacles, hits, edges, lines) = (new Results<Obstacle>(), new Results<BulletObstacleHit>(), new Results<Segment>(), new Results<Line>());
        var view = new Aabb(At(-99, -99), At(99, 99));
        space.Overlapping(view, all.Roles(BodyRoles.Solids | BodyRoles.Sensors), obstacles);
        Same(obstacles, obstacle => obstacle.Collider, default, door, coin);
        space.Scan(Bullets.Round(new[] { At(0, 0), At(36, 8) }, 1), all, hits);
        Same(hits, found => (found.Bullet, found.Hit.Obstacle.Collider), (1L, door));
        space.Edges(view, walls, edges);
        Same(edges, edge => Vector2.Distance(edge.A, edge.B), 16f, 16f, 16f, 16f);
        space.Outlines(view, lines);
        Equal(lines.Span.ToArray().Count(line => line.Role == BodyRole.Sensor && line.Obstacle.Collider == coin && !line.IsOneWay), 4);
    }

    public static void ASpaceIsRolledBackAndShifted()
    {
        using Space space = WithWall(), copy = new(At(1, 1));
        Handle hero = space.Insert(BodyRole.Actor, Box, new Body { Position = At(1000, 8) });
        TileMap walls = copy.Walls;
        copy.CopyFrom(space);
        using Space loaded = Space.FromBytes(space.ToBytes());
        var handles = new Results<Handle>();
        loaded.Handles(handles);
        Equal((walls[4, 0], loaded.Walls[4, 0], copy.Count, handles[0]), (Tile.Wall, Tile.Wall, 1, hero));
        using var active = new ActiveChunks(10, 0);
        space.UpdateActiveChunks(active, [At(128, 128)]);
        Same(active.Woke, new Chunk(0, 0));
        That(space.GetState(hero).IsAsleep);
        Equal((space.ShiftOrigin(At(1000, 8)), space.GetPosition(hero)), (At(768, 0), At(232, 8)));
    }

    public static void TheWallsLiveAsLongAsTheirSpace()
    {
        [MethodImpl(MethodImplOptions.NoInlining)]
        static TileMap OfAForgottenSpace() => WithWall().Walls;
        TileMap walls = OfAForgottenSpace();
        GC.Collect();
        GC.WaitForPendingFinalizers();
        walls.Dispose();
        Equal(walls[4, 0], Tile.Wall);

        var space = new Space(walls);
        space.Dispose();
        Throws<ObjectDisposedException>(() => _ = space.Walls[4, 0]);
    }

    private static Vector2 Rounded(Vector2 point) => At(MathF.Round(point.X, 2), MathF.Round(point.Y, 2));

    private static Space WithWall()
    {
        var space = new Space(At(16, 16));
        space.Walls[4, 0] = Tile.Wall;
        return space;
    }
}
