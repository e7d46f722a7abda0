namespace Kasuri;

/// <summary>
/// Two colliders that touch. <c>A</c> is the one whose mask asked for the other, or if both did the lower. With a
/// swept one, <c>Time</c> is the share of its way at which they first touched.
/// </summary>
public readonly record struct Pair(Handle A, Handle B, float Time);

/// <summary>A pair with a swept collider, and how they first touched.</summary>
public readonly record struct PairImpact(Pair Pair, Impact Impact);

/// <summary>What <see cref="World.Step"/> finds. Keep one and pass it every frame.</summary>
public sealed class Events
{
    /// <summary>All pairs that touch in this frame.</summary>
    public Results<Pair> Pairs { get; } = new();

    /// <summary>Those that did not touch in the frame before.</summary>
    public Results<Pair> Began { get; } = new();

    /// <summary>Those of the frame before that touch no more. A removed collider's handle is stale.</summary>
    public Results<Pair> Ended { get; } = new();

    /// <summary>The pairs that have a swept collider.</summary>
    public Results<PairImpact> Impacts { get; } = new();
}

public sealed unsafe partial class World
{
    /// <summary>
    /// Every pair that touches and of which one asks for the other's layer, ordered by the lower and then the
    /// higher handle.
    /// </summary>
    public void Pairs(Results<Pair> pairs) => Given(pairs, nameof(pairs)).Fill(
        this,
        static (own, room, capacity, count) => kasuri_world_pairs(own.Raw, (KasuriPair*)room, capacity, count, Error));

    /// <summary>Closes a frame: finds the pairs and those that began and ended, and starts new sweeps.</summary>
    public void Step(Events events)
    {
        Given(events, nameof(events));
        Check(kasuri_world_step(Raw, Error), this);
        Fetch(KASURI_EVENTS_PAIRS, events.Pairs);
        Fetch(KASURI_EVENTS_BEGAN, events.Began);
        Fetch(KASURI_EVENTS_ENDED, events.Ended);
        events.Impacts.Fill(this, static (own, room, capacity, count) => kasuri_world_impacts(own.Raw, (KasuriPairImpact*)room, capacity, count, Error));
    }

    private void Fetch(uint which, Results<Pair> pairs) => pairs.Fill(
        (world: this, which),
        static (state, room, capacity, count) => kasuri_world_events(state.world.Raw, state.which, (KasuriPair*)room, capacity, count, Error));
}
