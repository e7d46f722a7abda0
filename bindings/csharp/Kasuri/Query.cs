namespace Kasuri;

/// <summary>How far apart two shapes are, and where.</summary>
public readonly record struct Gap
{
    /// <summary>It is 0 if they touch or overlap, and only then.</summary>
    public float Distance { get; }

    /// <summary>The point of the first shape that is nearest to the second.</summary>
    public Vector2 PointA { get; }

    /// <summary>The point of the second shape that is nearest to the first.</summary>
    public Vector2 PointB { get; }
}

/// <summary>How two shapes touch or overlap.</summary>
public readonly record struct Contact
{
    /// <summary>How far the second must move along the normal to only touch the first.</summary>
    public float Depth { get; }

    /// <summary>A unit vector from the first shape towards the second.</summary>
    public Vector2 Normal { get; }

    /// <summary>Where the first shape reaches furthest into the second.</summary>
    public Vector2 Point { get; }
}

/// <summary>When and how two moving shapes first touch.</summary>
public readonly record struct Impact
{
    /// <summary>The share of the motion that has been made by then, from 0 to 1.</summary>
    public float Time { get; }

    /// <summary>A unit vector from the first shape towards the second.</summary>
    public Vector2 Normal { get; }

    /// <summary>Where they touch.</summary>
    public Vector2 Point { get; }
}

/// <summary>The four questions about two shapes. Touching is a hit, and hit or miss is exact.</summary>
/// <example><code>
/// Shape ball = new Circle(new(0, 0), 1), box = new Aabb(new(3, -1), new(5, 1));
/// Console.WriteLine(Query.Overlaps(ball, box)); // False
/// Console.WriteLine(Query.Distance(ball, box).Distance); // 2
/// </code></example>
public static unsafe class Query
{
    /// <summary>Whether two shapes touch or overlap.</summary>
    public static bool Overlaps(in Shape a, in Shape b)
    {
        KasuriShape rawA = a.Raw, rawB = b.Raw;
        bool overlaps;
        Check(kasuri_overlaps(&rawA, &rawB, &overlaps, Error), a.Owner, b.Owner);
        return overlaps;
    }

    /// <summary>The distance between two shapes, and their nearest points.</summary>
    public static Gap Distance(in Shape a, in Shape b)
    {
        KasuriShape rawA = a.Raw, rawB = b.Raw;
        Gap gap;
        Check(kasuri_distance(&rawA, &rawB, (KasuriGap*)&gap, Error), a.Owner, b.Owner);
        return gap;
    }

    /// <summary>Whether two shapes touch, and if so how deep, which way and where.</summary>
    public static bool Contact(in Shape a, in Shape b, out Contact contact)
    {
        KasuriShape rawA = a.Raw, rawB = b.Raw;
        bool found;
        Contact value = default;
        Check(kasuri_contact(&rawA, &rawB, &found, (KasuriContact*)&value, Error), a.Owner, b.Owner);
        contact = value;
        return found;
    }

    /// <summary>
    /// Whether two shapes touch while each moves in a straight line, and if so when. Nothing tunnels.
    /// </summary>
    public static bool Cast(in Shape a, Vector2 motionA, in Shape b, Vector2 motionB, out Impact impact)
    {
        KasuriShape rawA = a.Raw, rawB = b.Raw;
        bool found;
        Impact value = default;
        Check(kasuri_cast(&rawA, motionA, &rawB, motionB, &found, (KasuriImpact*)&value, Error), a.Owner, b.Owner);
        impact = value;
        return found;
    }
}
