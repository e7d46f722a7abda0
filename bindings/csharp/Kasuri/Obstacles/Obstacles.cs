namespace Kasuri;

/// <summary>
/// The walls of a map, the colliders of a world, or both, for a move or a query. It only refers to them, so it stays up
/// to date when they change. Its sweeps, rays and penetration tests suit a body that rests on a surface, because for
/// them a touch is not a hit. Lists have cells first, then free-standing walls, and then colliders.
/// </summary>
/// <example><code>
/// using var map = new TileMap(new(16, 16));
/// map[0, 1] = Tile.Wall;
/// Shape hero = new Aabb(new(0, 0), new(8, 16));
/// Console.WriteLine(new Obstacles(map).ShapeCast(hero, new(50, 0), out _)); // False
/// Console.WriteLine(new Obstacles(map).ShapeCast(hero, new(0, 1), out _)); // True
/// </code></example>
public readonly unsafe struct Obstacles
{
    private readonly TileMap? map;
    private readonly World? world;
    private readonly Filter filter;

    /// <summary>Selects the walls of a map.</summary>
    public Obstacles(TileMap map) => (this.map, Layers) = (NotNull(map, nameof(map)), Mask.All);

    /// <summary>Selects the colliders of a world that pass a filter.</summary>
    public Obstacles(World world, Filter filter) => (this.world, this.filter, Layers) = (NotNull(world, nameof(world)), filter, Mask.All);

    /// <summary>Selects the walls of a map, and the colliders of a world that pass a filter.</summary>
    public Obstacles(TileMap map, World world, Filter filter)
        : this(world, filter) => this.map = NotNull(map, nameof(map));

    private delegate KasuriStatus ListQuery<TState>(KasuriObstacles* raw, TState state, OutputBuffer buffer);

    private Mask Layers { get; init; }

    /// <summary>Returns these obstacles with only the map's walls that block any of <c>layers</c>.</summary>
    public Obstacles WithLayers(Mask layers) => this with { Layers = layers };

    /// <summary>
    /// A shape cast that ignores what the shape only touches, slides along or leaves. It finds what would block a
    /// <see cref="Mover"/> of this shape first, or returns false. The shape must be convex.
    /// </summary>
    public bool ShapeCast(in Shape shape, Vector2 motion, out ObstacleHit hit)
    {
        KasuriShape rawShape = shape.Raw;
        bool found;
        ObstacleHit value = default;
        fixed (Handle* excluded = filter)
        {
            KasuriObstacles raw = ToNative(excluded);
            Finish(kasuri_obstacles_shape_cast(&raw, &rawShape, motion, &found, (KasuriObstacleHit*)&value, Error), shape.Owner);
        }
        hit = value;
        return found;
    }

    /// <summary>
    /// A raycast that may start on a surface, such as at the point of an earlier hit. It ignores that surface unless it
    /// points into it. Returns false if it hits nothing.
    /// </summary>
    public bool Raycast(Vector2 from, Vector2 motion, out ObstacleHit hit)
    {
        bool found;
        ObstacleHit value = default;
        fixed (Handle* excluded = filter)
        {
            KasuriObstacles raw = ToNative(excluded);
            Finish(kasuri_obstacles_raycast(&raw, from, motion, &found, (KasuriObstacleHit*)&value, Error));
        }
        hit = value;
        return found;
    }

    /// <summary>
    /// Tests whether two points can see each other. Either may be on a surface. One-way walls do not block the view.
    /// </summary>
    public bool LineOfSight(Vector2 a, Vector2 b)
    {
        bool value;
        fixed (Handle* excluded = filter)
        {
            KasuriObstacles raw = ToNative(excluded);
            Finish(kasuri_obstacles_line_of_sight(&raw, a, b, &value, Error));
        }
        return value;
    }

    /// <summary>
    /// Finds the first obstacle that a shape overlaps by more than a touch, or returns false. One-way walls do not
    /// count.
    /// </summary>
    public bool FirstPenetrated(in Shape shape, out Obstacle obstacle)
    {
        KasuriShape rawShape = shape.Raw;
        bool found;
        Obstacle value = default;
        fixed (Handle* excluded = filter)
        {
            KasuriObstacles raw = ToNative(excluded);
            Finish(kasuri_obstacles_first_penetrated(&raw, &rawShape, &found, (KasuriObstacle*)&value, Error), shape.Owner);
        }
        obstacle = value;
        return found;
    }

    /// <summary>Lists the obstacles that a shape overlaps by more than a touch. One-way walls do not count.</summary>
    public void Penetrated(in Shape shape, Results<Obstacle> found) => Fill(
        NotNull(found, nameof(found)),
        (shape.Raw, shape.Owner),
        static (raw, state, buffer) => kasuri_obstacles_penetrated(raw, &state.Raw, (KasuriObstacle*)buffer.Items, buffer.Capacity, buffer.Count, Error));

    /// <summary>
    /// Lists the obstacles that a shape touches or overlaps. One-way walls do not count, but one-way colliders do.
    /// </summary>
    public void Overlapping(in Shape shape, Results<Obstacle> found) => Fill(
        NotNull(found, nameof(found)),
        (shape.Raw, shape.Owner),
        static (raw, state, buffer) => kasuri_obstacles_overlapping(raw, &state.Raw, (KasuriObstacle*)buffer.Items, buffer.Capacity, buffer.Count, Error));

    /// <summary>
    /// Finds the obstacle that is closest to a shape. Returns false if none is within <c>range</c>, which may be
    /// infinite. One-way walls do not count, but one-way colliders do.
    /// </summary>
    public bool Nearest(in Shape shape, float range, out NearestObstacle nearest)
    {
        KasuriShape rawShape = shape.Raw;
        bool found;
        NearestObstacle value = default;
        fixed (Handle* excluded = filter)
        {
            KasuriObstacles raw = ToNative(excluded);
            Finish(kasuri_obstacles_nearest(&raw, &rawShape, range, &found, (KasuriNearestObstacle*)&value, Error), shape.Owner);
        }
        nearest = value;
        return found;
    }

    /// <summary>Finds the first obstacle that each bullet hits. Hits are sorted by bullet.</summary>
    public void Scan(Bullets bullets, Results<BulletObstacleHit> hits)
    {
        fixed (Handle* excluded = filter)
        {
            NotNull(hits, nameof(hits)).Fill(
                bullets,
                default,
                (owners: this, raw: ToNative(excluded)),
                static (state, list, _) =>
                    kasuri_obstacles_scan(&state.Input.raw, list, (KasuriBulletObstacleHit*)state.Buffer.Items, state.Buffer.Capacity, state.Buffer.Count, Error));
        }
        Finish(KasuriStatus.Ok);
    }

    /// <summary>
    /// Lists the outlines of the obstacles in a view, for debug drawing. A one-way polygon has only its front, and
    /// curves become chords.
    /// </summary>
    public void Outlines(Aabb view, Results<ObstacleLine> outlines) => Fill(
        NotNull(outlines, nameof(outlines)),
        view,
        static (raw, state, buffer) => kasuri_obstacles_outlines(raw, state, (KasuriObstacleLine*)buffer.Items, buffer.Capacity, buffer.Count, Error));

    /// <summary>
    /// Lists the edges that touch a region and block the view, for shadows. They are sorted by their start, and edges
    /// that continue each other become one. An edge that runs towards +x has its solid side towards +y.
    /// </summary>
    public void Edges(Aabb region, Results<Segment> edges) => Fill(
        NotNull(edges, nameof(edges)),
        region,
        static (raw, state, buffer) => kasuri_obstacles_edges(raw, state, (KasuriSegment*)buffer.Items, buffer.Capacity, buffer.Count, Error));

    /// <summary>
    /// Lists the corners of what can be seen within <c>sight</c>, as <see cref="Space.VisibilityPolygon"/> does.
    /// </summary>
    public void VisibilityPolygon(in Shape sight, Results<Vector2> points) => Fill(
        NotNull(points, nameof(points)),
        (sight.Raw, sight.Owner),
        static (raw, state, buffer) => kasuri_obstacles_visibility_polygon(raw, &state.Raw, (KasuriVec2*)buffer.Items, buffer.Capacity, buffer.Count, Error));

    /// <summary>
    /// Lists the obstacles near a region as convex polygons, in no particular order, for a controller of your own.
    /// Returns false if any other shape is near, such as a circle or a polygon of more than eight corners.
    /// </summary>
    public bool PolygonsIn(Aabb region, Results<ObstaclePolygon> polygons)
    {
        bool isComplete;
        Fill(
            NotNull(polygons, nameof(polygons)),
            (region, isComplete: (IntPtr)(&isComplete)),
            static (raw, state, buffer) =>
                kasuri_obstacles_polygons_in(raw, state.region, (KasuriObstaclePolygon*)buffer.Items, buffer.Capacity, buffer.Count, (bool*)state.isComplete, Error));
        return isComplete;
    }

    /// <summary>Lets <c>fixed</c> pin the filter's excluded colliders.</summary>
    internal ref Handle GetPinnableReference() => ref filter.GetPinnableReference();

    internal KasuriObstacles ToNative(Handle* pinned)
    {
        KasuriObstacles raw;
        Check(kasuri_obstacles_init(&raw, (nuint)sizeof(KasuriObstacles), Error));
        raw.map = map is null ? null : map.Raw;
        raw.world = world is null ? null : world.Raw;
        (raw.filter, raw.layers) = (filter.ToNative(pinned), Layers.Bits);
        return raw;
    }

    /// <summary>Checks a call's status, and keeps the map and the world alive until the call has returned.</summary>
    internal void Finish(KasuriStatus status, object? used = null)
    {
        GC.KeepAlive(used);
        Check(status, map, world);
    }

    private void Fill<T, TState>(Results<T> results, TState state, ListQuery<TState> query)
        where T : unmanaged
    {
        fixed (Handle* excluded = filter)
        {
            results.Fill(
                (owners: this, raw: ToNative(excluded), state, query),
                static (all, buffer, capacity, count) => all.query(&all.raw, all.state, new OutputBuffer(buffer, (int)capacity, count)));
        }
        Finish(KasuriStatus.Ok);
    }
}
