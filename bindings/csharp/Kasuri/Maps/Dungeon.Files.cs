namespace Kasuri;

/// <summary>A kind of text that a dungeon can be written as.</summary>
public enum MapFormat
{
    /// <summary>Kasuri's own XML.</summary>
    Xml = (int)KASURI_MAP_FORMAT_XML,

    /// <summary>Plain rows of <c>#</c>, <c>.</c> and <c>+</c>, which hold only where the walls are.</summary>
    Rows = (int)KASURI_MAP_FORMAT_ROWS,

    /// <summary>A map for Tiled.</summary>
    Tmx = (int)KASURI_MAP_FORMAT_TMX,
}

public sealed unsafe partial class Dungeon
{
    /// <summary>
    /// Loads a file of any format, whatever its name. For an editor's rules, use a <see cref="Loader"/>.
    /// </summary>
    public static Dungeon Load(string path, Key? key = null) => new Loader { Key = key }.Load(path);

    /// <summary>Loads the bytes of such a file. It reads no other file.</summary>
    public static Dungeon FromBytes(ReadOnlySpan<byte> bytes, Key? key = null) => new Loader { Key = key }.LoadBytes(bytes);

    /// <summary>
    /// Saves it by the extension: <c>.txt</c> as plain rows, <c>.tmx</c> for Tiled, and otherwise as XML. The file
    /// is replaced whole, or not at all.
    /// </summary>
    public void Save(string path)
    {
        fixed (byte* text = Utf8(path))
        {
            Call.Check(kasuri_dungeon_save(Raw, text, Error), this);
        }
    }

    /// <summary>Saves its XML sealed under a key. The usual extension is <c>.kseal</c>.</summary>
    public void SaveSealed(string path, Key key)
    {
        KasuriKey raw = Given(key, nameof(key)).Raw;
        fixed (byte* text = Utf8(path))
        {
            Call.Check(kasuri_dungeon_save_sealed(Raw, text, &raw, Error), this);
        }
    }

    /// <summary>All of it as Kasuri's own XML.</summary>
    public string ToText() => ToText(MapFormat.Xml);

    /// <summary>All of it as the text of a file.</summary>
    public string ToText(MapFormat format) =>
        Text(Results<byte>.Collect(this, (own, room, capacity, count) => kasuri_dungeon_to_text(own.Raw, (uint)format, (byte*)room, capacity, count, Error)));
}
