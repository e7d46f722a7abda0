namespace Kasuri;

/// <summary>
/// Tracks which entities are in which cell, for games with grid-based movement. An entity is identified by the game's
/// own id.
/// </summary>
public sealed unsafe class Occupants : NativeObject
{
    /// <summary>Creates an empty set of occupants.</summary>
    public Occupants()
        : base(Free)
    {
        KasuriOccupants* created;
        TakeOwnership(kasuri_occupants_new(&created, Error), &created);
    }

    private Occupants(ReadOnlySpan<byte> snapshot)
        : base(Free)
    {
        KasuriOccupants* created;
        fixed (byte* bytes = &FirstRef(snapshot))
        {
            TakeOwnership(kasuri_occupants_from_bytes(bytes, (nuint)snapshot.Length, &created, Error), &created);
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

    /// <summary>
    /// Creates an object from a snapshot. The restored object gives the same results as the original.
    /// </summary>
    public static Occupants FromBytes(ReadOnlySpan<byte> snapshot) => new(snapshot);

    /// <summary>Serializes this object to a snapshot, which all later versions can load.</summary>
    public byte[] ToBytes() => Results<byte>.Collect(this, static (self, buffer, capacity, count) => kasuri_occupants_to_bytes(self.Raw, (byte*)buffer, capacity, count, Error));

    /// <summary>Copies the state of <c>source</c> into this object, for rollback.</summary>
    public void CopyFrom(Occupants source) => Check(kasuri_occupants_copy(Raw, NotNull(source, nameof(source)).Raw, Error), this, source);

    /// <summary>Puts an occupant in a cell, and removes it from its previous cell.</summary>
    public void Place(long id, Cell cell) => Check(kasuri_occupants_place(Raw, (ulong)id, cell, Error), this);

    /// <summary>Removes an occupant. Returns false if the occupant was not in any cell.</summary>
    public bool Remove(long id) => CheckUnless(KasuriStatus.Stale, kasuri_occupants_remove(Raw, (ulong)id, Error), this);

    /// <summary>Gets the cell of an occupant. Returns false if the occupant is not in any cell.</summary>
    public bool TryGetCell(long id, out Cell cell)
    {
        bool found;
        Cell value = default;
        Check(kasuri_occupants_cell_of(Raw, (ulong)id, &found, (KasuriCell*)&value, Error), this);
        cell = value;
        return found;
    }

    /// <summary>Lists the occupants of a cell, in the order in which they arrived.</summary>
    public void At(Cell cell, Results<long> ids) => NotNull(ids, nameof(ids)).Fill(
        (occupants: this, cell),
        static (state, buffer, capacity, count) =>
            kasuri_occupants_at(state.occupants.Raw, state.cell, (ulong*)buffer, capacity, count, Error));

    /// <summary>Lists the cells that have two or more occupants, in row-major order.</summary>
    public void Shared(Results<Cell> cells) => NotNull(cells, nameof(cells)).Fill(
        this,
        static (self, buffer, capacity, count) => kasuri_occupants_shared(self.Raw, (KasuriCell*)buffer, capacity, count, Error));

    /// <summary>Removes all occupants.</summary>
    public void Clear() => Check(kasuri_occupants_clear(Raw, Error), this);

    private static void Free(IntPtr pointer) => kasuri_occupants_free((KasuriOccupants*)pointer);
}
