namespace Kasuri;

/// <summary>Generates dungeons of rooms and corridors. All floor is connected.</summary>
public sealed unsafe class Rooms
{
    private KasuriRooms options;

    /// <summary>Creates a generator with the default settings.</summary>
    public Rooms()
    {
        KasuriRooms defaults;
        Check(kasuri_rooms_init(&defaults, (nuint)sizeof(KasuriRooms), Error));
        options = defaults;
    }

    /// <summary>The width and height of a tile, in world units. The default is 16 by 16.</summary>
    public Vector2 TileSize { get => new(options.tile_size.x, options.tile_size.y); set => options.tile_size = value; }

    /// <summary>The minimum width and height of a room's floor, in cells. The default is 4.</summary>
    public int MinRoomSize { get => (int)options.min_room_size; set => options.min_room_size = Unsigned(value, nameof(value)); }

    /// <summary>The maximum width and height of a room's floor, in cells. The default is 12.</summary>
    public int MaxRoomSize { get => (int)options.max_room_size; set => options.max_room_size = Unsigned(value, nameof(value)); }

    /// <summary>The width of corridors in cells, at most the minimum room size. The default is 1.</summary>
    public int CorridorWidth { get => (int)options.corridor_width; set => options.corridor_width = Unsigned(value, nameof(value)); }

    /// <summary>
    /// The fraction of neighbouring rooms that get a second path between them, from 0 to 1. The default is 0.25.
    /// </summary>
    public float Loops { get => options.loops; set => options.loops = value; }

    /// <summary>
    /// Generates a dungeon from a seed. The size is in cells. The dungeon has spawn points named "start" and "exit".
    /// </summary>
    public Dungeon Generate(ulong seed, int width, int height) => new(created =>
    {
        KasuriRooms copy = options;
        return kasuri_rooms_generate(&copy, seed, Unsigned(width, nameof(width)), Unsigned(height, nameof(height)), created, Error);
    });

    /// <summary>Creates an endless dungeon from a seed.</summary>
    public Endless Endless(ulong seed) => new(options, seed);
}

/// <summary>Generates dungeons of caverns and winding tunnels. All floor is connected.</summary>
public sealed unsafe class Caves
{
    private KasuriCaves options;

    /// <summary>Creates a generator with the default settings.</summary>
    public Caves()
    {
        KasuriCaves defaults;
        Check(kasuri_caves_init(&defaults, (nuint)sizeof(KasuriCaves), Error));
        options = defaults;
    }

    /// <summary>The width and height of a tile, in world units. The default is 16 by 16.</summary>
    public Vector2 TileSize { get => new(options.tile_size.x, options.tile_size.y); set => options.tile_size = value; }

    /// <summary>
    /// How open the caves are, from 0 for small, distant caverns to 1 for one large hall. The default is 0.5.
    /// </summary>
    public float Openness { get => options.openness; set => options.openness = value; }

    /// <summary>The width of tunnels, in cells. The default is 2.</summary>
    public int CorridorWidth { get => (int)options.corridor_width; set => options.corridor_width = Unsigned(value, nameof(value)); }

    /// <summary>
    /// Generates a dungeon from a seed. The size is in cells. The dungeon has spawn points named "start" and "exit".
    /// </summary>
    public Dungeon Generate(ulong seed, int width, int height) => new(created =>
    {
        KasuriCaves copy = options;
        return kasuri_caves_generate(&copy, seed, Unsigned(width, nameof(width)), Unsigned(height, nameof(height)), created, Error);
    });
}

/// <summary>A generator of infinite rooms and corridors. A chunk is the same whenever it is generated.</summary>
public sealed unsafe class Endless : NativeObject
{
    internal Endless(KasuriRooms rooms, ulong seed)
        : base(Free)
    {
        KasuriEndless* created;
        TakeOwnership(kasuri_endless_new(&rooms, seed, &created, Error), &created);
    }

    /// <summary>The centre cell of a room near cell (0, 0).</summary>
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
    /// Generates the tiles of a chunk, in row-major order. The tile map of an empty <see cref="Dungeon.Chunked"/>
    /// dungeon defines these tiles, so it can store them.
    /// </summary>
    public void GetChunk(Chunk chunk, Span<Tile> tiles)
    {
        Chunk.CheckLength(tiles);
        fixed (Tile* first = &FirstRef<Tile>(tiles))
        {
            Check(kasuri_endless_chunk(Raw, chunk, (ushort*)first, Error), this);
        }
    }

    /// <summary>Lists the rooms whose centre is in a chunk. Each room therefore belongs to exactly one chunk.</summary>
    public void Rooms(Chunk chunk, Results<Area> rooms) => NotNull(rooms, nameof(rooms)).Fill(
        (endless: this, chunk),
        static (state, buffer, capacity, count) =>
            kasuri_endless_rooms(state.endless.Raw, state.chunk, (KasuriArea*)buffer, capacity, count, Error));

    private static void Free(IntPtr pointer) => kasuri_endless_free((KasuriEndless*)pointer);
}
