namespace Kasuri;

/// <summary>
/// The state of a <see cref="Repeat"/> rule for one bullet and one target: the number of contacts that have counted,
/// and the frame of the last one. Use the default value for a new bullet.
/// </summary>
public readonly record struct Tally(int Count, int Frame);

/// <summary>
/// Limits how often a graze, or the hit of a piercing shot, counts when it lasts for many frames. The default value
/// counts every contact.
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

    /// <summary>The rule that counts only the first contact.</summary>
    public static Repeat Once => Every(0).AtMost(1);

    internal uint Frames { get; }

    /// <summary>The maximum number of contacts that count, or 0 for no limit.</summary>
    internal uint Limit { get; }

    /// <summary>
    /// Returns the rule that counts the first contact, and then each contact that is at least <c>frames</c> frames
    /// after the last counted one.
    /// </summary>
    public static Repeat Every(int frames) => new(Unsigned(frames, nameof(frames)), 0);

    /// <summary>
    /// Returns this rule with a maximum number of counted contacts. Throws if <c>count</c> is below 1.
    /// </summary>
    public Repeat AtMost(int count) =>
        count > 0 ? new(Frames, (uint)count) : throw new ArgumentOutOfRangeException(nameof(count), count, "It must be 1 or more.");

    /// <summary>Returns the calls that build this rule, such as <c>Every(10).AtMost(3)</c>.</summary>
    public override string ToString() => Limit == 0 ? $"Every({Frames})" : $"Every({Frames}).AtMost({Limit})";

    /// <summary>
    /// Returns true and updates the tally if a graze or a hit in this frame counts. <c>frame</c> is the game's frame
    /// counter, which may wrap around.
    /// </summary>
    public unsafe bool Counts(ref Tally tally, int frame)
    {
        Tally updated = tally;
        bool counts;
        Check(kasuri_repeat_counts(this, (KasuriTally*)&updated, (uint)frame, &counts, Error));
        tally = updated;
        return counts;
    }
}

/// <summary>
/// A repeat rule together with a table of tallies: one for each bullet and target that have been in contact. The keys
/// are the game's own ids.
/// </summary>
public sealed unsafe class Ledger : NativeObject
{
    /// <summary>Creates an empty ledger.</summary>
    public Ledger(Repeat rule)
        : base(Free)
    {
        KasuriLedger* created;
        TakeOwnership(kasuri_ledger_new(rule, &created, Error), &created);
    }

    private Ledger(ReadOnlySpan<byte> snapshot)
        : base(Free)
    {
        KasuriLedger* created;
        fixed (byte* bytes = &FirstRef(snapshot))
        {
            TakeOwnership(kasuri_ledger_from_bytes(bytes, (nuint)snapshot.Length, &created, Error), &created);
        }
    }

    /// <summary>The number of tallies in a ledger.</summary>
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

    /// <summary>
    /// Creates an object from a snapshot. The restored object gives the same results as the original.
    /// </summary>
    public static Ledger FromBytes(ReadOnlySpan<byte> snapshot) => new(snapshot);

    /// <summary>Serializes this object to a snapshot, which all later versions can load.</summary>
    public byte[] ToBytes() => Results<byte>.Collect(this, static (self, buffer, capacity, count) => kasuri_ledger_to_bytes(self.Raw, (byte*)buffer, capacity, count, Error));

    /// <summary>Copies the state of <c>source</c> into this object, for rollback.</summary>
    public void CopyFrom(Ledger source) => Check(kasuri_ledger_copy(Raw, NotNull(source, nameof(source)).Raw, Error), this, source);

    /// <summary>
    /// Applies the ledger's rule to a bullet and a target. If the contact counts, updates their tally and returns true.
    /// </summary>
    public bool Counts(long bullet, long target, int frame)
    {
        bool value;
        Check(kasuri_ledger_counts(Raw, (ulong)bullet, (ulong)target, (uint)frame, &value, Error), this);
        return value;
    }

    /// <summary>Gets the tally of a bullet and a target.</summary>
    public Tally GetTally(long bullet, long target)
    {
        Tally value;
        Check(kasuri_ledger_tally(Raw, (ulong)bullet, (ulong)target, (KasuriTally*)&value, Error), this);
        return value;
    }

    /// <summary>
    /// Removes all tallies of a bullet. Call this when the bullet is destroyed, to free memory and to allow its id to
    /// be reused.
    /// </summary>
    public void Forget(long bullet) => Check(kasuri_ledger_forget(Raw, (ulong)bullet, Error), this);

    /// <summary>
    /// Removes all tallies of a target, so that its id can be reused. This visits every tally in the ledger.
    /// </summary>
    public void ForgetTarget(long target) => Check(kasuri_ledger_forget_target(Raw, (ulong)target, Error), this);

    /// <summary>Removes all tallies from a ledger.</summary>
    public void Clear() => Check(kasuri_ledger_clear(Raw, Error), this);

    private static void Free(IntPtr pointer) => kasuri_ledger_free((KasuriLedger*)pointer);
}
