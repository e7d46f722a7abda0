namespace Kasuri;

/// <summary>Generates rooms that are joined by corridors. All floor is connected.</summary>
public sealed unsafe class Rooms
{
    private KasuriRooms options;

    /// <summary>The default settings.</summary>
    public Rooms()
    {
        KasuriRooms defaults;
        Check(kasuri_rooms_init(&defaults, (nuint)sizeof(KasuriRooms), Error));
        options = defaults;
    }

    /// <summary>A tile's width and height in world units. The default is 16.</summary>
    public Vector2 TileSize { get => new(options.tile_size.x, options.tile_size.y); set => options.tile_size = value; }

    /// <summary>The least width and height of a room's floor, in cells. The default is 4.</summary>
    public int MinRoomSize { get => (int)options.min_room_size; set => options.min_room_size = Unsigned(value, nameof(value)); }

    /// <summary>The greatest. The default is 12.</summary>
    public int MaxRoomSize { get => (int)options.max_room_size; set => options.max_room_size = Unsigned(value, nameof(value)); }

    /// <summary>The width of corridors in cells, up to that of the least room. The default is 1.</summary>
    public int CorridorWidth { get => (int)options.corridor_width; set => options.corridor_width = Unsigned(value, nameof(value)); }

    /// <summary>The share of neighbouring rooms that get a second way to each other. The default is 0.25.</summary>
    public float Loops { get => options.loops; set => options.loops = value; }

    /// <summary>The dungeon of a seed, with this size in cells. It has the spawn points "start" and "exit".</summary>
    public Dungeon Generate(ulong seed, int width, int height) => new(made =>
    {
        KasuriRooms own = options;
        return kasuri_rooms_generate(&own, seed, Unsigned(width, nameof(width)), Unsigned(height, nameof(height)), made, Error);
    });

    /// <summary>The endless dungeon of a seed.</summary>
    public Endless Endless(ulong seed) => new(options, seed);
}

/// <summary>Generates caverns, and winding tunnels between them. All floor is connected.</summary>
public sealed unsafe class Caves
{
    private KasuriCaves options;

    /// <summary>The default settings.</summary>
    public Caves()
    {
        KasuriCaves defaults;
        Check(kasuri_caves_init(&defaults, (nuint)sizeof(KasuriCaves), Error));
        options = defaults;
    }

    /// <summary>A tile's width and height in world units. The default is 16.</summary>
    public Vector2 TileSize { get => new(options.tile_size.x, options.tile_size.y); set => options.tile_size = value; }

    /// <summary>From 0 for small caverns far apart, to 1 for one wide hall. The default is 0.5.</summary>
    public float Openness { get => options.openness; set => options.openness = value; }

    /// <summary>The width of tunnels in cells. The default is 2.</summary>
    public int CorridorWidth { get => (int)options.corridor_width; set => options.corridor_width = Unsigned(value, nameof(value)); }

    /// <summary>The caves of a seed, with this size in cells. They have the spawn points "start" and "exit".</summary>
    public Dungeon Generate(ulong seed, int width, int height) => new(made =>
    {
        KasuriCaves own = options;
        return kasuri_caves_generate(&own, seed, Unsigned(width, nameof(width)), Unsigned(height, nameof(height)), made, Error);
    });
}

/// <summary>Rooms and corridors without end. A chunk is the same whenever it is asked for.</summary>
public sealed unsafe class Endless : NativeObject
{
    internal Endless(KasuriRooms rooms, ulong seed)
        : base(Free)
    {
        KasuriEndless* made;
        Own(kasuri_endless_new(&rooms, seed, &made, Error), &made);
    }

    /// <summary>The middle of a room near cell (0, 0).</summary>
    public Cell Start
    {
        get
        {
            Cell value;
            Check(kasuri_endless_start(Raw, (KasuriCell*)&value, Error), this);
            return value;
        }
    }

    internal KasuriEndless* Raw => (KasuriEndless*)Pointer;

    /// <summary>
    /// Writes the tiles of a chunk, row by row. The tile map of an empty <see cref="Dungeon.Chunked"/> dungeon
    /// takes them.
    /// </summary>
    public void GetChunk(Chunk chunk, Span<Tile> tiles)
    {
        Chunk.CheckLength(tiles);
        fixed (Tile* first = &Start<Tile>(tiles))
        {
            Check(kasuri_endless_chunk(Raw, chunk, (ushort*)first, Error), this);
        }
    }

    /// <summary>The rooms whose middle is in a chunk, so that each is met once.</summary>
    public void Rooms(Chunk chunk, Results<Area> rooms) => Given(rooms, nameof(rooms)).Fill(
        (endless: this, chunk),
        static (state, room, capacity, count) =>
            kasuri_endless_rooms(state.endless.Raw, state.chunk, (KasuriArea*)room, capacity, count, Error));

    private static void Free(IntPtr pointer) => kasuri_endless_free((KasuriEndless*)pointer);
}
