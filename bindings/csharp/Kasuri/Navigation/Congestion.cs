namespace Kasuri;

/// <summary>
/// Where the agents of a crowd stood at one moment. A flow field that knows this leads them around their own queues. It
/// is a part of the game's state: roll it back and save it with the crowd.
/// </summary>
public sealed unsafe class Congestion : NativeObject
{
    /// <summary>Creates a congestion with no agents.</summary>
    public Congestion()
        : base(Free)
    {
        KasuriCongestion* created;
        TakeOwnership(kasuri_congestion_new(&created, Error), &created);
    }

    private Congestion(ReadOnlySpan<byte> snapshot)
        : base(Free)
    {
        KasuriCongestion* created;
        fixed (byte* bytes = &FirstRef(snapshot))
        {
            TakeOwnership(kasuri_congestion_from_bytes(bytes, (nuint)snapshot.Length, &created, Error), &created);
        }
    }

    internal KasuriCongestion* Raw => (KasuriCongestion*)Pointer;

    /// <summary>
    /// Creates an object from a snapshot. The restored object gives the same results as the original.
    /// </summary>
    public static Congestion FromBytes(ReadOnlySpan<byte> snapshot) => new(snapshot);

    /// <summary>Serializes this object to a snapshot, which all later versions can load.</summary>
    public byte[] ToBytes() => Results<byte>.Collect(this, static (self, buffer, capacity, count) => kasuri_congestion_to_bytes(self.Raw, (byte*)buffer, capacity, count, Error));

    /// <summary>Copies the state of <c>source</c> into this object, for rollback.</summary>
    public void CopyFrom(Congestion source) => Check(kasuri_congestion_copy(Raw, NotNull(source, nameof(source)).Raw, Error), this, source);

    /// <summary>
    /// Records where a crowd stands now. A flow field then searches again, so call this about four times a second.
    /// </summary>
    public void Measure(Crowd crowd) => Check(kasuri_congestion_measure(Raw, NotNull(crowd, nameof(crowd)).Raw, Error), this, crowd);

    /// <summary>Subtracts an offset from every position. Pass the result of <see cref="Space.ShiftOrigin"/>.</summary>
    public void ShiftOrigin(Vector2 shift) => Check(kasuri_congestion_shift_origin(Raw, shift, Error), this);

    private static void Free(IntPtr pointer) => kasuri_congestion_free((KasuriCongestion*)pointer);
}
