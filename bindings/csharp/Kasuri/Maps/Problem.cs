namespace Kasuri;

/// <summary>The kind of a <see cref="Problem"/>. Later versions may add more values.</summary>
public enum ProblemKind
{
    /// <summary>A floor region is not connected to the rest of the floor.</summary>
    Unreachable = (int)KASURI_PROBLEM_UNREACHABLE,

    /// <summary>An object is inside a wall.</summary>
    InWall = (int)KASURI_PROBLEM_IN_WALL,
}

/// <summary>A problem that validation found in a dungeon. Members that do not apply to its kind are 0.</summary>
public readonly record struct Problem
{
    /// <summary>The number of cells in the unreachable region.</summary>
    public long Cells { get; }

    private nuint Index { get; }

    /// <summary>The first cell of the unreachable region, in row-major order.</summary>
    public Cell First { get; }

    /// <summary>The position of the object that is inside a wall.</summary>
    public Vector2 Position { get; }

    /// <summary>The kind of problem.</summary>
    public ProblemKind Kind { get; }

    /// <summary>The object's index in <see cref="Dungeon.Objects"/>.</summary>
    public int ObjectIndex => (int)Index;
}
