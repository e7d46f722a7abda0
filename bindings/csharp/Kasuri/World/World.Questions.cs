namespace Kasuri;

/// <summary>A collider that a ray or a moving shape hits.</summary>
public readonly record struct Hit
{
    /// <summary>The collider.</summary>
    public Handle Handle { get; }

    /// <summary>The share of the motion that has been made by then, from 0 to 1.</summary>
    public float Time { get; }

    /// <summary>A unit vector from the moving shape towards the collider.</summary>
    public Vector2 Normal { get; }

    /// <summary>Where they touch.</summary>
    public Vector2 Point { get; }
}

/// <summary>The collider that is nearest to a shape.</summary>
public readonly record struct Nearest
{
    /// <summary>The collider.</summary>
    public Handle Handle { get; }

    /// <summary>The distance between the two, which is 0 if they touch.</summary>
    public float Distance { get; }

    /// <summary>The point of the collider that is nearest to the shape.</summary>
    public Vector2 Point { get; }
}

public sealed unsafe partial class World
{
    /// <summary>The colliders that pass a filter and touch a shape, by handle.</summary>
    public void Overlapping(in Shape shape, Filter filter, Results<Handle> handles) => Given(handles, nameof(handles)).Fill(
        (world: this, raw: shape.Raw, shape.Owner, filter),
        static (state, room, capacity, count) =>
            kasuri_world_overlapping(state.world.Raw, &state.raw, state.filter, (ulong*)room, capacity, count, Error));

    /// <summary>
    /// Whether a collider lies on the way from <c>from</c> to <c>from + motion</c>, and the first that does.
    /// </summary>
    public bool Ray(Vector2 from, Vector2 motion, Filter filter, out Hit hit)
    {
        bool found;
        Hit value = default;
        Check(kasuri_world_ray(Raw, from, motion, filter, &found, (KasuriHit*)&value, Error), this);
        hit = value;
        return found;
    }

    /// <summary>Every collider on that way, by time and then by handle.</summary>
    public void RayAll(Vector2 from, Vector2 motion, Filter filter, Results<Hit> hits) => Given(hits, nameof(hits)).Fill(
        (world: this, from, motion, filter),
        static (state, room, capacity, count) =>
            kasuri_world_ray_all(state.world.Raw, state.from, state.motion, state.filter, (KasuriHit*)room, capacity, count, Error));

    /// <summary>Whether a shape hits a collider while it moves, and the first that it hits.</summary>
    public bool Cast(in Shape shape, Vector2 motion, Filter filter, out Hit hit)
    {
        KasuriShape raw = shape.Raw;
        bool found;
        Hit value = default;
        Check(kasuri_world_cast(Raw, &raw, motion, filter, &found, (KasuriHit*)&value, Error), this, shape.Owner);
        hit = value;
        return found;
    }

    /// <summary>Every collider that it hits, by time and then by handle.</summary>
    public void CastAll(in Shape shape, Vector2 motion, Filter filter, Results<Hit> hits) => Given(hits, nameof(hits)).Fill(
        (world: this, raw: shape.Raw, shape.Owner, motion, filter),
        static (state, room, capacity, count) =>
            kasuri_world_cast_all(state.world.Raw, &state.raw, state.motion, state.filter, (KasuriHit*)room, capacity, count, Error));

    /// <summary>Whether a collider is within a range of a shape, and the nearest. The range may be infinite.</summary>
    public bool Nearest(in Shape shape, float range, Filter filter, out Nearest nearest)
    {
        KasuriShape raw = shape.Raw;
        bool found;
        Nearest value = default;
        Check(kasuri_world_nearest(Raw, &raw, range, filter, &found, (KasuriNearest*)&value, Error), this, shape.Owner);
        nearest = value;
        return found;
    }

    /// <summary>Whether two colliders touch where they now are, whatever their layers, and how.</summary>
    public bool Contact(Handle a, Handle b, out Contact contact)
    {
        bool found;
        Contact value = default;
        Check(kasuri_world_contact(Raw, a.Bits, b.Bits, &found, (KasuriContact*)&value, Error), this);
        contact = value;
        return found;
    }
}
