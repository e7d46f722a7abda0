namespace Kasuri;

/// <summary>
/// Names a collider in a world and its copies. It is stale for good once the collider is removed. The default names
/// none.
/// </summary>
public readonly record struct Handle(ulong Bits)
{
    /// <summary>A small number that no other live collider of the world has, for the game's own arrays.</summary>
    public int Index => (int)(Bits >> 32);
}

/// <summary>A set of layers, with the bit <c>1 &lt;&lt; n</c> for layer <c>n</c>.</summary>
public readonly record struct Mask(uint Bits)
{
    /// <summary>No layer.</summary>
    public static Mask None => default;

    /// <summary>All 32 layers.</summary>
    public static Mask All => new(KASURI_MASK_ALL);

    /// <summary>The layers of either.</summary>
    public static Mask operator |(Mask a, Mask b) => new(a.Bits | b.Bits);

    /// <summary>The layers of both.</summary>
    public static Mask operator &(Mask a, Mask b) => new(a.Bits & b.Bits);

    /// <summary>All other layers.</summary>
    public static Mask operator ~(Mask mask) => new(~mask.Bits);

    /// <summary>One layer, from 0 to 31.</summary>
    public static Mask Of(int layer) =>
        layer is >= 0 and < 32 ? new(1u << layer) : throw new ArgumentOutOfRangeException(nameof(layer), layer, "Layers are 0 to 31.");

    /// <summary>Whether it has a layer.</summary>
    public bool Contains(int layer) => (this & Of(layer)) != None;
}

/// <summary>How a collider starts out. The default is at the origin on layer 0, and asks for layer 0 alone.</summary>
public struct Collider
{
    private Mask? mask;

    /// <summary>Where its shape's origin is.</summary>
    public Vector2 Position { get; set; }

    /// <summary>How its shape is turned about that.</summary>
    public Rotation Rotation { get; set; }

    /// <summary>The layer that it is on, from 0 to 31.</summary>
    public int Layer { get; set; }

    /// <summary>The layers that it asks for. Two colliders can pair when either asks for the other's layer.</summary>
    public Mask Mask { readonly get => mask ?? Mask.Of(0); set => mask = value; }

    /// <summary>A number of the game's own, such as an entity's id.</summary>
    public long User { get; set; }

    /// <summary>Whether it also pairs with what it met on its way since the last <see cref="World.Step"/>.</summary>
    public bool Swept { get; set; }
}
