namespace Kasuri;

/// <summary>What a <see cref="Problem"/> is. Later versions may add more.</summary>
public enum ProblemKind
{
    /// <summary>A piece of floor has no way to the rest.</summary>
    Unreachable = (int)KASURI_PROBLEM_UNREACHABLE,

    /// <summary>An object is inside walls.</summary>
    InWall = (int)KASURI_PROBLEM_IN_WALL,
}

/// <summary>Something that is wrong with a dungeon. What does not apply is 0.</summary>
public readonly record struct Problem
{
    /// <summary>How many cells the piece of floor has.</summary>
    public long Cells { get; }

    private nuint Index { get; }

    /// <summary>The piece's first cell, by y and then x.</summary>
    public Cell First { get; }

    /// <summary>Where the object is.</summary>
    public Vector2 Position { get; }

    /// <summary>What is wrong.</summary>
    public ProblemKind Kind { get; }

    /// <summary>The object's place in <see cref="Dungeon.Objects"/>.</summary>
    public int ObjectIndex => (int)Index;
}
