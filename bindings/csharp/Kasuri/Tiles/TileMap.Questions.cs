namespace Kasuri;

/// <summary>What an <see cref="Obstacle"/> is.</summary>
public enum ObstacleKind
{
    /// <summary>A cell of a tile map.</summary>
    Cell = (int)KASURI_OBSTACLE_CELL,

    /// <summary>A free-standing wall of a tile map.</summary>
    Shape = (int)KASURI_OBSTACLE_SHAPE,

    /// <summary>A collider of a world, which only a mover reports.</summary>
    Collider = (int)KASURI_OBSTACLE_COLLIDER,
}

/// <summary>A wall, or a collider that has blocked a mover. What does not apply is the default.</summary>
public readonly record struct Obstacle
{
    private ulong Id { get; }

    /// <summary>The cell.</summary>
    public Cell Cell { get; }

    /// <summary>What it is.</summary>
    public ObstacleKind Kind { get; }

    /// <summary>The tile of a cell or a free-standing wall.</summary>
    public Tile Tile { get; }

    /// <summary>The free-standing wall.</summary>
    public WallId WallId => new(Kind == ObstacleKind.Shape ? Id : 0);

    /// <summary>The collider.</summary>
    public Handle Collider => new(Kind == ObstacleKind.Collider ? Id : 0);
}

/// <summary>A wall that a ray, a moving shape or a bullet hits.</summary>
public readonly record struct WallHit
{
    /// <summary>The wall.</summary>
    public Obstacle Wall { get; }

    /// <summary>The share of the motion that has been made by then, from 0 to 1.</summary>
    public float Time { get; }

    /// <summary>A unit vector from the moving shape towards the wall.</summary>
    public Vector2 Normal { get; }

    /// <summary>Where they touch.</summary>
    public Vector2 Point { get; }
}

/// <summary>A bullet, and the first wall that it hits.</summary>
public readonly record struct BulletWallHit
{
    /// <summary>Its index, or in a pool its id.</summary>
    public long Bullet { get; }

    /// <summary>The wall, and when and where.</summary>
    public WallHit Hit { get; }
}

public sealed unsafe partial class TileMap
{
    /// <summary>
    /// Whether a shape touches a wall that blocks some layers, and the first that it touches. One-way faces do not
    /// count.
    /// </summary>
    public bool FirstOverlapping(in Shape shape, Mask layers, out Obstacle wall)
    {
        KasuriShape raw = shape.Raw;
        bool found;
        Obstacle value = default;
        Check(kasuri_tile_map_first_overlapping(Raw, &raw, layers.Bits, &found, (KasuriObstacle*)&value, Error), this, shape.Owner);
        wall = value;
        return found;
    }

    /// <summary>All walls that it touches: cells by y and then x, and then free-standing walls.</summary>
    public void Overlapping(in Shape shape, Mask layers, Results<Obstacle> walls) => Given(walls, nameof(walls)).Fill(
        (map: this, raw: shape.Raw, shape.Owner, layers),
        static (state, room, capacity, count) =>
            kasuri_tile_map_overlapping(state.map.Raw, &state.raw, state.layers.Bits, (KasuriObstacle*)room, capacity, count, Error));

    /// <summary>
    /// Whether a wall lies on the way from <c>from</c> to <c>from + motion</c>, and the first that does.
    /// </summary>
    public bool Ray(Vector2 from, Vector2 motion, Mask layers, out WallHit hit)
    {
        bool found;
        WallHit value = default;
        Check(kasuri_tile_map_ray(Raw, from, motion, layers.Bits, &found, (KasuriWallHit*)&value, Error), this);
        hit = value;
        return found;
    }

    /// <summary>
    /// Whether a shape hits a wall while it moves, and the first. One that starts in touch hits at time 0, so move
    /// bodies with a <see cref="Mover"/>.
    /// </summary>
    public bool Cast(in Shape shape, Vector2 motion, Mask layers, out WallHit hit)
    {
        KasuriShape raw = shape.Raw;
        bool found;
        WallHit value = default;
        Check(kasuri_tile_map_cast(Raw, &raw, motion, layers.Bits, &found, (KasuriWallHit*)&value, Error), this, shape.Owner);
        hit = value;
        return found;
    }

    /// <summary>Whether the line between two points touches no wall. It is the same both ways.</summary>
    public bool LineOfSight(Vector2 a, Vector2 b, Mask layers)
    {
        bool value;
        Check(kasuri_tile_map_line_of_sight(Raw, a, b, layers.Bits, &value, Error), this);
        return value;
    }

    /// <summary>Each bullet that hits a wall, in order, with the first wall that it hits.</summary>
    public void Scan(Bullets bullets, Mask layers, Results<BulletWallHit> hits) => Given(hits, nameof(hits)).Fill(
        bullets,
        default,
        (map: this, layers),
        static (state, list, _) => kasuri_tile_map_scan(
            state.Given.map.Raw, list, state.Given.layers.Bits, (KasuriBulletWallHit*)state.Room.Items, state.Room.Capacity, state.Room.Count, Error));
}
