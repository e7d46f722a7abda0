namespace Kasuri.Tests;

internal static class ShapeTests
{
    public static void OverlapDistanceContactAndCastWork()
    {
        Shape ball = new Circle(At(0, 0), 1), box = new Aabb(At(3, -1), At(5, 1));
        That(!Query.Overlaps(ball, box) && Query.Overlaps(ball.WithPose(At(2, 0)), box));
        Gap gap = Query.Distance(ball, box);
        Equal((gap.Distance, gap.PointA, gap.PointB), (2f, At(1, 0), At(3, 0)));
        That(gap == Query.Distance(ball, box) && gap != Query.Distance(box, ball));
        Equal(gap.ToString(), $"Gap {{ Distance = 2, PointA = {At(1, 0)}, PointB = {At(3, 0)} }}");
        That(!Query.Contact(ball, box, out _));
        That(Query.Contact(ball.WithPose(At(2.5f, 0)), box, out Contact contact));
        Equal((contact.Depth, contact.Normal, contact.Point), (0.5f, At(1, 0), At(3.5f, 0)));
        That(Query.Cast(ball, At(6, 0), box, At(-2, 0), out Impact impact));
        Equal((impact.Time, impact.Normal, impact.Point), (0.25f, At(1, 0), At(2.5f, 0)));
    }

    public static void EveryShapeKindRoundTripsThroughAWorld()
    {
        using var polygon = new Polygon([At(0, 0), At(4, 0), At(0, 3)]);
        using var beam = new Beam([new(At(0, 0), 1), new(At(5, 0), 2)]);
        using var world = new World();
        Shape[] shapes =
        [
            Shape.Point(At(1, 2)),
            Shape.Circle(At(1, 2), 3),
            Shape.Aabb(At(1, 2), At(3, 4)),
            Shape.Obb(At(1, 2), At(3, 4), 0.5f),
            Shape.Segment(At(1, 2), At(3, 4)),
            Shape.Capsule(At(1, 2), At(3, 4), 5),
            polygon,
            Shape.Ellipse(At(1, 2), At(3, 4), 0.5f),
            Shape.Sector(At(1, 2), 3, 0.5f, 2),
            beam,
        ];
        Results<Vector2> points = new(0), pointsBack = new(0);
        foreach ((Shape shape, int index) in shapes.Select((shape, index) => (shape, index)))
        {
            Shape back = world.GetShape(world.Insert(shape));
            shape.Points(points);
            back.Points(pointsBack);
            Same(pointsBack.Span, points.Span.ToArray());
            Equal(((int)shape.Kind, back.Bounds), (index + 1, shape.Bounds));
        }
        Equal((shapes[1].Radius, shapes[5].Radius, shapes[8].Radius, shapes[8].Spread), (3f, 5f, 3f, 2f));
        Equal((shapes[3].HalfSize, shapes[7].HalfSize, shapes[7].Rotation.Radians), (At(3, 4), At(3, 4), 0.5f));
        Equal((Rotation.FromDegrees(90).Direction, default(Rotation).Direction), (At(0, 1), At(1, 0)));
        Equal((new Rotation(30, -40).Direction, new Rotation(0, 1e-30f).Direction), (At(0.6f, -0.8f), At(0, 1)));
        Equal(shapes[0].WithPose(At(5, 5), 1).WithPose(At(1, 0)).Bounds.Min, At(2, 2));
        Equal(polygon.Triangles().Order().Sum(), 3);
    }

    public static void BeamQueriesReportTheirPoints()
    {
        using var beam = new Beam([]);
        Shape laser = ((Shape)beam).WithPose(At(0, 5));
        beam.SetNodes([new(At(0, 0), 1), new(At(100, 0), 1)]);
        beam.SetHarmlessEnds(10, 0);
        Equal(beam.GetHarmlessEnds(), (10f, 0f));
        var nodes = new Results<Circle>();
        Beam.HarmfulNodes(laser, nodes);
        Same(nodes.Span, new Circle(At(10, 5), 1), new Circle(At(100, 5), 1));
        That(Beam.FirstHit(laser, new Aabb(At(41, 0), At(50, 9)), out BeamPlace place) && Math.Abs(place.Along - 40) < 0.01);
        That(Beam.Nearest(laser, At(30, 80), out place) && place.Node == new Circle(At(30, 5), 1));
    }

    public static void MisuseThrows()
    {
        Fails(Status.Invalid, "crosses", () => _ = new Polygon([At(0, 0), At(1, 1), At(1, 0), At(0, 1)]));
        Fails(Status.Invalid, "radius is NaN", Shape.Circle(default, float.NaN).Validate);
        Fails(Status.Invalid, "0 is not a", () => Query.Overlaps(default, default));
        var polygon = new Polygon([At(0, 0)]);
        Shape[] shapes = [Shape.Point(default), polygon];
        polygon.Dispose();
        polygon.Dispose();
        using var scanner = new Scanner();
        Throws<ObjectDisposedException>(() => Query.Overlaps(shapes[0], shapes[1]));
        Throws<ObjectDisposedException>(() => scanner.Scan(shapes[0], 0, Bullets.Shapes(shapes), new Scanned()));

        var scanned = new Scanned();
        scanner.Scan(Shape.Point(At(1, 0)), 2, Bullets.Shapes(shapes).Where(new[] { true, false }), scanned);
        Same(scanned.Grazes.Span, 0);
        Fails(Status.Invalid, "bullet 1", () => scanner.Scan(shapes[0], 2, Bullets.Shapes(new[] { shapes[0], default }), scanned));
        Equal((scanned.Hits.Count, scanned.Grazes.Count), (0, 0));
    }

    public static void AShapeKeepsItsPolygonAlive()
    {
        Shape[] shapes = [.. Enumerable.Range(0, 500).Select(size => (Shape)new Polygon([At(0, 0), At(size, 0), At(0, size)]))];
        GC.Collect();
        GC.WaitForPendingFinalizers();
        That(shapes.Select((shape, size) => shape.Bounds.Max == At(size, size)).All(isRight => isRight));
    }
}
