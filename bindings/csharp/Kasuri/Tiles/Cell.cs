namespace Kasuri;

/// <summary>The coordinates of a cell in the unbounded grid.</summary>
public readonly record struct Cell(int X, int Y)
{
    /// <summary>The chunk that contains the cell.</summary>
    public Chunk Chunk => new(X >> 4, Y >> 4);

    /// <summary>The cell's index in its chunk's tiles, which are in row-major order.</summary>
    public int IndexInChunk => ((Y & 15) << 4) | (X & 15);
}

/// <summary>The coordinates of a chunk, which is a square of 16 by 16 cells.</summary>
public readonly record struct Chunk(int X, int Y)
{
    /// <summary>The number of cells along one side of a chunk.</summary>
    public const int Side = (int)KASURI_CHUNK_SIDE;

    /// <summary>The number of cells in a chunk. Every span of a chunk's tiles must have this length.</summary>
    public const int Area = (int)KASURI_CHUNK_AREA;

    internal static void CheckLength(ReadOnlySpan<Tile> tiles)
    {
        if (tiles.Length != Area)
        {
            throw new ArgumentException($"A chunk has {Area} tiles, not {tiles.Length}.", nameof(tiles));
        }
    }
}

/// <summary>Identifies a kind of tile in a map. Tiles are numbered in the order in which they are defined.</summary>
public readonly record struct Tile(ushort Number)
{
    /// <summary>The tile that blocks nothing. In a dungeon, it is the floor of rooms.</summary>
    public static Tile Empty => new(KASURI_TILE_EMPTY);

    /// <summary>The tile that fills its cell and blocks every layer.</summary>
    public static Tile Wall => new(KASURI_TILE_WALL);
}
