namespace Kasuri;

/// <summary>A rectangle of cells, from its least column and row.</summary>
public readonly record struct Area(int X, int Y, int Width, int Height);

internal unsafe delegate KasuriStatus DungeonCall(KasuriDungeon** made);

/// <summary>
/// A map as it is generated, edited and saved: tiles, rooms, objects and properties. Later rows have greater y. To
/// play in it, make its tile map.
/// </summary>
/// <example><code>
/// using Dungeon dungeon = new Rooms().Generate(seed: 7, width: 48, height: 32);
/// Cell start = dungeon.CellAt(dungeon.FindObject("start").Position);
/// using TileMap walls = dungeon.ToTileMap();
/// Console.WriteLine(walls[start] == Tile.Empty); // True
/// </code></example>
public sealed unsafe partial class Dungeon : NativeObject
{
    /// <summary>A grid of walls, to cut rooms out of.</summary>
    public Dungeon(Area area, Vector2 tileSize)
        : this(made => kasuri_dungeon_new(area, tileSize, made, Error))
    {
    }

    internal Dungeon(DungeonCall make)
        : base(Free)
    {
        KasuriDungeon* made;
        Own(make(&made), &made);
    }

    /// <summary>The floor of a corridor, in a dungeon and in the tile map that is made from one.</summary>
    public static Tile Corridor => new(KASURI_DUNGEON_CORRIDOR);

    /// <summary>Whether it keeps chunks rather than one grid.</summary>
    public bool IsChunked
    {
        get
        {
            bool value;
            Call.Check(kasuri_dungeon_is_chunked(Raw, &value, Error), this);
            return value;
        }
    }

    /// <summary>Its grid, or the least area that holds its chunks.</summary>
    public Area Area
    {
        get
        {
            Area value;
            Call.Check(kasuri_dungeon_area(Raw, (KasuriArea*)&value, Error), this);
            return value;
        }
    }

    /// <summary>The width and height of a tile, in world units.</summary>
    public Vector2 TileSize
    {
        get
        {
            Vector2 value;
            Call.Check(kasuri_dungeon_tile_size(Raw, (KasuriVec2*)&value, Error), this);
            return value;
        }
    }

    /// <summary>The tile beyond the grid, or in the chunks that are not kept. It starts as a wall.</summary>
    public Tile Outside
    {
        get
        {
            ushort tile;
            Call.Check(kasuri_dungeon_outside(Raw, &tile, Error), this);
            return new Tile(tile);
        }

        set => Call.Check(kasuri_dungeon_set_outside(Raw, value.Number, Error), this);
    }

    internal KasuriDungeon* Raw => (KasuriDungeon*)Pointer;

    /// <summary>The tile in a cell.</summary>
    public Tile this[Cell cell]
    {
        get
        {
            ushort tile;
            Call.Check(kasuri_dungeon_get(Raw, cell, &tile, Error), this);
            return new Tile(tile);
        }

        set => Call.Check(kasuri_dungeon_set(Raw, cell, value.Number, Error), this);
    }

    /// <summary>The tile in a column and a row.</summary>
    public Tile this[int x, int y] { get => this[new Cell(x, y)]; set => this[new Cell(x, y)] = value; }

    /// <summary>A map with no bounds, which keeps and saves only the chunks that are set.</summary>
    public static Dungeon Chunked(Vector2 tileSize) => new(made => kasuri_dungeon_new_chunked(tileSize, made, Error));

    /// <summary>A new tile map of its tiles and wall objects. Tiles keep their numbers.</summary>
    public TileMap ToTileMap() => new(this);

    /// <summary>Makes this a copy of another.</summary>
    public void CopyFrom(Dungeon source) => Call.Check(kasuri_dungeon_copy(Raw, Given(source, nameof(source)).Raw, Error), this, source);

    /// <summary>The cell that holds a position, as it is before any <see cref="TileMap.ShiftOrigin"/>.</summary>
    public Cell CellAt(Vector2 position)
    {
        Cell value;
        Call.Check(kasuri_dungeon_cell_at(Raw, position, (KasuriCell*)&value, Error), this);
        return value;
    }

    /// <summary>The position of a cell's middle.</summary>
    public Vector2 CenterOf(Cell cell)
    {
        Vector2 value;
        Call.Check(kasuri_dungeon_center_of(Raw, cell, (KasuriVec2*)&value, Error), this);
        return value;
    }

    /// <summary>Whether a chunk is kept. If so, its tiles are written, row by row.</summary>
    public bool TryGetChunk(Chunk chunk, Span<Tile> tiles)
    {
        Chunk.CheckLength(tiles);
        bool found;
        fixed (Tile* first = &Start<Tile>(tiles))
        {
            Call.Check(kasuri_dungeon_chunk(Raw, chunk, &found, (ushort*)first, Error), this);
        }
        return found;
    }

    /// <summary>Replaces all tiles of a chunk, row by row.</summary>
    public void SetChunk(Chunk chunk, ReadOnlySpan<Tile> tiles)
    {
        Chunk.CheckLength(tiles);
        fixed (Tile* first = &Start<Tile>(tiles))
        {
            Call.Check(kasuri_dungeon_set_chunk(Raw, chunk, (ushort*)first, Error), this);
        }
    }

    /// <summary>Drops a chunk, and says whether it was there.</summary>
    public bool RemoveChunk(Chunk chunk)
    {
        bool removed;
        Call.Check(kasuri_dungeon_remove_chunk(Raw, chunk, &removed, Error), this);
        return removed;
    }

    /// <summary>The chunks that are kept, by y and then x.</summary>
    public Chunk[] Chunks() => Results<Chunk>.Collect(
        this,
        static (own, room, capacity, count) => kasuri_dungeon_chunks(own.Raw, (KasuriChunk*)room, capacity, count, Error));

    /// <summary>The floor that a small body on layer 0 cannot reach, and then the objects inside walls.</summary>
    public Problem[] Check() => Check(0);

    /// <summary>The same for a body on any layer.</summary>
    public Problem[] Check(int layer) => Results<Problem>.Collect(
        (dungeon: this, layer: Unsigned(layer, nameof(layer))),
        static (state, room, capacity, count) =>
            kasuri_dungeon_check(state.dungeon.Raw, state.layer, (KasuriProblem*)room, capacity, count, Error));

    private static void Free(IntPtr pointer) => kasuri_dungeon_free((KasuriDungeon*)pointer);
}
