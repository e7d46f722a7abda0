namespace Kasuri;

/// <summary>A convex or concave outline that has been checked. It converts to a <see cref="Shape"/>.</summary>
public sealed unsafe class Polygon : NativeObject
{
    /// <summary>The polygon through 1 to 100,000 points, in either winding. Two edges may not cross.</summary>
    public Polygon(ReadOnlySpan<Vector2> points)
        : base(Free)
    {
        KasuriPolygon* made;
        fixed (Vector2* first = &Start(points))
        {
            Own(kasuri_polygon_new((KasuriVec2*)first, (nuint)points.Length, &made, Error), &made);
        }
    }

    internal Polygon(KasuriPolygon* made)
        : base(Free) => Own(KasuriStatus.Ok, &made);

    internal KasuriPolygon* Raw => (KasuriPolygon*)Pointer;

    /// <summary>Triangles that cover it once, for drawing: three indices of its points for each.</summary>
    public int[] Triangles() => Results<int>.Collect(
        this,
        static (own, room, capacity, count) => kasuri_polygon_triangles(own.Raw, (uint*)room, capacity, count, Error));

    private static void Free(IntPtr pointer) => kasuri_polygon_free((KasuriPolygon*)pointer);
}
