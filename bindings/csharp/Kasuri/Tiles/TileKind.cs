namespace Kasuri;

/// <summary>What part of its cell a tile fills.</summary>
public enum TileForm
{
    /// <summary>None of it.</summary>
    Floor = (int)KASURI_TILE_FORM_FLOOR,

    /// <summary>All of it.</summary>
    Full = (int)KASURI_TILE_FORM_FULL,

    /// <summary>The triangle around the corner with the least x and the least y.</summary>
    HalfMinXMinY = (int)KASURI_TILE_FORM_HALF_MIN_X_MIN_Y,

    /// <summary>The triangle around the corner with the greatest x and the least y.</summary>
    HalfMaxXMinY = (int)KASURI_TILE_FORM_HALF_MAX_X_MIN_Y,

    /// <summary>The triangle around the corner with the greatest x and the greatest y.</summary>
    HalfMaxXMaxY = (int)KASURI_TILE_FORM_HALF_MAX_X_MAX_Y,

    /// <summary>The triangle around the corner with the least x and the greatest y.</summary>
    HalfMinXMaxY = (int)KASURI_TILE_FORM_HALF_MIN_X_MAX_Y,

    /// <summary>The side with the least x, for what comes from outside the cell.</summary>
    OneWayMinX = (int)KASURI_TILE_FORM_ONE_WAY_MIN_X,

    /// <summary>The same for the side with the greatest x.</summary>
    OneWayMaxX = (int)KASURI_TILE_FORM_ONE_WAY_MAX_X,

    /// <summary>The same for the side with the least y. Where y points down, it is a platform.</summary>
    OneWayMinY = (int)KASURI_TILE_FORM_ONE_WAY_MIN_Y,

    /// <summary>The same for the side with the greatest y.</summary>
    OneWayMaxY = (int)KASURI_TILE_FORM_ONE_WAY_MAX_Y,

    /// <summary>Shapes of its own.</summary>
    Shapes = (int)KASURI_TILE_FORM_SHAPES,
}

internal unsafe delegate KasuriStatus Definition(KasuriTileKind* kind, ushort* tile);

/// <summary>A kind of tile: its form, and the layers that it blocks.</summary>
public sealed unsafe class TileKind
{
    private readonly TileForm form;
    private readonly Shape[] shapes = [];

    /// <summary>A tile of a plain form.</summary>
    public TileKind(TileForm form) => this.form = form;

    /// <summary>A tile with shapes of its own, in world units from the cell's least corner.</summary>
    public TileKind(params Shape[] shapes) => (form, this.shapes) = (TileForm.Shapes, [.. Given(shapes, nameof(shapes))]);

    /// <summary>The layers that it blocks. The default is all.</summary>
    public Mask Blocks { get; set; } = Mask.All;

    internal Tile Define(Definition define)
    {
        fixed (KasuriShape* first = Shape.RawOf(shapes))
        {
            KasuriTileKind kind;
            Check(kasuri_tile_kind_init(&kind, (nuint)sizeof(KasuriTileKind), Error));
            (kind.form, kind.blocks, kind.shape_count) = ((uint)form, Blocks.Bits, (nuint)shapes.Length);
            kind.shapes = first;
            ushort tile;
            Check(define(&kind, &tile), define, shapes);
            return new Tile(tile);
        }
    }
}
