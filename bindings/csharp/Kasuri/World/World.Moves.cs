namespace Kasuri;

public sealed unsafe partial class World
{
    /// <summary>A collider's position and rotation.</summary>
    public Pose GetPose(Handle handle)
    {
        Pose value;
        Check(kasuri_world_pose(Raw, handle.Bits, (KasuriPose*)&value, Error), this);
        return value;
    }

    /// <summary>Moves a collider's origin. For many, <see cref="SetPositions"/> is quicker.</summary>
    public void SetPosition(Handle handle, Vector2 position) =>
        Check(kasuri_world_set_position(Raw, handle.Bits, position, Error), this);

    /// <summary>Turns a collider about its own origin.</summary>
    public void SetRotation(Handle handle, Rotation rotation) =>
        Check(kasuri_world_set_rotation(Raw, handle.Bits, rotation, Error), this);

    /// <summary>Moves and turns a collider.</summary>
    public void SetPose(Handle handle, Pose pose) => Check(kasuri_world_set_pose(Raw, handle.Bits, pose, Error), this);

    /// <summary>Moves a collider without a sweep, so that it meets nothing on the way.</summary>
    public void Teleport(Handle handle, Vector2 position) =>
        Check(kasuri_world_teleport(Raw, handle.Bits, position, Error), this);

    /// <summary>
    /// Makes a point the new (0, 0). <see cref="TileMap.ShiftOrigin"/> does this together with a map.
    /// </summary>
    public void ShiftOrigin(Vector2 origin) => Check(kasuri_world_shift_origin(Raw, origin, Error), this);

    /// <summary>Moves many colliders: all of them, or if it throws none.</summary>
    public void SetPositions(Field<Handle> handles, Positions positions) => Move(handles, positions, default);

    /// <summary>The same, and turns each to an angle in radians.</summary>
    public void SetPoses(Field<Handle> handles, Positions positions, Field<float> angles) => Move(handles, positions, angles);

    private void Move(Field<Handle> handles, Positions positions, Field<float> angles)
    {
        fixed (void* firstHandle = &Start(handles.First), firstX = &Start(positions.X.First), firstY = &Start(positions.Y.First), firstAngle = &Start(angles.First))
        {
            int length = -1;
            KasuriField ids = handles.Pinned(firstHandle, &handles.Shared, ref length);
            KasuriField x = positions.X.Pinned(firstX, &positions.X.Shared, ref length);
            KasuriField y = positions.Y.Pinned(firstY, &positions.Y.Shared, ref length);
            KasuriField angle = angles.Pinned(firstAngle, &angles.Shared, ref length);
            nuint count = (nuint)Math.Abs(length);
            KasuriStatus status = angles.IsGiven
                ? kasuri_world_set_poses(Raw, count, ids, x, y, angle, Error)
                : kasuri_world_set_positions(Raw, count, ids, x, y, Error);
            Check(status, this);
        }
    }
}
