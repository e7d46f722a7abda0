namespace Kasuri;

/// <summary>A hit on a wall, a collider or a body.</summary>
public readonly record struct ObstacleHit
{
    /// <summary>What was hit.</summary>
    public Obstacle Obstacle { get; }

    /// <summary>The time of impact, as a fraction of the motion from 0 to 1.</summary>
    public float Time { get; }

    /// <summary>
    /// The unit normal from the moving shape into the obstacle. This is the opposite of the obstacle's surface normal,
    /// so on the ground it points down.
    /// </summary>
    public Vector2 Normal { get; }

    /// <summary>The contact point at the time of impact.</summary>
    public Vector2 Point { get; }
}

/// <summary>A bullet, and the first wall, collider or body that it hits.</summary>
public readonly record struct BulletObstacleHit
{
    /// <summary>The bullet's index, or its id if it is in a pool or a crowd.</summary>
    public long Bullet { get; }

    /// <summary>The obstacle, the time of impact and the contact.</summary>
    public ObstacleHit Hit { get; }
}

/// <summary>The wall, collider or body that is closest to a shape.</summary>
public readonly record struct NearestObstacle
{
    /// <summary>The closest obstacle.</summary>
    public Obstacle Obstacle { get; }

    /// <summary>The distance between the shape and the obstacle. It is 0 if they touch or overlap.</summary>
    public float Distance { get; }

    /// <summary>The point of the obstacle that is closest to the shape.</summary>
    public Vector2 Point { get; }
}

/// <summary>The line segment from A to B.</summary>
public readonly record struct Segment(Vector2 A, Vector2 B);

/// <summary>One segment of an obstacle's outline.</summary>
public readonly record struct ObstacleLine
{
    /// <summary>The obstacle that the segment belongs to.</summary>
    public Obstacle Obstacle { get; }

    /// <summary>The segment, in world space.</summary>
    public Segment Segment { get; }

    /// <summary>True if the obstacle is one-way.</summary>
    public bool IsOneWay { get; }
}

/// <summary>An obstacle as a convex polygon.</summary>
public readonly record struct ObstaclePolygon
{
    /// <summary>The obstacle.</summary>
    public Obstacle Obstacle { get; }

    private CornerList Corners { get; }

    /// <summary>The number of corners, which is at most 8.</summary>
    public int CornerCount { get; }

    /// <summary>The direction of a one-way face, or zero if the polygon blocks from all sides.</summary>
    public Vector2 OneWayTowards { get; }

    /// <summary>Gets a corner in world space. The corners turn from +x towards +y.</summary>
    public unsafe Vector2 Corner(int index)
    {
        CornerList corners = Corners;
        return new Span<Vector2>(&corners, CornerCount)[index];
    }

    private readonly record struct CornerList(Vector2 A, Vector2 B, Vector2 C, Vector2 D, Vector2 E, Vector2 F, Vector2 G, Vector2 H);
}
