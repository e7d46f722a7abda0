namespace Kasuri;

/// <summary>
/// A collider that a ray or a moving shape hits, at a share of its motion. The normal leads towards the collider.
/// </summary>
public readonly record struct Hit(Handle Handle, float Time, Vector2 Normal, Vector2 Point);

/// <summary>The collider that is nearest to a shape, and its nearest point.</summary>
public readonly record struct Nearest(Handle Handle, float Distance, Vector2 Point);

public sealed unsafe partial class World
{
    /// <summary>
    /// The colliders on some layers that touch a shape, by handle. <c>except</c> leaves one out, such as the one
    /// who asks.
    /// </summary>
    public void Overlapping(in Shape shape, Mask layers, Results<Handle> handles, Handle except = default) => Given(handles, nameof(handles)).Fill(
        (world: this, raw: shape.Raw, shape.Owner, layers, except),
        static (state, room, capacity, count) =>
            kasuri_world_overlapping(state.world.Raw, &state.raw, state.layers.Bits, state.except.Bits, (ulong*)room, capacity, count, Error));

    /// <summary>
    /// Whether a collider lies on the way from <c>from</c> to <c>from + motion</c>, and the first that does.
    /// </summary>
    public bool Ray(Vector2 from, Vector2 motion, Mask layers, out Hit hit, Handle except = default)
    {
        bool found;
        Hit value = default;
        Check(kasuri_world_ray(Raw, from, motion, layers.Bits, except.Bits, &found, (KasuriHit*)&value, Error), this);
        hit = value;
        return found;
    }

    /// <summary>Every collider on that way, by time and then by handle.</summary>
    public void RayAll(Vector2 from, Vector2 motion, Mask layers, Results<Hit> hits, Handle except = default) => Given(hits, nameof(hits)).Fill(
        (world: this, from, motion, layers, except),
        static (state, room, capacity, count) =>
            kasuri_world_ray_all(state.world.Raw, state.from, state.motion, state.layers.Bits, state.except.Bits, (KasuriHit*)room, capacity, count, Error));

    /// <summary>Whether a shape hits a collider while it moves, and the first that it hits.</summary>
    public bool Cast(in Shape shape, Vector2 motion, Mask layers, out Hit hit, Handle except = default)
    {
        KasuriShape raw = shape.Raw;
        bool found;
        Hit value = default;
        Check(kasuri_world_cast(Raw, &raw, motion, layers.Bits, except.Bits, &found, (KasuriHit*)&value, Error), this, shape.Owner);
        hit = value;
        return found;
    }

    /// <summary>Every collider that it hits, by time and then by handle.</summary>
    public void CastAll(in Shape shape, Vector2 motion, Mask layers, Results<Hit> hits, Handle except = default) => Given(hits, nameof(hits)).Fill(
        (world: this, raw: shape.Raw, shape.Owner, motion, layers, except),
        static (state, room, capacity, count) =>
            kasuri_world_cast_all(state.world.Raw, &state.raw, state.motion, state.layers.Bits, state.except.Bits, (KasuriHit*)room, capacity, count, Error));

    /// <summary>Whether a collider is within a range of a shape, and the nearest. The range may be infinite.</summary>
    public bool Nearest(in Shape shape, float range, Mask layers, out Nearest nearest, Handle except = default)
    {
        KasuriShape raw = shape.Raw;
        bool found;
        Nearest value = default;
        Check(kasuri_world_nearest(Raw, &raw, range, layers.Bits, except.Bits, &found, (KasuriNearest*)&value, Error), this, shape.Owner);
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
