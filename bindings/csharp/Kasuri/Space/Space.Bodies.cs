namespace Kasuri;

public sealed unsafe partial class Space
{
    /// <summary>Gets the state of a body.</summary>
    public BodyState GetState(Handle handle)
    {
        BodyState value;
        Check(kasuri_space_state(Raw, handle.Bits, (KasuriBodyState*)&value, Error), this);
        return value;
    }

    /// <summary>Gets a body's position in world space, even if it is attached.</summary>
    public Vector2 GetPosition(Handle handle)
    {
        Vector2 value;
        Check(kasuri_space_position(Raw, handle.Bits, (KasuriVec2*)&value, Error), this);
        return value;
    }

    /// <summary>Reports whether a platformer stood on a floor after its last move.</summary>
    public bool IsOnFloor(Handle handle) => GetState(handle).IsOnFloor;

    /// <summary>Gets a body's shape in world space. For a polygon or a beam, this allocates an object.</summary>
    public Shape GetShape(Handle handle)
    {
        KasuriShape value;
        Check(kasuri_space_shape(Raw, handle.Bits, &value, Error), this);
        return Shape.Adopt(value);
    }

    /// <summary>Gets a body's shape in local space. For a polygon or a beam, this allocates an object.</summary>
    public Shape GetLocalShape(Handle handle)
    {
        KasuriShape value;
        Check(kasuri_space_local_shape(Raw, handle.Bits, &value, Error), this);
        return Shape.Adopt(value);
    }

    /// <summary>Replaces a body's shape, in local space.</summary>
    public void SetShape(Handle handle, in Shape shape)
    {
        KasuriShape raw = shape.Raw;
        Check(kasuri_space_set_shape(Raw, handle.Bits, &raw, Error), this, shape.Owner);
    }

    /// <summary>
    /// Reports whether an actor would be inside nothing that blocks it, if it had this shape in local space. Use it to
    /// learn whether a crouching actor can stand up. It is false for any other body.
    /// </summary>
    public bool HasRoomFor(Handle handle, in Shape shape)
    {
        KasuriShape raw = shape.Raw;
        bool value;
        Check(kasuri_space_has_room_for(Raw, handle.Bits, &raw, &value, Error), this, shape.Owner);
        return value;
    }

    /// <summary>
    /// Puts a body somewhere else. It meets nothing on the way, pushes and carries nothing, and leaves its floor. If an
    /// actor ends up inside something, its next move pushes it out.
    /// </summary>
    public void Teleport(Handle handle, Vector2 position) =>
        Check(kasuri_space_teleport(Raw, handle.Bits, position, Error), this);

    /// <summary>
    /// Sets a body's rotation. Its attached sensors turn with it. Rotation is not swept, and pushes nothing.
    /// </summary>
    public void SetRotation(Handle handle, Rotation rotation) =>
        Check(kasuri_space_set_rotation(Raw, handle.Bits, rotation, Error), this);

    /// <summary>Sets an attached sensor's position and rotation, relative to its parent.</summary>
    public void SetOffset(Handle handle, Pose offset) =>
        Check(kasuri_space_set_offset(Raw, handle.Bits, offset, Error), this);

    /// <summary>Sets the layer that a body is on, from 0 to 31.</summary>
    public void SetLayer(Handle handle, int layer) =>
        Check(kasuri_space_set_layer(Raw, handle.Bits, Unsigned(layer, nameof(layer)), Error), this);

    /// <summary>Sets the layers of the bodies that a body meets.</summary>
    public void SetMask(Handle handle, Mask mask) =>
        Check(kasuri_space_set_mask(Raw, handle.Bits, mask.Bits, Error), this);

    /// <summary>Sets a body's user data.</summary>
    public void SetUser(Handle handle, long user) =>
        Check(kasuri_space_set_user(Raw, handle.Bits, (ulong)user, Error), this);

    /// <summary>
    /// Switches a body on or off. While it is off, it and its attached sensors block nothing, push nothing, make no
    /// events and are in no query. It can still move.
    /// </summary>
    public void SetEnabled(Handle handle, bool enabled) =>
        Check(kasuri_space_set_enabled(Raw, handle.Bits, enabled, Error), this);

    /// <summary>Sets a solid's one-way direction. With zero, it blocks from all sides.</summary>
    public void SetOneWay(Handle handle, Vector2 direction) =>
        Check(kasuri_space_set_one_way(Raw, handle.Bits, direction, Error), this);

    /// <summary>Sets the layers of the actors that block an actor.</summary>
    public void SetBlockedByActors(Handle handle, Mask layers) =>
        Check(kasuri_space_set_blocked_by_actors(Raw, handle.Bits, layers.Bits, Error), this);

    /// <summary>Makes the walls of these layers block an actor or a pushable body, in place of those of its own layer.</summary>
    public void SetBlockedByWalls(Handle handle, Mask layers) =>
        Check(kasuri_space_set_blocked_by_walls(Raw, handle.Bits, layers.Bits, Error), this);

    /// <summary>Sets whether an actor pushes pushable bodies.</summary>
    public void SetPushes(Handle handle, bool pushes) =>
        Check(kasuri_space_set_pushes(Raw, handle.Bits, pushes, Error), this);

    /// <summary>
    /// Sets an actor's settings as a platformer. With null, it moves freely, as on a ladder or in water.
    /// </summary>
    public void SetPlatformer(Handle handle, Platformer? platformer) =>
        Check(kasuri_space_set_platformer(Raw, handle.Bits, Platformer.RawOf(platformer), Error), this);
}
