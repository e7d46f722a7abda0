namespace Kasuri;

/// <summary>A cell of the endless grid.</summary>
public readonly record struct Cell(int X, int Y)
{
    /// <summary>The chunk that it is in.</summary>
    public Chunk Chunk => new(X >> 4, Y >> 4);

    /// <summary>Its place among its chunk's tiles, which go row by row.</summary>
    public int IndexInChunk => ((Y & 15) << 4) | (X & 15);
}

/// <summary>A square of 16 by 16 cells.</summary>
public readonly record struct Chunk(int X, int Y)
{
    /// <summary>The cells along a side.</summary>
    public const int Side = (int)KASURI_CHUNK_SIDE;

    /// <summary>The cells in a chunk. Wherever a call takes or gives a chunk's tiles, there are so many.</summary>
    public const int Area = (int)KASURI_CHUNK_AREA;

    internal static void CheckLength(ReadOnlySpan<Tile> tiles)
    {
        if (tiles.Length != Area)
        {
            throw new ArgumentException($"A chunk has {Area} tiles, not {tiles.Length}.", nameof(tiles));
        }
    }
}

/// <summary>Names a kind of tile in a map. Numbers count up in the order of defining.</summary>
public readonly record struct Tile(ushort Number)
{
    /// <summary>It blocks nothing. In a dungeon it is the floor of a room.</summary>
    public static Tile Empty => new(KASURI_TILE_EMPTY);

    /// <summary>It fills its cell, and blocks every layer.</summary>
    public static Tile Wall => new(KASURI_TILE_WALL);
}
