namespace Kasuri;

/// <summary>What a <see cref="Shape"/> is. Later versions may add more.</summary>
public enum ShapeKind
{
    /// <summary>A single point.</summary>
    Point = (int)KASURI_SHAPE_POINT,

    /// <summary>A circle.</summary>
    Circle = (int)KASURI_SHAPE_CIRCLE,

    /// <summary>An axis-aligned box.</summary>
    Aabb = (int)KASURI_SHAPE_AABB,

    /// <summary>A rotated box.</summary>
    Obb = (int)KASURI_SHAPE_OBB,

    /// <summary>A line between two points.</summary>
    Segment = (int)KASURI_SHAPE_SEGMENT,

    /// <summary>Everything within a radius of a segment.</summary>
    Capsule = (int)KASURI_SHAPE_CAPSULE,

    /// <summary>A convex or concave outline.</summary>
    Polygon = (int)KASURI_SHAPE_POLYGON,

    /// <summary>An ellipse.</summary>
    Ellipse = (int)KASURI_SHAPE_ELLIPSE,

    /// <summary>A slice of a circle.</summary>
    Sector = (int)KASURI_SHAPE_SECTOR,

    /// <summary>A straight or curved laser.</summary>
    Beam = (int)KASURI_SHAPE_BEAM,
}

/// <summary>
/// Any shape, as a plain value. A <see cref="Kasuri.Circle"/>, an <see cref="Kasuri.Aabb"/>, a
/// <see cref="Kasuri.Polygon"/> and a <see cref="Kasuri.Beam"/> convert to it. Whatever stores a shape takes a
/// copy.
/// </summary>
/// <example><code>
/// Shape sword = Shape.Capsule(new(0, 0), new(20, 0), radius: 2);
/// Shape swung = sword.WithPose(new(100, 100), Rotation.FromDegrees(90));
/// Console.WriteLine(Query.Overlaps(swung, Shape.Point(new(100, 122)))); // True
/// </code></example>
public readonly unsafe struct Shape
{
    internal readonly KasuriShape Unchecked;

    /// <summary>The polygon or the beam, which this keeps alive.</summary>
    internal readonly NativeObject? Owner;

    private Shape(ShapeKind kind, KasuriGeometry geometry, NativeObject? owner = null)
        : this(new KasuriShape { kind = (uint)kind, @as = geometry }, owner)
    {
    }

    private Shape(KasuriShape raw, NativeObject? owner) => (Unchecked, Owner) = (raw, owner);

    /// <summary>What it is.</summary>
    public ShapeKind Kind => (ShapeKind)Unchecked.kind;

    /// <summary>The radius of a circle, a capsule or a sector, and otherwise 0.</summary>
    public float Radius => Kind switch
    {
        ShapeKind.Circle => Unchecked.@as.circle.radius,
        ShapeKind.Capsule => Unchecked.@as.capsule.radius,
        ShapeKind.Sector => Unchecked.@as.sector.radius,
        _ => 0,
    };

    /// <summary>How far an ellipse or a rotated box reaches along its own axes, and otherwise zero.</summary>
    public Vector2 HalfSize => Kind switch
    {
        ShapeKind.Obb => new(Unchecked.@as.obb.half_size.x, Unchecked.@as.obb.half_size.y),
        ShapeKind.Ellipse => new(Unchecked.@as.ellipse.radii.x, Unchecked.@as.ellipse.radii.y),
        _ => default,
    };

    /// <summary>How a rotated box, an ellipse or a sector is turned before it is placed.</summary>
    public Rotation Rotation => Kind switch
    {
        ShapeKind.Obb => new(Unchecked.@as.obb.rotation.cos, Unchecked.@as.obb.rotation.sin),
        ShapeKind.Ellipse => new(Unchecked.@as.ellipse.rotation.cos, Unchecked.@as.ellipse.rotation.sin),
        ShapeKind.Sector => new(Unchecked.@as.sector.rotation.cos, Unchecked.@as.sector.rotation.sin),
        _ => default,
    };

    /// <summary>The whole angle of a sector in radians, and otherwise 0.</summary>
    public float Spread => Kind == ShapeKind.Sector ? Unchecked.@as.sector.spread : 0;

    /// <summary>The smallest axis-aligned box that holds it, and any tolerance that it has.</summary>
    public Aabb Bounds
    {
        get
        {
            KasuriShape raw = Raw;
            Aabb bounds;
            Check(kasuri_shape_bounds(&raw, (KasuriAabb*)&bounds, Error), Owner);
            return bounds;
        }
    }

    internal KasuriShape Raw
    {
        get
        {
            ThrowIfDisposed();
            return Unchecked;
        }
    }

    /// <summary>The circle as a shape.</summary>
    public static implicit operator Shape(Circle circle) => Circle(circle.Center, circle.Radius);

    /// <summary>The box as a shape.</summary>
    public static implicit operator Shape(Aabb box) => Aabb(box.Min, box.Max);

    /// <summary>The polygon as a shape.</summary>
    public static implicit operator Shape(Polygon polygon) =>
        new(ShapeKind.Polygon, new() { polygon = Given(polygon, nameof(polygon)).Raw }, polygon);

    /// <summary>The beam as a shape, which follows its changes.</summary>
    public static implicit operator Shape(Beam beam) => new(ShapeKind.Beam, new() { beam = Given(beam, nameof(beam)).Raw }, beam);

    /// <summary>A single point.</summary>
    public static Shape Point(Vector2 at) => new(ShapeKind.Point, new() { point = at });

    /// <summary>Everything within a radius of a centre.</summary>
    public static Shape Circle(Vector2 center, float radius) =>
        new(ShapeKind.Circle, new() { circle = new() { center = center, radius = radius } });

    /// <summary>An axis-aligned box.</summary>
    public static Shape Aabb(Vector2 min, Vector2 max) => new(ShapeKind.Aabb, new() { aabb = new Aabb(min, max) });

    /// <summary>A box that is turned about its centre.</summary>
    public static Shape Obb(Vector2 center, Vector2 halfSize, Rotation rotation) =>
        new(ShapeKind.Obb, new() { obb = new() { center = center, half_size = halfSize, rotation = rotation } });

    /// <summary>The line between two points.</summary>
    public static Shape Segment(Vector2 a, Vector2 b) => new(ShapeKind.Segment, new() { segment = new() { a = a, b = b } });

    /// <summary>Everything within a radius of the line between two points.</summary>
    public static Shape Capsule(Vector2 a, Vector2 b, float radius) =>
        new(ShapeKind.Capsule, new() { capsule = new() { a = a, b = b, radius = radius } });

    /// <summary>An ellipse. It may err towards a hit by 1e-5 of its longer radius.</summary>
    public static Shape Ellipse(Vector2 center, Vector2 radii, Rotation rotation) =>
        new(ShapeKind.Ellipse, new() { ellipse = new() { center = center, radii = radii, rotation = rotation } });

    /// <summary>
    /// A slice of a circle that opens by half of <c>spread</c> radians to each side. It may err towards a hit by
    /// 1e-5 of its radius.
    /// </summary>
    public static Shape Sector(Vector2 center, float radius, Rotation rotation, float spread) =>
        new(ShapeKind.Sector, new() { sector = new() { center = center, radius = radius, rotation = rotation, spread = spread } });

    /// <summary>
    /// The shape with its pose replaced: turned about the origin, and then moved. A shape from a world, a mover or a
    /// map has none, and moves on from where it is.
    /// </summary>
    public Shape WithPose(Vector2 position, Rotation rotation = default) => new(Unchecked with { pose = new Pose(position, rotation) }, Owner);

    /// <summary>Throws if a world would refuse it.</summary>
    public void Validate()
    {
        KasuriShape raw = Raw;
        Check(kasuri_shape_validate(&raw, Error), Owner);
    }

    /// <summary>
    /// Its placed points: the corners of a box or a polygon, the ends of a segment or a capsule, the centres of a
    /// beam's nodes, or else the centre.
    /// </summary>
    public void Points(Results<Vector2> points) => Given(points, nameof(points)).Fill(
        (raw: Raw, Owner),
        static (state, room, capacity, count) => kasuri_shape_points(&state.raw, (KasuriVec2*)room, capacity, count, Error));

    /// <summary>Takes over a shape that the library has given.</summary>
    internal static Shape Adopt(KasuriShape raw) => (ShapeKind)raw.kind switch
    {
        ShapeKind.Polygon => new(raw, new Polygon(raw.@as.polygon)),
        ShapeKind.Beam => new(raw, new Beam(raw.@as.beam)),
        _ => new(raw, null),
    };

    internal static Shape[] AdoptAll<TState>(TState state, ListCall<TState> call) => Array.ConvertAll(Results<KasuriShape>.Collect(state, call), Adopt);

    /// <summary>The caller keeps the shapes alive while it uses these.</summary>
    internal static KasuriShape[] RawOf(Shape[] shapes) => Array.ConvertAll(shapes, shape => shape.Raw);

    internal void ThrowIfDisposed() => _ = Owner is null ? null : Owner.Pointer;
}
