namespace Kasuri;

/// <summary>Threads for large worlds and scans. Results are the same with any number, or none.</summary>
public sealed unsafe class Threads : NativeObject
{
    /// <summary>Starts a thread for each core.</summary>
    public Threads()
        : this(0)
    {
    }

    /// <summary>Starts so many threads, or with 0 one for each core. They end once nothing has them.</summary>
    public Threads(int count)
        : base(Free)
    {
        KasuriThreads* made;
        Own(kasuri_threads_new(Unsigned(count, nameof(count)), &made, Error), &made);
    }

    internal static KasuriThreads* RawOf(Threads? threads) => threads is null ? null : (KasuriThreads*)threads.Pointer;

    private static void Free(IntPtr pointer) => kasuri_threads_free((KasuriThreads*)pointer);
}
