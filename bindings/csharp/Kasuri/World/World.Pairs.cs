namespace Kasuri;

/// <summary>Two colliders that touch. Pairs of the same two are equal, in either order and at any time.</summary>
public readonly record struct Pair
{
    /// <summary>The one whose mask asked for the other. If both did, the lower handle.</summary>
    public Handle A { get; }

    /// <summary>The other.</summary>
    public Handle B { get; }

    /// <summary>If one is swept, the share of its way at which they first touched. Otherwise 0.</summary>
    public float Time { get; }

    /// <summary>Whether both have the same two colliders.</summary>
    public bool Equals(Pair other) => (A == other.A && B == other.B) || (A == other.B && B == other.A);

    /// <summary>A hash of the two colliders, whatever their order.</summary>
    public override int GetHashCode() => HashCode.Combine(Math.Min(A.Bits, B.Bits), Math.Max(A.Bits, B.Bits));
}

/// <summary>A pair with a swept collider, and how they first touched.</summary>
public readonly record struct PairImpact
{
    /// <summary>The colliders.</summary>
    public Pair Pair { get; }

    /// <summary>When and where, with the normal from <c>A</c> towards <c>B</c>.</summary>
    public Impact Impact { get; }
}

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
