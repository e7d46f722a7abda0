namespace Kasuri;

/// <summary>
/// A thread pool for large worlds and scans. Results do not depend on the number of threads. Kasuri starts no other
/// threads.
/// </summary>
public sealed unsafe class Threads : NativeObject
{
    /// <summary>Creates a thread pool with one thread per core.</summary>
    public Threads()
        : this(0)
    {
    }

    /// <summary>
    /// Creates a thread pool with <c>count</c> threads, or with one thread per core if <c>count</c> is 0. The threads
    /// exit once the pool is disposed and no world or scanner uses it.
    /// </summary>
    public Threads(int count)
        : base(Free)
    {
        KasuriThreads* created;
        TakeOwnership(kasuri_threads_new(Unsigned(count, nameof(count)), &created, Error), &created);
    }

    internal static KasuriThreads* RawOf(Threads? threads) => threads is null ? null : (KasuriThreads*)threads.Pointer;

    private static void Free(IntPtr pointer) => kasuri_threads_free((KasuriThreads*)pointer);
}
