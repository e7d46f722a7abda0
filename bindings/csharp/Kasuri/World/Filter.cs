namespace Kasuri;

/// <summary>Which colliders a question looks at. A <see cref="Mask"/> converts to it. The default has none.</summary>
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
