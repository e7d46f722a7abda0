namespace Kasuri;

/// <summary>Identifies a dungeon that <see cref="Placements"/> has added. The default value refers to none.</summary>
public readonly record struct PlacementId(ulong Bits);

/// <summary>
/// The dungeons that have been added to one tile map or space, such as the levels around the hero. Every dungeon
/// numbers its tiles in its own way, so this matches them up with the map's. It also remembers what each dungeon has
/// covered.
/// </summary>
/// <example><code>
/// using var map = new TileMap(new(16, 16));
/// using var placements = new Placements();
/// using Dungeon cellar = Dungeon.FromBytes(System.Text.Encoding.UTF8.GetBytes("#.#"));
/// placements.Add(map, cellar, new(160, 0));
/// Console.WriteLine(map[12, 0] == Tile.Wall); // True
/// </code></example>
public sealed unsafe class Placements : NativeObject
{
    /// <summary>
    /// Creates empty placements. If the map or the space was made from a dungeon, pass that as <c>upon</c>, so that its
    /// tiles are used again.
    /// </summary>
    public Placements(Dungeon? upon = null)
        : base(Free)
    {
        KasuriPlacements* created;
        TakeOwnership(kasuri_placements_new(upon is null ? null : upon.Raw, &created, Error), &created, upon);
    }

    private Placements(ReadOnlySpan<byte> snapshot)
        : base(Free)
    {
        KasuriPlacements* created;
        fixed (byte* bytes = &FirstRef(snapshot))
        {
            TakeOwnership(kasuri_placements_from_bytes(bytes, (nuint)snapshot.Length, &created, Error), &created);
        }
    }

    /// <summary>
    /// Creates an object from a snapshot. The restored object gives the same results as the original.
    /// </summary>
    public static Placements FromBytes(ReadOnlySpan<byte> snapshot) => new(snapshot);

    /// <summary>Serializes this object to a snapshot, which all later versions can load.</summary>
    public byte[] ToBytes() => Results<byte>.Collect(this, static (self, buffer, capacity, count) => kasuri_placements_to_bytes(self.Raw, (byte*)buffer, capacity, count, Error));

    private KasuriPlacements* Raw => (KasuriPlacements*)Pointer;

    /// <summary>Copies <c>source</c> into this object. For rollback, copy the map or the space along with it.</summary>
    public void CopyFrom(Placements source) => Check(kasuri_placements_copy(Raw, NotNull(source, nameof(source)).Raw, Error), this, source);

    /// <summary>
    /// Adds a dungeon's cells and wall objects to a map, with its position (0, 0) at <c>offset</c>. Its cells replace
    /// the map's, floor included. If they do not line up with the map's, its walls become free-standing. If <c>map</c>
    /// is <see cref="Space.Walls"/>, each shape of a trigger also becomes a sensor, whose user value is its index in
    /// <see cref="Dungeon.Objects"/>.
    /// </summary>
    public PlacementId Add(TileMap map, Dungeon dungeon, Vector2 offset)
    {
        ulong id;
        Check(kasuri_placements_add(Raw, NotNull(map, nameof(map)).Raw, NotNull(dungeon, nameof(dungeon)).Raw, offset, &id, Error), this, map);
        GC.KeepAlive(dungeon);
        return new PlacementId(id);
    }

    /// <summary>
    /// Removes a dungeon from the map that it was added to, along with its sensors. Its cells get back what was there
    /// before, unless a later dungeon covers them. Returns false if it was already removed.
    /// </summary>
    public bool Remove(TileMap map, PlacementId id)
    {
        KasuriStatus status = kasuri_placements_remove(Raw, NotNull(map, nameof(map)).Raw, id.Bits, Error);
        GC.KeepAlive(map);
        return CheckUnless(KasuriStatus.Stale, status, this);
    }

    /// <summary>Lists the sensors that were added to a space with a dungeon.</summary>
    public void Sensors(PlacementId id, Results<Handle> sensors) => NotNull(sensors, nameof(sensors)).Fill(
        (self: this, id),
        static (state, buffer, capacity, count) => kasuri_placements_sensors(state.self.Raw, state.id.Bits, (ulong*)buffer, capacity, count, Error));

    /// <summary>
    /// Gets the map's number for the first tile that has this name. Returns false if no dungeon has brought one.
    /// </summary>
    public bool TryFindTile(string name, out Tile tile)
    {
        ushort number = 0;
        fixed (byte* text = Utf8(name))
        {
            bool found = CheckUnless(KasuriStatus.NotFound, kasuri_placements_find_tile(Raw, text, &number, Error), this);
            tile = new Tile(number);
            return found;
        }
    }

    /// <summary>
    /// Returns a copy of the definition of one of the map's tiles, or null if no dungeon has brought it.
    /// </summary>
    public TileDef? Definition(Tile tile)
    {
        KasuriTileDef def;
        if (!CheckUnless(KasuriStatus.NotFound, kasuri_placements_definition(Raw, tile.Number, &def, Error), this))
        {
            return null;
        }
        return new TileDef(def)
        {
            Name = Text(Results<byte>.Collect(this, (self, buffer, capacity, count) => kasuri_placements_tile_name(self.Raw, tile.Number, (byte*)buffer, capacity, count, Error))),
            Properties = MapPart.ReadProperties(
                this,
                (self, buffer, capacity, count) => kasuri_placements_tile_property_names(self.Raw, tile.Number, (byte*)buffer, capacity, count, Error),
                (name, buffer, capacity, count) => kasuri_placements_tile_property(Raw, tile.Number, (byte*)name, (byte*)buffer, capacity, count, Error)),
        };
    }

    private static void Free(IntPtr pointer) => kasuri_placements_free((KasuriPlacements*)pointer);
}
