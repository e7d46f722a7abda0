namespace Kasuri;

/// <summary>
/// What a <see cref="Repeat"/> has counted of one bullet against one target, and in which frame it last did. A new
/// bullet starts with the default.
/// </summary>
public readonly record struct Tally(int Count, int Frame);

/// <summary>
/// A rule for grazes, or for the hits of a piercing shot, that go on for many frames. By the default, each counts.
/// </summary>
/// <example><code>
/// Repeat rule = Repeat.Every(10).AtMost(3);
/// Tally tally = default;
/// Console.WriteLine(rule.Counts(ref tally, frame: 5)); // True
/// Console.WriteLine(rule.Counts(ref tally, frame: 14)); // False
/// </code></example>
public readonly record struct Repeat
{
    private Repeat(uint frames, uint limit) => (Frames, Limit) = (frames, limit);

    /// <summary>Only the first time counts.</summary>
    public static Repeat Once => Every(0).AtMost(1);

    internal uint Frames { get; }

    /// <summary>It is 0 for no limit, as in C.</summary>
    internal uint Limit { get; }

    /// <summary>The first time counts, and then each that is at least so many frames after the last that did.</summary>
    public static Repeat Every(int frames) => new(Unsigned(frames, nameof(frames)), 0);

    /// <summary>The same rule, up to so many times. It throws for a count below 1.</summary>
    public Repeat AtMost(int count) =>
        count > 0 ? new(Frames, (uint)count) : throw new ArgumentOutOfRangeException(nameof(count), count, "It must be 1 or more.");

    /// <summary>The calls that make it, such as <c>Every(10).AtMost(3)</c>.</summary>
    public override string ToString() => Limit == 0 ? $"Every({Frames})" : $"Every({Frames}).AtMost({Limit})";

    /// <summary>
    /// Whether a graze or a hit in this frame counts. If so, it is noted in the tally. The frame counter may wrap.
    /// </summary>
    public unsafe bool Counts(ref Tally tally, int frame)
    {
        Tally own = tally;
        bool counts;
        Check(kasuri_repeat_counts(this, (KasuriTally*)&own, (uint)frame, &counts, Error));
        tally = own;
        return counts;
    }
}

/// <summary>A rule with a tally for each bullet and target that have met, by the game's own ids.</summary>
public sealed unsafe class Ledger : NativeObject
{
    /// <summary>A ledger in which nothing has counted yet.</summary>
    public Ledger(Repeat rule)
        : base(Free)
    {
        KasuriLedger* made;
        Own(kasuri_ledger_new(rule, &made, Error), &made);
    }

    private Ledger(ReadOnlySpan<byte> snapshot)
        : base(Free)
    {
        KasuriLedger* made;
        fixed (byte* bytes = &Start(snapshot))
        {
            Own(kasuri_ledger_from_bytes(bytes, (nuint)snapshot.Length, &made, Error), &made);
        }
    }

    /// <summary>How many tallies it holds.</summary>
    public int Count
    {
        get
        {
            nuint value;
            Check(kasuri_ledger_count(Raw, &value, Error), this);
            return (int)value;
        }
    }

    internal KasuriLedger* Raw => (KasuriLedger*)Pointer;

    /// <summary>Makes one from its snapshot. It goes on with the same results.</summary>
    public static Ledger FromBytes(ReadOnlySpan<byte> snapshot) => new(snapshot);

    /// <summary>A snapshot, which every later version can load.</summary>
    public byte[] ToBytes() => Results<byte>.Collect(this, static (own, room, capacity, count) => kasuri_ledger_to_bytes(own.Raw, (byte*)room, capacity, count, Error));

    /// <summary>Makes this a copy of another, for rollback.</summary>
    public void CopyFrom(Ledger source) => Check(kasuri_ledger_copy(Raw, Given(source, nameof(source)).Raw, Error), this, source);

    /// <summary>Whether a graze or a hit of this bullet on this target counts.</summary>
    public bool Counts(long bullet, long target, int frame)
    {
        bool value;
        Check(kasuri_ledger_counts(Raw, (ulong)bullet, (ulong)target, (uint)frame, &value, Error), this);
        return value;
    }

    /// <summary>What has counted so far of a bullet against a target.</summary>
    public Tally GetTally(long bullet, long target)
    {
        Tally value;
        Check(kasuri_ledger_tally(Raw, (ulong)bullet, (ulong)target, (KasuriTally*)&value, Error), this);
        return value;
    }

    /// <summary>Forgets a bullet that is gone, which frees its memory and its id.</summary>
    public void Forget(long bullet) => Check(kasuri_ledger_forget(Raw, (ulong)bullet, Error), this);

    /// <summary>Forgets a target, so that its id can be used again.</summary>
    public void ForgetTarget(long target) => Check(kasuri_ledger_forget_target(Raw, (ulong)target, Error), this);

    /// <summary>Forgets everything.</summary>
    public void Clear() => Check(kasuri_ledger_clear(Raw, Error), this);

    private static void Free(IntPtr pointer) => kasuri_ledger_free((KasuriLedger*)pointer);
}
