using System.Collections.Generic;

namespace Kasuri;

/// <summary>What a <see cref="MapObject"/> is for.</summary>
public enum Role
{
    /// <summary>Anything else.</summary>
    Other = (int)KASURI_ROLE_OTHER,

    /// <summary>Where a player, an enemy or an item appears.</summary>
    Spawn = (int)KASURI_ROLE_SPAWN,

    /// <summary>A place that the game watches.</summary>
    Trigger = (int)KASURI_ROLE_TRIGGER,

    /// <summary>A wall that stands free of the grid.</summary>
    Wall = (int)KASURI_ROLE_WALL,
}

/// <summary>
/// A kind of tile, a room or an object, as a copy. Changing it does not change the dungeon that it came from.
/// </summary>
public abstract class MapPart
{
    private protected MapPart()
    {
    }

    /// <summary>Its name, which may be empty.</summary>
    public string Name { get; set; } = "";

    /// <summary>The game's own values.</summary>
    public IDictionary<string, string> Properties { get; internal set; } = new SortedDictionary<string, string>(StringComparer.Ordinal);
}

/// <summary>A dungeon's kind of tile.</summary>
public sealed class TileDef : MapPart
{
    internal TileDef(KasuriTileDef def) => (Symbol, Form, Blocks) = (char.ConvertFromUtf32((int)def.symbol), (TileForm)def.form, new Mask(def.blocks));

    /// <summary>The one character that stands for it in a row.</summary>
    public string Symbol { get; }

    /// <summary>What part of its cell it fills.</summary>
    public TileForm Form { get; }

    /// <summary>The layers that this part blocks.</summary>
    public Mask Blocks { get; }
}

/// <summary>A named rectangle of cells. It only describes them: the tiles say where the walls are.</summary>
public sealed class Room(Area area) : MapPart
{
    /// <summary>Its cells.</summary>
    public Area Area { get; } = area;
}

/// <summary>A spawn point, a trigger, a wall shape or anything else that has a place.</summary>
public sealed class MapObject(Role role, params Shape[] shapes) : MapPart
{
    /// <summary>What it is for.</summary>
    public Role Role { get; } = role;

    /// <summary>Its parts, in world units. A spawn point has one point.</summary>
    public IReadOnlyList<Shape> Shapes { get; } = [.. Given(shapes, nameof(shapes))];

    /// <summary>For a wall, the tile whose layers it blocks.</summary>
    public Tile Tile { get; set; } = Tile.Wall;

    /// <summary>What sort of thing it is to the game, such as "goblin".</summary>
    public string Class { get; set; } = "";

    /// <summary>What other objects' properties call it, such as its id in Tiled.</summary>
    public string Id { get; set; } = "";

    /// <summary>What it belongs to, such as its layer in an editor.</summary>
    public string Group { get; set; } = "";

    /// <summary>The box around its shapes, for one that came from a dungeon and has any.</summary>
    public Aabb Bounds { get; internal set; }

    /// <summary>The middle of the box around its shapes, for one that came from a dungeon.</summary>
    public Vector2 Position { get; internal set; }
}
