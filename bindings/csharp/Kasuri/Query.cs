namespace Kasuri;

/// <summary>
/// How far apart two shapes are, and the nearest point of each. The distance is 0 only if they touch.
/// </summary>
public readonly record struct Gap(float Distance, Vector2 PointA, Vector2 PointB);

/// <summary>
/// How two shapes overlap. The second, moved by <c>Normal * Depth</c>, only touches the first. The point lies on
/// the first.
/// </summary>
public readonly record struct Contact(float Depth, Vector2 Normal, Vector2 Point);

/// <summary>
/// When two moving shapes first touch, as a share of the motion, and where. The normal leads from the first to the
/// second.
/// </summary>
public readonly record struct Impact(float Time, Vector2 Normal, Vector2 Point);

/// <summary>The four questions about two shapes. Touching is a hit, and hit or miss is exact.</summary>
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
