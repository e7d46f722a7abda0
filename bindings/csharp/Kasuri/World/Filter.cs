namespace Kasuri;

/// <summary>Which colliders a question looks at. A <see cref="Mask"/> converts to it. The default has none.</summary>
/// <example><code>
/// using var world = new World();
/// Handle hero = world.Insert(new Circle(Vector2.Zero, 6));
/// Handle post = world.Insert(new Circle(new(50, 0), 4));
/// Filter others = new Filter(Mask.All).Except(hero);
/// Console.WriteLine(world.Ray(Vector2.Zero, new(99, 0), others, out Hit hit) &amp;&amp; hit.Handle == post); // True
/// </code></example>
public readonly record struct Filter
{
    /// <summary>The colliders on some layers.</summary>
    public Filter(Mask layers) => Layers = layers;

    internal Mask Layers { get; }

    internal Handle LeftOut { get; private init; }

    /// <summary>The colliders on some layers.</summary>
    public static implicit operator Filter(Mask layers) => new(layers);

    /// <summary>Leaves one collider out, such as the one who asks. It replaces any left out before.</summary>
    public Filter Except(Handle handle) => this with { LeftOut = handle };

    /// <summary>Its layers, and the collider that it leaves out.</summary>
    public override string ToString() => $"Filter {{ Layers = {Layers}, Except = {LeftOut} }}";
}
