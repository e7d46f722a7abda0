namespace Kasuri;

/// <summary>A validated convex or concave polygon. It converts to a <see cref="Shape"/>.</summary>
public sealed unsafe class Polygon : NativeObject
{
    /// <summary>Creates a polygon from 1 to 100,000 vertices, in either winding order. Edges must not cross.</summary>
    public Polygon(ReadOnlySpan<Vector2> points)
        : base(Free)
    {
        KasuriPolygon* created;
        fixed (Vector2* first = &FirstRef(points))
        {
            TakeOwnership(kasuri_polygon_new((KasuriVec2*)first, (nuint)points.Length, &created, Error), &created);
        }
    }

    internal Polygon(KasuriPolygon* created)
        : base(Free) => TakeOwnership(KasuriStatus.Ok, &created);

    internal KasuriPolygon* Raw => (KasuriPolygon*)Pointer;

    /// <summary>Lists a triangulation of a polygon, for drawing. Each triangle is three vertex indices.</summary>
    public int[] Triangles() => Results<int>.Collect(
        this,
        static (self, buffer, capacity, count) => kasuri_polygon_triangles(self.Raw, (uint*)buffer, capacity, count, Error));

    private static void Free(IntPtr pointer) => kasuri_polygon_free((KasuriPolygon*)pointer);
}
