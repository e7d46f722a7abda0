using System.Collections.Generic;
using System.Diagnostics.CodeAnalysis;
using System.Linq;

namespace Kasuri;

public sealed unsafe partial class Dungeon
{
    /// <summary>A copy of its kinds of tile, by number. The first three are built in.</summary>
    public TileDef[] Tiles() => All(KASURI_PART_TILE, index =>
    {
        KasuriTileDef def;
        Call.Check(kasuri_dungeon_tile(Raw, (ushort)index, &def, Error), this);
        return Named(new TileDef(def), KASURI_PART_TILE, index);
    });

    /// <summary>A copy of its rooms.</summary>
    public Room[] Rooms() => All(KASURI_PART_ROOM, index =>
    {
        Area area;
        Call.Check(kasuri_dungeon_room(Raw, index, (KasuriArea*)&area, Error), this);
        return Named(new Room(area), KASURI_PART_ROOM, index);
    });

    /// <summary>A copy of its objects.</summary>
    public MapObject[] Objects() => All(KASURI_PART_OBJECT, ObjectAt);

    /// <summary>What could not be used of the file that it was loaded from, a line each. Log these.</summary>
    public string[] Warnings() => All(KASURI_PART_WARNING, index => Label(KASURI_PART_WARNING, index, KASURI_LABEL_NAME));

    /// <summary>A copy of its own properties.</summary>
    public IDictionary<string, string> Properties() => PropertiesOf(KASURI_PART_DUNGEON, 0);

    /// <summary>Sets one of its own properties. Null removes it.</summary>
    public void SetProperty(string name, string? value) => SetProperty(KASURI_PART_DUNGEON, 0, name, value);

    /// <summary>The first object with this name, such as "start". It throws if there is none.</summary>
    public MapObject FindObject(string name) => ObjectAt(Find(KASURI_PART_OBJECT, name));

    /// <summary>Whether an object has this name, and if so the first.</summary>
    public bool TryFindObject(string name, [NotNullWhen(true)] out MapObject? item)
    {
        item = Unless(KasuriStatus.NotFound, Find(KASURI_PART_OBJECT, name, out nuint index), this) ? ObjectAt(index) : null;
        return item is not null;
    }

    /// <summary>The first kind of tile with this name. It throws if there is none.</summary>
    public Tile FindTile(string name) => new((ushort)Find(KASURI_PART_TILE, name));

    /// <summary>Whether a kind of tile has this name, and if so the first.</summary>
    public bool TryFindTile(string name, out Tile tile)
    {
        bool found = Unless(KasuriStatus.NotFound, Find(KASURI_PART_TILE, name, out nuint index), this);
        tile = new Tile((ushort)index);
        return found;
    }

    /// <summary>Adds a kind of tile, with the character that stands for it in a row.</summary>
    public Tile Define(char symbol, TileKind kind, string? name = null) => Given(kind, nameof(kind)).Define((raw, tile) =>
    {
        fixed (byte* text = Utf8(name))
        {
            return kasuri_dungeon_define(Raw, symbol, raw, text, tile, Error);
        }
    });

    /// <summary>Adds a room.</summary>
    public void Add(Room room)
    {
        nuint index;
        Call.Check(kasuri_dungeon_add_room(Raw, Given(room, nameof(room)).Area, &index, Error), this);
        Describe(KASURI_PART_ROOM, index, room, room.Name);
    }

    /// <summary>Adds an object.</summary>
    public void Add(MapObject item)
    {
        nuint index;
        Shape[] shapes = [.. Given(item, nameof(item)).Shapes];
        fixed (KasuriShape* first = Shape.RawOf(shapes))
        {
            Call.Check(kasuri_dungeon_add_object(Raw, (uint)item.Role, item.Tile.Number, first, (nuint)shapes.Length, &index, Error), this, shapes);
        }
        Describe(KASURI_PART_OBJECT, index, item, item.Name, item.Class, item.Id, item.Group);
    }

    /// <summary>Removes the room at a place in <see cref="Rooms()"/>.</summary>
    public void RemoveRoom(int index) => Call.Check(kasuri_dungeon_remove(Raw, KASURI_PART_ROOM, Unsigned(index, nameof(index)), Error), this);

    /// <summary>Removes the object at a place in <see cref="Objects"/>.</summary>
    public void RemoveObject(int index) => Call.Check(kasuri_dungeon_remove(Raw, KASURI_PART_OBJECT, Unsigned(index, nameof(index)), Error), this);

    private T[] All<T>(uint part, Func<nuint, T> read)
    {
        nuint count;
        Call.Check(kasuri_dungeon_count(Raw, part, &count, Error), this);
        return [.. Enumerable.Range(0, (int)count).Select(index => read((nuint)index))];
    }

    private nuint Find(uint part, string name)
    {
        Call.Check(Find(part, name, out nuint index), this);
        return index;
    }

    private KasuriStatus Find(uint part, string name, out nuint index)
    {
        index = 0;
        fixed (byte* text = Utf8(name))
        fixed (nuint* place = &index)
        {
            return kasuri_dungeon_find(Raw, part, text, place, Error);
        }
    }

    private MapObject ObjectAt(nuint index)
    {
        KasuriObjectInfo info;
        Call.Check(kasuri_dungeon_object(Raw, index, &info, Error), this);
        Shape[] shapes = Shape.AdoptAll(this, (own, room, capacity, count) => kasuri_dungeon_object_shapes(own.Raw, index, (KasuriShape*)room, capacity, count, Error));
        var item = new MapObject((Role)info.role, shapes)
        {
            Tile = new Tile(info.tile),
            Position = info.position,
            Bounds = new Aabb(info.bounds.min, info.bounds.max),
            Class = Label(KASURI_PART_OBJECT, index, KASURI_LABEL_CLASS),
            Id = Label(KASURI_PART_OBJECT, index, KASURI_LABEL_ID),
            Group = Label(KASURI_PART_OBJECT, index, KASURI_LABEL_GROUP),
        };
        return Named(item, KASURI_PART_OBJECT, index);
    }

    private T Named<T>(T copy, uint part, nuint index)
        where T : MapPart
    {
        (copy.Name, copy.Properties) = (Label(part, index, KASURI_LABEL_NAME), PropertiesOf(part, index));
        return copy;
    }

    private string Label(uint part, nuint index, uint label) =>
        Text(Results<byte>.Collect(this, (own, room, capacity, count) => kasuri_dungeon_label(own.Raw, part, index, label, (byte*)room, capacity, count, Error)));

    private SortedDictionary<string, string> PropertiesOf(uint part, nuint index)
    {
        byte[] names = Results<byte>.Collect(this, (own, room, capacity, count) => kasuri_dungeon_property_names(own.Raw, part, index, (byte*)room, capacity, count, Error));
        var properties = new SortedDictionary<string, string>(StringComparer.Ordinal);
        foreach (string name in names.Length == 0 ? [] : Text(names).Split('\0'))
        {
            properties[name] = Text(Results<byte>.Collect(this, (own, room, capacity, count) =>
            {
                fixed (byte* text = Utf8(name))
                {
                    return kasuri_dungeon_property(own.Raw, part, index, text, (byte*)room, capacity, count, Error);
                }
            }));
        }
        return properties;
    }

    private void SetProperty(uint part, nuint index, string name, string? value)
    {
        fixed (byte* key = Utf8(name), text = Utf8(value))
        {
            Call.Check(kasuri_dungeon_set_property(Raw, part, index, key, text, Error), this);
        }
    }

    /// <summary>
    /// Gives a new part its labels, in the order of their numbers, and its properties. If one is refused, the part
    /// is taken out again.
    /// </summary>
    private void Describe(uint part, nuint index, MapPart source, params string[] labels)
    {
        try
        {
            for (uint label = 0; label < labels.Length; label++)
            {
                fixed (byte* text = Utf8(labels[label]))
                {
                    Call.Check(kasuri_dungeon_set_label(Raw, part, index, label, text, Error), this);
                }
            }
            foreach ((string name, string value) in source.Properties)
            {
                SetProperty(part, index, name, value);
            }
        }
        catch
        {
            Call.Check(kasuri_dungeon_remove(Raw, part, index, Error), this);
            throw;
        }
    }
}
