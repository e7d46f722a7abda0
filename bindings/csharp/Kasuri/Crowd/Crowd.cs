namespace Kasuri;

/// <summary>
/// Any number of round agents, such as the enemies of a survivors-like game. One step moves them all, keeps them apart,
/// and slides them along the walls. Agents are soft, and overlap a little when they are packed. Walls are hard: no
/// agent enters or passes one.
/// </summary>
/// <example><code>
/// using var map = new TileMap(new(16, 16));
/// using var crowd = new Crowd();
/// AgentId bat = crowd.Spawn(new Agent { Position = new(100, 0), Radius = 5, Speed = 60 });
/// crowd.Seek(Vector2.Zero);
/// crowd.Step(map, 1 / 60f);
/// Console.WriteLine(crowd[bat].Position.X &lt; 100); // True
/// </code></example>
public sealed unsafe partial class Crowd : NativeObject
{
    /// <summary>Creates a crowd with no agents.</summary>
    public Crowd()
        : base(Free)
    {
        KasuriCrowd* created;
        TakeOwnership(kasuri_crowd_new(&created, Error), &created);
    }

    private Crowd(ReadOnlySpan<byte> snapshot)
        : base(Free)
    {
        KasuriCrowd* created;
        fixed (byte* bytes = &FirstRef(snapshot))
        {
            TakeOwnership(kasuri_crowd_from_bytes(bytes, (nuint)snapshot.Length, &created, Error), &created);
        }
    }

    /// <summary>The number of agents.</summary>
    public int Count => (int)Agents.count;

    /// <summary>
    /// The agents' layer, which is 0 by default. They meet the walls that block it, and the bodies whose mask has it.
    /// </summary>
    public int Layer
    {
        get => Settings.Layer;
        set => Check(kasuri_crowd_set_layer(Raw, Unsigned(value, nameof(value)), Error), this);
    }

    /// <summary>The layers of the bodies that the agents meet in a space. The default is all.</summary>
    public Mask Mask
    {
        get => Settings.Mask;
        set => Check(kasuri_crowd_set_mask(Raw, value.Bits, Error), this);
    }

    /// <summary>Makes the walls of these layers block the agents, in place of those of their own layer.</summary>
    public void SetBlockedByWalls(Mask layers) => Check(kasuri_crowd_set_blocked_by_walls(Raw, layers.Bits, Error), this);

    /// <summary>The time in which about two thirds of a knockback are spent. The default is 0.08 seconds.</summary>
    public float KnockbackTime
    {
        get => Settings.KnockbackTime;
        set => Check(kasuri_crowd_set_knockback_time(Raw, value, Error), this);
    }

    /// <summary>
    /// The agents as the bullets or the targets of a scan, which reads them without copying when it runs. Its results
    /// are ids: cast them to <see cref="AgentId"/>. A scan against walls lists its hits in the order of
    /// <see cref="GetPositions"/>, and any added field is in that order too.
    /// </summary>
    public Bullets Circles => Bullets.Of(this);

    internal KasuriCrowd* Raw => (KasuriCrowd*)Pointer;

    /// <summary>The native arrays. They are copied for the game, because a span could outlive them.</summary>
    internal KasuriAgents Agents
    {
        get
        {
            KasuriAgents agents;
            Check(kasuri_crowd_agents(Raw, &agents, Error), this);
            return agents;
        }
    }

    private (int Layer, Mask Mask, float KnockbackTime) Settings
    {
        get
        {
            uint layer, mask;
            float time;
            Check(kasuri_crowd_settings(Raw, &layer, &mask, &time, Error), this);
            return ((int)layer, new Mask(mask), time);
        }
    }

    /// <summary>
    /// Gets or overwrites an agent, and throws if it was removed. A new position is a teleport, which ignores the walls
    /// in between.
    /// </summary>
    public Agent this[AgentId id]
    {
        get
        {
            Agent value;
            Check(kasuri_crowd_get(Raw, id.Bits, (KasuriAgent*)&value, Error), this);
            return value;
        }

        set
        {
            value.Id = id;
            Check(kasuri_crowd_set(Raw, (KasuriAgent*)&value, Error), this);
        }
    }

    /// <summary>
    /// Creates an object from a snapshot. The restored object gives the same results as the original.
    /// </summary>
    public static Crowd FromBytes(ReadOnlySpan<byte> snapshot) => new(snapshot);

    /// <summary>Serializes this object to a snapshot, which all later versions can load.</summary>
    public byte[] ToBytes() => Results<byte>.Collect(this, static (self, buffer, capacity, count) => kasuri_crowd_to_bytes(self.Raw, (byte*)buffer, capacity, count, Error));

    /// <summary>
    /// Copies <c>source</c> into this crowd, for rollback. The copy gives the same results and new ids as the source.
    /// </summary>
    public void CopyFrom(Crowd source) => Check(kasuri_crowd_copy(Raw, NotNull(source, nameof(source)).Raw, Error), this, source);

    /// <summary>
    /// Lets the steps of a large crowd use a thread pool. With null, which is the default, they run on the calling
    /// thread.
    /// </summary>
    public void SetThreads(Threads? threads) => Check(kasuri_crowd_set_threads(Raw, Threads.RawOf(threads), Error), this, threads);

    /// <summary>Adds an agent. Agents on one spot spread out.</summary>
    public AgentId Spawn(Agent agent)
    {
        ulong id;
        Check(kasuri_crowd_spawn(Raw, (KasuriAgent*)&agent, &id, Error), this);
        return new AgentId(id);
    }

    /// <summary>
    /// Removes an agent. The last agent of the lists takes its place. Returns false if the agent was already removed.
    /// </summary>
    public bool Remove(AgentId id) => CheckUnless(KasuriStatus.Stale, kasuri_crowd_remove(Raw, id.Bits, Error), this);

    /// <summary>Removes all agents. Their ids stay stale.</summary>
    public void Clear() => Check(kasuri_crowd_clear(Raw, Error), this);

    /// <summary>Reports whether an id refers to an agent that is still in the crowd.</summary>
    public bool Contains(AgentId id) => IndexOf(id) >= 0;

    /// <summary>
    /// Returns an agent's index in the lists of <see cref="GetPositions"/> and the like, or -1 if it was removed.
    /// </summary>
    public int IndexOf(AgentId id)
    {
        bool found;
        nuint index = 0;
        Check(kasuri_crowd_index_of(Raw, id.Bits, &found, &index, Error), this);
        return found ? (int)index : -1;
    }

    /// <summary>
    /// Lists the centres of all agents, for drawing. Only a removal changes their order.
    /// </summary>
    public void GetPositions(Results<Vector2> positions)
    {
        KasuriAgents all = Agents;
        Span<Vector2> items = NotNull(positions, nameof(positions)).Resize(all.count);
        for (int index = 0; index < items.Length; index++)
        {
            items[index] = new(all.x[index], all.y[index]);
        }
        GC.KeepAlive(this);
    }

    /// <summary>Lists the radii of all agents, in the order of <see cref="GetPositions"/>.</summary>
    public void GetRadii(Results<float> radii)
    {
        KasuriAgents all = Agents;
        Copy(all.radii, all.count, NotNull(radii, nameof(radii)));
    }

    /// <summary>Lists the ids of all agents, in the order of <see cref="GetPositions"/>.</summary>
    public void GetIds(Results<AgentId> ids)
    {
        KasuriAgents all = Agents;
        Copy(all.ids, all.count, NotNull(ids, nameof(ids)));
    }

    /// <summary>Lists the user data of all agents, in the order of <see cref="GetPositions"/>.</summary>
    public void GetUsers(Results<long> users)
    {
        KasuriAgents all = Agents;
        Copy(all.users, all.count, NotNull(users, nameof(users)));
    }

    /// <summary>Subtracts an offset from every position. Pass the result of <see cref="Space.ShiftOrigin"/>.</summary>
    public void ShiftOrigin(Vector2 shift) => Check(kasuri_crowd_shift_origin(Raw, shift, Error), this);

    private void Copy<T>(void* first, nuint count, Results<T> results)
        where T : unmanaged
    {
        new Span<T>(first, (int)count).CopyTo(results.Resize(count));
        GC.KeepAlive(this);
    }

    private static void Free(IntPtr pointer) => kasuri_crowd_free((KasuriCrowd*)pointer);
}
