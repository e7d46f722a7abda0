namespace Kasuri;

/// <summary>
/// The chunks that are near some player, so that a game can load, save and simulate only those. Its lists are by y
/// and then x.
/// </summary>
public sealed unsafe class ActiveChunks : NativeObject
{
    private readonly Results<Chunk> awake = new(), woke = new(), slept = new();

    /// <summary>
    /// A chunk wakes within <c>range</c> of a player on both axes, and sleeps beyond <c>range + slack</c> of all.
    /// </summary>
    public ActiveChunks(float range, float slack)
        : base(Free)
    {
        KasuriActiveChunks* made;
        Own(kasuri_active_chunks_new(range, slack, &made, Error), &made);
    }

    private ActiveChunks(ReadOnlySpan<byte> snapshot)
        : base(Free)
    {
        KasuriActiveChunks* made;
        fixed (byte* bytes = &Start(snapshot))
        {
            Own(kasuri_active_chunks_from_bytes(bytes, (nuint)snapshot.Length, &made, Error), &made);
        }
        FetchAll();
    }

    /// <summary>All chunks that are awake.</summary>
    public ReadOnlySpan<Chunk> Awake => awake.Span;

    /// <summary>Those that woke in the last update: load or generate them.</summary>
    public ReadOnlySpan<Chunk> Woke => woke.Span;

    /// <summary>Those that fell asleep in the last update: save or drop them.</summary>
    public ReadOnlySpan<Chunk> Slept => slept.Span;

    internal KasuriActiveChunks* Raw => (KasuriActiveChunks*)Pointer;

    /// <summary>Makes one from its snapshot. It goes on with the same results.</summary>
    public static ActiveChunks FromBytes(ReadOnlySpan<byte> snapshot) => new(snapshot);

    /// <summary>A snapshot, which every later version can load.</summary>
    public byte[] ToBytes() => Results<byte>.Collect(this, static (own, room, capacity, count) => kasuri_active_chunks_to_bytes(own.Raw, (byte*)room, capacity, count, Error));

    /// <summary>Makes this a copy of another.</summary>
    public void CopyFrom(ActiveChunks source)
    {
        Check(kasuri_active_chunks_copy(Raw, Given(source, nameof(source)).Raw, Error), this, source);
        FetchAll();
    }

    /// <summary>Follows the players. In a world, it puts to sleep each collider that touches no awake chunk.</summary>
    public void Update(TileMap map, World? world, ReadOnlySpan<Vector2> players)
    {
        KasuriTileMap* walls = Given(map, nameof(map)).Raw;
        fixed (Vector2* first = &Start(players))
        {
            Check(kasuri_active_chunks_update(Raw, walls, world is null ? null : world.Raw, (KasuriVec2*)first, (nuint)players.Length, Error), map, world);
        }
        FetchAll();
    }

    /// <summary>Whether a chunk is awake.</summary>
    public bool IsAwake(Chunk chunk)
    {
        bool value;
        Check(kasuri_active_chunks_is_awake(Raw, chunk, &value, Error), this);
        return value;
    }

    private void FetchAll()
    {
        Fetch(KASURI_CHUNKS_AWAKE, awake);
        Fetch(KASURI_CHUNKS_WOKE, woke);
        Fetch(KASURI_CHUNKS_SLEPT, slept);
    }

    private void Fetch(uint which, Results<Chunk> chunks) => chunks.Fill(
        (active: this, which),
        static (state, room, capacity, count) => kasuri_active_chunks_list(state.active.Raw, state.which, (KasuriChunk*)room, capacity, count, Error));

    private static void Free(IntPtr pointer) => kasuri_active_chunks_free((KasuriActiveChunks*)pointer);
}
