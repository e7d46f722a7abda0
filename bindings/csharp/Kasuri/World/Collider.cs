namespace Kasuri;

/// <summary>
/// Identifies a collider in a world and in copies of that world. A handle becomes permanently stale when its collider
/// is removed. The default value refers to no collider.
/// </summary>
public readonly record struct Handle(ulong Bits)
{
    /// <summary>
    /// A small index that is unique among the live colliders of a world, for use in the game's own arrays.
    /// </summary>
    public int Index => (int)(Bits >> 32);
}

/// <summary>A layer mask: a set of layers, with the bit <c>1 &lt;&lt; n</c> for layer <c>n</c>.</summary>
public readonly record struct Mask(uint Bits)
{
    /// <summary>The empty mask.</summary>
    public static Mask None => default;

    /// <summary>The mask of all 32 layers.</summary>
    public static Mask All => new(KASURI_MASK_ALL);

    /// <summary>Returns the union of two masks.</summary>
    public static Mask operator |(Mask a, Mask b) => new(a.Bits | b.Bits);

    /// <summary>Returns the intersection of two masks.</summary>
    public static Mask operator &(Mask a, Mask b) => new(a.Bits & b.Bits);

    /// <summary>Returns the complement of a mask.</summary>
    public static Mask operator ~(Mask mask) => new(~mask.Bits);

    /// <summary>Returns the mask of one layer, from 0 to 31.</summary>
    public static Mask Of(int layer) =>
        layer is >= 0 and < 32 ? new(1u << layer) : throw new ArgumentOutOfRangeException(nameof(layer), layer, "Layers are 0 to 31.");

    /// <summary>Reports whether the mask contains a layer.</summary>
    public bool Contains(int layer) => (this & Of(layer)) != None;
}

/// <summary>
/// The initial settings of a collider. By default it is at the origin on layer 0, and its mask contains only layer 0.
/// </summary>
public struct Collider
{
    private Mask? mask;

    /// <summary>
    /// The position of the collider's local origin. The shape's centre is an offset from this position.
    /// </summary>
    public Vector2 Position { get; set; }

    /// <summary>The collider's rotation about its local origin.</summary>
    public Rotation Rotation { get; set; }

    /// <summary>The layer that the collider is on, from 0 to 31. The default is 0.</summary>
    public int Layer { get; set; }

    /// <summary>
    /// The layers that the collider collides with. Two colliders can form a pair if either one's mask contains the
    /// other's layer, so an empty mask does not disable a collider. The default is layer 0 only.
    /// </summary>
    public Mask Mask { readonly get => mask ?? Mask.Of(0); set => mask = value; }

    /// <summary>User data, such as an entity id. Kasuri stores it and does not interpret it.</summary>
    public long User { get; set; }

    /// <summary>
    /// If true, the collider uses continuous collision detection: it also pairs with everything along its path since
    /// the last <see cref="World.Step"/>.
    /// </summary>
    public bool Swept { get; set; }
}
