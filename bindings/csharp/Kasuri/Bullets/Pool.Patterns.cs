namespace Kasuri;

public sealed unsafe partial class Pool
{
    /// <summary>
    /// Defines a kind of bullet. Its shape lies around (0, 0) and faces +x. If <c>facing</c> is null, the shape turns
    /// to point along the bullet's velocity. Otherwise it always has that rotation.
    /// </summary>
    public BulletKind Define(in Shape shape, Rotation? facing = null)
    {
        KasuriShape raw = shape.Raw;
        KasuriRotation rotation = facing.GetValueOrDefault();
        ushort kind;
        Check(kasuri_pool_define(Raw, &raw, facing is null ? null : &rotation, &kind, Error), this, shape.Owner);
        return new BulletKind(kind);
    }

    /// <summary>Adds a steered bullet, and returns its id.</summary>
    public long Spawn(Bullet bullet, Steering steering) => SpawnRing(bullet, 1, steering);

    /// <summary>
    /// Adds <c>count</c> copies of a bullet, whose velocities are spread evenly over a full turn. The first has the
    /// bullet's own velocity. Returns the first of their consecutive ids, or 0 if there are none.
    /// </summary>
    public long SpawnRing(Bullet bullet, int count, Steering steering = default)
    {
        ulong first;
        Check(kasuri_pool_spawn_ring(Raw, (KasuriBullet*)&bullet, (KasuriSteering*)&steering, Unsigned(count, nameof(count)), &first, Error), this);
        return (long)first;
    }

    /// <summary>
    /// The same as <see cref="SpawnRing"/>, but the velocities are spread evenly around the bullet's own. <c>spread</c>
    /// is the angle from the first to the last, in radians.
    /// </summary>
    public long SpawnFan(Bullet bullet, int count, float spread, Steering steering = default)
    {
        ulong first;
        Check(kasuri_pool_spawn_fan(Raw, (KasuriBullet*)&bullet, (KasuriSteering*)&steering, Unsigned(count, nameof(count)), spread, &first, Error), this);
        return (long)first;
    }

    /// <summary>Gets the steering of the bullet that has this id.</summary>
    public Steering GetSteering(long id)
    {
        Steering value;
        Check(kasuri_pool_steering(Raw, (ulong)id, (KasuriSteering*)&value, Error), this);
        return value;
    }

    /// <summary>Replaces the steering of the bullet that has this id.</summary>
    public void SetSteering(long id, Steering steering) => Check(kasuri_pool_set_steering(Raw, (ulong)id, (KasuriSteering*)&steering, Error), this);

    /// <summary>
    /// Sets the points that bullets with a homing rate turn towards, until the next call. Each bullet takes the
    /// nearest.
    /// </summary>
    public void SetHomingTargets(ReadOnlySpan<Vector2> targets)
    {
        fixed (Vector2* first = &FirstRef(targets))
        {
            Check(kasuri_pool_set_homing_targets(Raw, (KasuriVec2*)first, (nuint)targets.Length, Error), this);
        }
    }

    /// <summary>Subtracts an offset from all positions and homing targets. Pass the result of <see cref="Space.ShiftOrigin"/>.</summary>
    public void ShiftOrigin(Vector2 shift) => Check(kasuri_pool_shift_origin(Raw, shift, Error), this);
}
