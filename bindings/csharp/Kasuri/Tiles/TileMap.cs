namespace Kasuri;

/// <summary>Names a free-standing wall in a tile map.</summary>
public readonly record struct WallId(ulong Bits)
{
    /// <summary>A small number that no other wall of the map has, for the game's own arrays.</summary>
    public int Index => (int)(Bits >> 32);
}

/// <summary>
/// Walls: a tile in every cell of an endless grid, and any free-standing shapes. Every change takes effect at once.
/// </summary>
/// <example><code>
/// using var map = new TileMap(new(16, 16));
/// map[4, 0] = Tile.Wall;
/// map.Ray(new(0, 8), new(128, 0), Mask.All, out WallHit hit);
/// Console.WriteLine(hit.Point.X); // 64
/// </code></example>
public sealed unsafe partial class TileMap : NativeObject
{
    /// <summary>A map of empty tiles, which have this width and height.</summary>
    public TileMap(Vector2 tileSize)
        : base(Free)
    {
        KasuriTileMap* made;
        Own(kasuri_tile_map_new(tileSize, &made, Error), &made);
    }

    internal TileMap(Dungeon dungeon)
        : base(Free)
    {
        KasuriTileMap* made;
        Own(kasuri_dungeon_to_tile_map(dungeon.Raw, &made, Error), &made, dungeon);
    }

    private TileMap(ReadOnlySpan<byte> snapshot)
        : base(Free)
    {
        KasuriTileMap* made;
        fixed (byte* bytes = &Start(snapshot))
        {
            Own(kasuri_tile_map_from_bytes(bytes, (nuint)snapshot.Length, &made, Error), &made);
        }
    }

    /// <summary>The width and height of a tile.</summary>
    public Vector2 TileSize
    {
        get
        {
            Vector2 value;
            Check(kasuri_tile_map_tile_size(Raw, (KasuriVec2*)&value, Error), this);
            return value;
        }
    }

    /// <summary>
    /// The tile that fills every chunk which is not stored: full or a floor. Set it first, since stored chunks keep
    /// their tiles.
    /// </summary>
    public Tile Absent
    {
        get
        {
            ushort tile;
            Check(kasuri_tile_map_absent(Raw, &tile, Error), this);
            return new Tile(tile);
        }

        set => Check(kasuri_tile_map_set_absent(Raw, value.Number, Error), this);
    }

    /// <summary>The chunk whose least corner is at position (0, 0).</summary>
    public Chunk Origin
    {
        get
        {
            Chunk value;
            Check(kasuri_tile_map_origin(Raw, (KasuriChunk*)&value, Error), this);
            return value;
        }
    }

    internal KasuriTileMap* Raw => (KasuriTileMap*)Pointer;

    /// <summary>The tile in a cell.</summary>
    public Tile this[Cell cell]
    {
        get
        {
            ushort tile;
            Check(kasuri_tile_map_get(Raw, cell, &tile, Error), this);
            return new Tile(tile);
        }

        set => Check(kasuri_tile_map_set(Raw, cell, value.Number, Error), this);
    }

    /// <summary>The tile in a column and a row.</summary>
    public Tile this[int x, int y] { get => this[new Cell(x, y)]; set => this[new Cell(x, y)] = value; }

    /// <summary>Makes one from its snapshot. It goes on with the same results.</summary>
    public static TileMap FromBytes(ReadOnlySpan<byte> snapshot) => new(snapshot);

    /// <summary>A snapshot, which every later version can load.</summary>
    public byte[] ToBytes() => Results<byte>.Collect(this, static (own, room, capacity, count) => kasuri_tile_map_to_bytes(own.Raw, (byte*)room, capacity, count, Error));

    /// <summary>Makes this a copy of another.</summary>
    public void CopyFrom(TileMap source) => Check(kasuri_tile_map_copy(Raw, Given(source, nameof(source)).Raw, Error), this, source);

    /// <summary>Adds a kind of tile.</summary>
    public Tile Define(TileKind kind) => Given(kind, nameof(kind)).Define((raw, tile) => kasuri_tile_map_define(Raw, raw, tile, Error));

    /// <summary>The layers that a tile blocks.</summary>
    public Mask Blocks(Tile tile)
    {
        uint value;
        Check(kasuri_tile_map_blocks(Raw, tile.Number, &value, Error), this);
        return new Mask(value);
    }

    /// <summary>Whether a chunk is stored. If so, its tiles are written, row by row.</summary>
    public bool TryGetChunk(Chunk chunk, Span<Tile> tiles)
    {
        Chunk.CheckLength(tiles);
        bool found;
        fixed (Tile* first = &Start<Tile>(tiles))
        {
            Check(kasuri_tile_map_chunk(Raw, chunk, &found, (ushort*)first, Error), this);
        }
        return found;
    }

    /// <summary>Replaces all tiles of a chunk, row by row.</summary>
    public void SetChunk(Chunk chunk, ReadOnlySpan<Tile> tiles)
    {
        Chunk.CheckLength(tiles);
        fixed (Tile* first = &Start<Tile>(tiles))
        {
            Check(kasuri_tile_map_set_chunk(Raw, chunk, (ushort*)first, Error), this);
        }
    }

    /// <summary>Drops a chunk, and says whether it was there.</summary>
    public bool RemoveChunk(Chunk chunk)
    {
        bool removed;
        Check(kasuri_tile_map_remove_chunk(Raw, chunk, &removed, Error), this);
        return removed;
    }

    /// <summary>The chunks that are stored, by y and then x.</summary>
    public Chunk[] Chunks() => Results<Chunk>.Collect(
        this,
        static (own, room, capacity, count) => kasuri_tile_map_chunks(own.Raw, (KasuriChunk*)room, capacity, count, Error));

    /// <summary>The cell that holds a position. One on an edge is in the later cell.</summary>
    public Cell CellAt(Vector2 position)
    {
        Cell value;
        Check(kasuri_tile_map_cell_at(Raw, position, (KasuriCell*)&value, Error), this);
        return value;
    }

    /// <summary>Where a cell is.</summary>
    public Aabb CellBounds(Cell cell)
    {
        Aabb value;
        Check(kasuri_tile_map_cell_bounds(Raw, cell, (KasuriAabb*)&value, Error), this);
        return value;
    }

    /// <summary>Where a chunk is.</summary>
    public Aabb ChunkBounds(Chunk chunk)
    {
        Aabb value;
        Check(kasuri_tile_map_chunk_bounds(Raw, chunk, (KasuriAabb*)&value, Error), this);
        return value;
    }

    /// <summary>The placed shapes of the tile in a cell, for drawing.</summary>
    public Shape[] CellShapes(Cell cell) => Shape.AdoptAll(
        (map: this, cell),
        static (state, room, capacity, count) =>
            kasuri_tile_map_cell_shapes(state.map.Raw, state.cell, (KasuriShape*)room, capacity, count, Error));

    /// <summary>Adds a wall that stands free of the grid. It blocks the layers that the tile does.</summary>
    public WallId AddWall(in Shape shape, Tile tile)
    {
        KasuriShape raw = shape.Raw;
        ulong id;
        Check(kasuri_tile_map_add_wall(Raw, &raw, tile.Number, &id, Error), this, shape.Owner);
        return new WallId(id);
    }

    /// <summary>Removes a free-standing wall, and says whether it was still there.</summary>
    public bool RemoveWall(WallId id) => Unless(KasuriStatus.Stale, kasuri_tile_map_remove_wall(Raw, id.Bits, Error), this);

    /// <summary>A free-standing wall's shape, and its tile.</summary>
    public (Shape Shape, Tile Tile) GetWall(WallId id)
    {
        KasuriShape shape;
        ushort tile;
        Check(kasuri_tile_map_wall(Raw, id.Bits, &shape, &tile, Error), this);
        return (Shape.Adopt(shape), new Tile(tile));
    }

    /// <summary>The free-standing walls, in order.</summary>
    public WallId[] Walls() => Results<WallId>.Collect(
        this,
        static (own, room, capacity, count) => kasuri_tile_map_walls(own.Raw, (ulong*)room, capacity, count, Error));

    /// <summary>
    /// Makes a chunk's least corner the new (0, 0), for the map and a world together. The world may be null. Take
    /// what it returns from the positions that the game keeps itself, such as those of movers and bullets.
    /// </summary>
    public Vector2 ShiftOrigin(World? world, Chunk chunk)
    {
        Vector2 shift;
        Check(kasuri_shift_origin(Raw, world is null ? null : world.Raw, chunk, (KasuriVec2*)&shift, Error), this, world);
        return shift;
    }

    private static void Free(IntPtr pointer) => kasuri_tile_map_free((KasuriTileMap*)pointer);
}
