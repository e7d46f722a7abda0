namespace Kasuri;

/// <summary>A place on the line through a beam's nodes.</summary>
public readonly record struct BeamPlace
{
    /// <summary>The length of the line from the first node to here.</summary>
    public float Along { get; }

    /// <summary>It lies between the node with this index and the next.</summary>
    public int Link { get; }

    /// <summary>The place itself, and the beam's radius there.</summary>
    public Circle Node { get; }
}

/// <summary>
/// A straight or curved laser: round nodes, joined by links that taper. It converts to a <see cref="Shape"/>, and
/// may err towards a hit by 1e-5 of a link's size.
/// </summary>
public sealed unsafe class Beam : NativeObject
{
    /// <summary>The beam through up to 100,000 nodes. With none, it touches nothing.</summary>
    public Beam(ReadOnlySpan<Circle> nodes)
        : base(Free)
    {
        KasuriBeam* made;
        fixed (Circle* first = &Start(nodes))
        {
            Own(kasuri_beam_new((KasuriCircle*)first, (nuint)nodes.Length, &made, Error), &made);
        }
    }

    internal Beam(KasuriBeam* made)
        : base(Free) => Own(KasuriStatus.Ok, &made);

    internal KasuriBeam* Raw => (KasuriBeam*)Pointer;

    /// <summary>
    /// The first place from its start where a beam touches a shape. A laser that the shape stops would end there.
    /// </summary>
    public static bool FirstHit(in Shape beam, in Shape shape, out BeamPlace place)
    {
        KasuriShape own = beam.Raw, other = shape.Raw;
        bool found;
        BeamPlace value = default;
        Check(kasuri_beam_first_hit(&own, &other, &found, (KasuriBeamPlace*)&value, Error), beam.Owner, shape.Owner);
        place = value;
        return found;
    }

    /// <summary>The place on a beam's harmful part whose centre is nearest to a point.</summary>
    public static bool Nearest(in Shape beam, Vector2 point, out BeamPlace place)
    {
        KasuriShape own = beam.Raw;
        bool found;
        BeamPlace value = default;
        Check(kasuri_beam_nearest(&own, point, &found, (KasuriBeamPlace*)&value, Error), beam.Owner);
        place = value;
        return found;
    }

    /// <summary>The placed nodes of a beam's harmful part.</summary>
    public static void HarmfulNodes(in Shape beam, Results<Circle> nodes) => Given(nodes, nameof(nodes)).Fill(
        (raw: beam.Raw, beam.Owner),
        static (state, room, capacity, count) =>
            kasuri_beam_harmful_nodes(&state.raw, (KasuriCircle*)room, capacity, count, Error));

    /// <summary>Replaces the nodes, for a laser that bends or grows. A world keeps the beam as it was given.</summary>
    public void SetNodes(ReadOnlySpan<Circle> nodes)
    {
        fixed (Circle* first = &Start(nodes))
        {
            Check(kasuri_beam_set_nodes(Raw, (KasuriCircle*)first, (nuint)nodes.Length, Error), this);
        }
    }

    /// <summary>The lengths that are harmless at its start and at its end.</summary>
    public (float Start, float End) GetHarmlessEnds()
    {
        float start, end;
        Check(kasuri_beam_harmless_ends(Raw, &start, &end, Error), this);
        return (start, end);
    }

    /// <summary>Makes these lengths at its start and its end harmless.</summary>
    public void SetHarmlessEnds(float start, float end) => Check(kasuri_beam_set_harmless_ends(Raw, start, end, Error), this);

    private static void Free(IntPtr pointer) => kasuri_beam_free((KasuriBeam*)pointer);
}
