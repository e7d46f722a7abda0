namespace Kasuri;

public sealed unsafe partial class World
{
    /// <summary>Gets a collider's position and rotation.</summary>
    public Pose GetPose(Handle handle)
    {
        Pose value;
        Check(kasuri_world_pose(Raw, handle.Bits, (KasuriPose*)&value, Error), this);
        return value;
    }

    /// <summary>
    /// Sets a collider's position. This is the position of its local origin, which is not always the centre of its
    /// shape. For many colliders, <see cref="SetPositions"/> is faster.
    /// </summary>
    public void SetPosition(Handle handle, Vector2 position) =>
        Check(kasuri_world_set_position(Raw, handle.Bits, position, Error), this);

    /// <summary>Sets a collider's rotation about its local origin.</summary>
    public void SetRotation(Handle handle, Rotation rotation) =>
        Check(kasuri_world_set_rotation(Raw, handle.Bits, rotation, Error), this);

    /// <summary>Sets a collider's position and rotation.</summary>
    public void SetPose(Handle handle, Pose pose) => Check(kasuri_world_set_pose(Raw, handle.Bits, pose, Error), this);

    /// <summary>
    /// Sets a collider's position without a sweep, so that it hits nothing between the old and the new position.
    /// </summary>
    public void Teleport(Handle handle, Vector2 position) =>
        Check(kasuri_world_teleport(Raw, handle.Bits, position, Error), this);

    /// <summary>
    /// Subtracts <c>origin</c> from every position, so that it becomes the new (0, 0).
    /// <see cref="TileMap.ShiftOrigin"/> shifts a world and a tile map together.
    /// </summary>
    public void ShiftOrigin(Vector2 origin) => Check(kasuri_world_shift_origin(Raw, origin, Error), this);

    /// <summary>Sets the positions of many colliders. If this throws, no collider moves.</summary>
    public void SetPositions(Field<Handle> handles, Positions positions) => Move(handles, positions, default);

    /// <summary>
    /// Sets the positions and rotations of many colliders. Angles are in radians. If this throws, no collider moves.
    /// </summary>
    public void SetPoses(Field<Handle> handles, Positions positions, Field<float> angles) => Move(handles, positions, angles);

    private void Move(Field<Handle> handles, Positions positions, Field<float> angles)
    {
        fixed (void* firstHandle = &FirstRef(handles.First), firstX = &FirstRef(positions.X.First), firstY = &FirstRef(positions.Y.First), firstAngle = &FirstRef(angles.First))
        {
            int length = -1;
            KasuriField ids = handles.ToNative(firstHandle, &handles.Shared, ref length);
            KasuriField x = positions.X.ToNative(firstX, &positions.X.Shared, ref length);
            KasuriField y = positions.Y.ToNative(firstY, &positions.Y.Shared, ref length);
            KasuriField angle = angles.ToNative(firstAngle, &angles.Shared, ref length);
            nuint count = (nuint)Math.Abs(length);
            KasuriStatus status = angles.IsSet
                ? kasuri_world_set_poses(Raw, count, ids, x, y, angle, Error)
                : kasuri_world_set_positions(Raw, count, ids, x, y, Error);
            Check(status, this);
        }
    }
}
