namespace Kasuri;

/// <summary>A call that writes a list. What it needs is in <c>state</c>, so that it captures nothing.</summary>
internal unsafe delegate KasuriStatus ListCall<TState>(TState state, void* room, nuint capacity, nuint* count);

/// <summary>Where a call writes a list.</summary>
internal readonly unsafe struct Pinned(void* items, int capacity, nuint* count)
{
    public void* Items { get; } = items;

    public nuint Capacity { get; } = (nuint)capacity;

    public nuint* Count { get; } = count;
}

/// <summary>
/// A list that a call replaces. Keep one and pass it every frame: it grows when it must, and otherwise makes no
/// garbage.
/// </summary>
public sealed unsafe class Results<T>
    where T : unmanaged
{
    /// <summary>An empty list, with room for a few.</summary>
    public Results()
        : this(64)
    {
    }

    /// <summary>An empty list, with room for so many.</summary>
    public Results(int capacity) => Room = new T[Unsigned(capacity, nameof(capacity))];

    /// <summary>How many results there are.</summary>
    public int Count { get; private set; }

    /// <summary>The results, until the list is next passed to a call.</summary>
    public ReadOnlySpan<T> Span => new(Room, 0, Count);

    internal T[] Room { get; private set; }

    /// <summary>One result.</summary>
    public ref readonly T this[int index] => ref Room.AsSpan(0, Count)[index];

    /// <summary>Lets <c>foreach</c> go through the results.</summary>
    public ArraySegment<T>.Enumerator GetEnumerator() => new ArraySegment<T>(Room, 0, Count).GetEnumerator();

    internal static T[] Collect<TState>(TState state, ListCall<TState> call)
    {
        var results = new Results<T>();
        results.Fill(state, call);
        return results.Span.ToArray();
    }

    /// <summary>The objects in <c>state</c> outlive each call, since the next may need them.</summary>
    internal void Fill<TState>(TState state, ListCall<TState> call)
    {
        KasuriStatus status;
        nuint count = 0;
        do
        {
            fixed (T* room = Room)
            {
                status = call(state, room, (nuint)Room.Length, &count);
            }
        }
        while (!Accept(status, count));
    }

    /// <summary>The same for a call that takes lists of bullets, which cannot be a part of any state.</summary>
    internal void Fill<TState>(Bullets first, Bullets second, TState state, BulletCall<(TState Given, Pinned Room)> call)
    {
        KasuriStatus status;
        nuint count = 0;
        do
        {
            fixed (T* items = Room)
            {
                status = Bullets.Use(first, second, (state, new Pinned(items, Room.Length, &count)), call);
            }
        }
        while (!Accept(status, count));
    }

    /// <summary>Takes a call's count. If the results did not fit, it makes room and returns false.</summary>
    internal bool Accept(KasuriStatus status, nuint count)
    {
        Count = 0;
        Unless(KasuriStatus.BufferTooSmall, status, this);
        int needed = checked((int)count);
        if (needed > Room.Length)
        {
            Room = new T[Math.Max(needed, Math.Min(needed * 3L / 2, int.MaxValue / sizeof(T)))];
            return false;
        }
        Count = needed;
        return true;
    }
}
