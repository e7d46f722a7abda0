namespace Kasuri;

/// <summary>A point on a beam's centre line.</summary>
public readonly record struct BeamPlace
{
    /// <summary>The distance along the centre line from the first node to this point.</summary>
    public float Along { get; }

    /// <summary>The index of the link that contains this point. Link n joins nodes n and n + 1.</summary>
    public int Link { get; }

    /// <summary>The position of this point, and the beam's radius there.</summary>
    public Circle Node { get; }
}

/// <summary>
/// A straight or curved laser: a chain of circular nodes, joined by tapered capsules called links. It converts to a
/// <see cref="Shape"/>. A test may report a hit for a gap of up to 1e-5 of a link's size.
/// </summary>
public sealed unsafe class Beam : NativeObject
{
    /// <summary>Creates a beam from up to 100,000 nodes. A beam with no nodes hits nothing.</summary>
    public Beam(ReadOnlySpan<Circle> nodes)
        : base(Free)
    {
        KasuriBeam* created;
        fixed (Circle* first = &FirstRef(nodes))
        {
            TakeOwnership(kasuri_beam_new((KasuriCircle*)first, (nuint)nodes.Length, &created, Error), &created);
        }
    }

    internal Beam(KasuriBeam* created)
        : base(Free) => TakeOwnership(KasuriStatus.Ok, &created);

    internal KasuriBeam* Raw => (KasuriBeam*)Pointer;

    /// <summary>
    /// Finds the first point along a beam at which it touches a shape, or returns false. If the shape blocks the laser,
    /// end the laser there.
    /// </summary>
    public static bool FirstHit(in Shape beam, in Shape shape, out BeamPlace place)
    {
        KasuriShape rawBeam = beam.Raw, rawShape = shape.Raw;
        bool found;
        BeamPlace value = default;
        Check(kasuri_beam_first_hit(&rawBeam, &rawShape, &found, (KasuriBeamPlace*)&value, Error), beam.Owner, shape.Owner);
        place = value;
        return found;
    }

    /// <summary>
    /// Finds the point on the centre line of a beam's harmful part that is closest to <c>point</c>, or returns false.
    /// </summary>
    public static bool Nearest(in Shape beam, Vector2 point, out BeamPlace place)
    {
        KasuriShape rawBeam = beam.Raw;
        bool found;
        BeamPlace value = default;
        Check(kasuri_beam_nearest(&rawBeam, point, &found, (KasuriBeamPlace*)&value, Error), beam.Owner);
        place = value;
        return found;
    }

    /// <summary>Lists the nodes of a beam's harmful part, in world space.</summary>
    public static void HarmfulNodes(in Shape beam, Results<Circle> nodes) => NotNull(nodes, nameof(nodes)).Fill(
        (raw: beam.Raw, beam.Owner),
        static (state, buffer, capacity, count) =>
            kasuri_beam_harmful_nodes(&state.raw, (KasuriCircle*)buffer, capacity, count, Error));

    /// <summary>
    /// Replaces the beam's nodes, for a laser that bends or grows. A world stores its own copy of the beam, so call
    /// <see cref="World.SetShape"/> to update the collider.
    /// </summary>
    public void SetNodes(ReadOnlySpan<Circle> nodes)
    {
        fixed (Circle* first = &FirstRef(nodes))
        {
            Check(kasuri_beam_set_nodes(Raw, (KasuriCircle*)first, (nuint)nodes.Length, Error), this);
        }
    }

    /// <summary>Gets the lengths of the harmless parts at the start and the end of a beam.</summary>
    public (float Start, float End) GetHarmlessEnds()
    {
        float start, end;
        Check(kasuri_beam_harmless_ends(Raw, &start, &end, Error), this);
        return (start, end);
    }

    /// <summary>
    /// Sets the lengths of the harmless parts at the start and the end of a beam. The beam hits nothing if the two
    /// parts overlap, or if a length is negative or not finite.
    /// </summary>
    public void SetHarmlessEnds(float start, float end) => Check(kasuri_beam_set_harmless_ends(Raw, start, end, Error), this);

    private static void Free(IntPtr pointer) => kasuri_beam_free((KasuriBeam*)pointer);
}
