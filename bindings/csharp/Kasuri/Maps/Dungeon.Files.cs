namespace Kasuri;

/// <summary>A text format for saving a dungeon.</summary>
public enum MapFormat
{
    /// <summary>Kasuri's own XML format.</summary>
    Xml = (int)KASURI_MAP_FORMAT_XML,

    /// <summary>
    /// Text rows of <c>#</c>, <c>.</c> and <c>+</c>. This format stores only the layout of the walls.
    /// </summary>
    Rows = (int)KASURI_MAP_FORMAT_ROWS,

    /// <summary>The TMX format of the Tiled editor.</summary>
    Tmx = (int)KASURI_MAP_FORMAT_TMX,
}

public sealed unsafe partial class Dungeon
{
    /// <summary>
    /// Loads a dungeon from a file, and detects the format from its contents. To set wall rules for Tiled or LDtk, use
    /// a <see cref="Loader"/>.
    /// </summary>
    public static Dungeon Load(string path, Key? key = null) => new Loader { Key = key }.Load(path);

    /// <summary>
    /// Loads a dungeon from the contents of a file in any supported format. This reads no other files.
    /// </summary>
    public static Dungeon FromBytes(ReadOnlySpan<byte> bytes, Key? key = null) => new Loader { Key = key }.LoadBytes(bytes);

    /// <summary>
    /// Saves the dungeon. The extension selects the format: <c>.txt</c> for text rows, <c>.tmx</c> for Tiled, and XML
    /// otherwise. The file is replaced atomically.
    /// </summary>
    public void Save(string path)
    {
        fixed (byte* text = Utf8(path))
        {
            Call.Check(kasuri_dungeon_save(Raw, text, Error), this);
        }
    }

    /// <summary>
    /// Saves the dungeon as XML that is sealed (encrypted) with a key. The usual extension is <c>.kseal</c>.
    /// </summary>
    public void SaveSealed(string path, Key key)
    {
        KasuriKey raw = NotNull(key, nameof(key)).Raw;
        fixed (byte* text = Utf8(path))
        {
            Call.Check(kasuri_dungeon_save_sealed(Raw, text, &raw, Error), this);
        }
    }

    /// <summary>Returns the dungeon in Kasuri's own XML format.</summary>
    public string ToText() => ToText(MapFormat.Xml);

    /// <summary>Returns the dungeon as a string in the given file format.</summary>
    public string ToText(MapFormat format) =>
        Text(Results<byte>.Collect(this, (self, buffer, capacity, count) => kasuri_dungeon_to_text(self.Raw, (uint)format, (byte*)buffer, capacity, count, Error)));
}
