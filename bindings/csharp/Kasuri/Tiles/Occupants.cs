namespace Kasuri;

/// <summary>Who is in which cell, by the game's own ids, for games that move cell by cell.</summary>
public sealed unsafe class Occupants : NativeObject
{
    /// <summary>Nobody is anywhere.</summary>
    public Occupants()
        : base(Free)
    {
        KasuriOccupants* made;
        Own(kasuri_occupants_new(&made, Error), &made);
    }

    private Occupants(ReadOnlySpan<byte> snapshot)
        : base(Free)
    {
        KasuriOccupants* made;
        fixed (byte* bytes = &Start(snapshot))
        {
            Own(kasuri_occupants_from_bytes(bytes, (nuint)snapshot.Length, &made, Error), &made);
        }
    }

    /// <summary>The number of occupants.</summary>
    public int Count
    {
        get
        {
            nuint value;
            Check(kasuri_occupants_count(Raw, &value, Error), this);
            return (int)value;
        }
    }

    internal KasuriOccupants* Raw => (KasuriOccupants*)Pointer;

    /// <summary>Makes one from its snapshot. It goes on with the same results.</summary>
    public static Occupants FromBytes(ReadOnlySpan<byte> snapshot) => new(snapshot);

    /// <summary>A snapshot, which every later version can load.</summary>
    public byte[] ToBytes() => Results<byte>.Collect(this, static (own, room, capacity, count) => kasuri_occupants_to_bytes(own.Raw, (byte*)room, capacity, count, Error));

    /// <summary>Makes this a copy of another, for rollback.</summary>
    public void CopyFrom(Occupants source) => Check(kasuri_occupants_copy(Raw, Given(source, nameof(source)).Raw, Error), this, source);

    /// <summary>Puts an occupant in a cell, and takes it out of the one that it was in.</summary>
    public void Place(long id, Cell cell) => Check(kasuri_occupants_place(Raw, (ulong)id, cell, Error), this);

    /// <summary>Takes an occupant out, and says whether it was in a cell.</summary>
    public bool Remove(long id) => Unless(KasuriStatus.Stale, kasuri_occupants_remove(Raw, (ulong)id, Error), this);

    /// <summary>Whether an occupant is in a cell, and which.</summary>
    public bool TryGetCell(long id, out Cell cell)
    {
        bool found;
        Cell value = default;
        Check(kasuri_occupants_cell_of(Raw, (ulong)id, &found, (KasuriCell*)&value, Error), this);
        cell = value;
        return found;
    }

    /// <summary>The occupants of a cell, in the order in which they arrived.</summary>
    public void At(Cell cell, Results<long> ids) => Given(ids, nameof(ids)).Fill(
        (occupants: this, cell),
        static (state, room, capacity, count) =>
            kasuri_occupants_at(state.occupants.Raw, state.cell, (ulong*)room, capacity, count, Error));

    /// <summary>The cells that have two or more occupants, by y and then x.</summary>
    public void Shared(Results<Cell> cells) => Given(cells, nameof(cells)).Fill(
        this,
        static (own, room, capacity, count) => kasuri_occupants_shared(own.Raw, (KasuriCell*)room, capacity, count, Error));

    /// <summary>Takes everybody out.</summary>
    public void Clear() => Check(kasuri_occupants_clear(Raw, Error), this);

    private static void Free(IntPtr pointer) => kasuri_occupants_free((KasuriOccupants*)pointer);
}
