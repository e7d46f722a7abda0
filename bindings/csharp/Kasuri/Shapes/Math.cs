namespace Kasuri;

/// <summary>
/// A rotation, stored as the direction of the rotated +x axis. The vector does not have to be normalized, and the
/// default value is no rotation. An angle in radians converts to this type. A positive angle rotates +x towards +y.
/// </summary>
public readonly record struct Rotation(float Cos, float Sin)
{
    /// <summary>The angle in radians, from -π to π.</summary>
    public float Radians => kasuri_rotation_radians(this);

    /// <summary>The direction of the rotated +x axis, as a unit vector.</summary>
    public Vector2 Direction => kasuri_rotation_direction(this);

    /// <summary>Converts an angle in radians to a rotation.</summary>
    public static implicit operator Rotation(float radians) => FromRadians(radians);

    /// <summary>
    /// Returns the rotation by an angle in radians. Unlike <c>MathF</c>, this gives bit-identical results on every
    /// platform.
    /// </summary>
    public static Rotation FromRadians(float angle) => Of(kasuri_rotation_from_radians(angle));

    /// <summary>Returns the rotation by an angle in degrees. Multiples of 90 are exact.</summary>
    public static Rotation FromDegrees(float angle) => Of(kasuri_rotation_from_degrees(angle));

    private static Rotation Of(KasuriRotation rotation) => new(rotation.cos, rotation.sin);
}

/// <summary>A rigid transform: a rotation about the origin, followed by a translation.</summary>
public readonly record struct Pose(Vector2 Position, Rotation Rotation = default);

/// <summary>An axis-aligned bounding box (AABB), including its edges.</summary>
public readonly record struct Aabb(Vector2 Min, Vector2 Max);

/// <summary>A solid circle.</summary>
public readonly record struct Circle(Vector2 Center, float Radius);
