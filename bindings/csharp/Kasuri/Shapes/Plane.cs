namespace Kasuri;

/// <summary>
/// A turn, as the direction that +x takes. Any length will do, and the default is no turn. An angle in radians
/// converts to it. A positive one turns +x towards +y.
/// </summary>
public readonly record struct Rotation(float Cos, float Sin)
{
    /// <summary>The angle, from -π to π.</summary>
    public float Radians => kasuri_rotation_radians(this);

    /// <summary>Where +x points after the turn, as a unit vector.</summary>
    public Vector2 Direction => kasuri_rotation_direction(this);

    /// <summary>A turn by an angle in radians.</summary>
    public static implicit operator Rotation(float radians) => FromRadians(radians);

    /// <summary>A turn by an angle in radians. Unlike <c>MathF</c>, it has the same bits on every platform.</summary>
    public static Rotation FromRadians(float angle) => Of(kasuri_rotation_from_radians(angle));

    /// <summary>A turn by an angle in degrees. Multiples of 90 are exact.</summary>
    public static Rotation FromDegrees(float angle) => Of(kasuri_rotation_from_degrees(angle));

    private static Rotation Of(KasuriRotation turn) => new(turn.cos, turn.sin);
}

/// <summary>Where a shape is put: turned about the origin, and then moved.</summary>
public readonly record struct Pose(Vector2 Position, Rotation Rotation = default);

/// <summary>An axis-aligned box, edges included.</summary>
public readonly record struct Aabb(Vector2 Min, Vector2 Max);

/// <summary>Everything within a radius of a centre.</summary>
public readonly record struct Circle(Vector2 Center, float Radius);
