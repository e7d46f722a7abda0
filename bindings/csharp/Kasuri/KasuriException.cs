namespace Kasuri;

/// <summary>Why a call was refused. Later versions may add more.</summary>
public enum Status
{
    /// <summary>Something that it needs is null, or was not given.</summary>
    NullPointer = KasuriStatus.NullPointer,

    /// <summary>A value or a file's contents are wrong.</summary>
    Invalid = KasuriStatus.Invalid,

    /// <summary>A handle or an id names nothing, or no longer does.</summary>
    Stale = KasuriStatus.Stale,

    /// <summary>Nothing has that name or index.</summary>
    NotFound = KasuriStatus.NotFound,

    /// <summary>Something is past one of the limits.</summary>
    TooLarge = KasuriStatus.TooLarge,

    /// <summary>A file cannot be read or written.</summary>
    Io = KasuriStatus.Io,

    /// <summary>A later version of the library is needed.</summary>
    NewerVersion = KasuriStatus.NewerVersion,

    /// <summary>An editor's map does not say what its walls are.</summary>
    NeedsRule = KasuriStatus.NeedsRule,

    /// <summary>A sealed map is to be read or written, but there is no key.</summary>
    NeedsKey = KasuriStatus.NeedsKey,

    /// <summary>The key is not that of the sealed file, or the file has been changed.</summary>
    WrongKey = KasuriStatus.WrongKey,

    /// <summary>Kasuri has a bug.</summary>
    Internal = KasuriStatus.Internal,
}

/// <summary>A call was refused, and has changed nothing. The message names the cause and its place.</summary>
public sealed class KasuriException : Exception
{
    internal KasuriException(Status status, string message, int line, int column)
        : base(message) => (Status, Line, Column) = (status, line, column);

    /// <summary>What sort of failure it is.</summary>
    public Status Status { get; }

    /// <summary>The line in a file, from 1, or 0 if there is none.</summary>
    public int Line { get; }

    /// <summary>The character in that line, from 1.</summary>
    public int Column { get; }
}
