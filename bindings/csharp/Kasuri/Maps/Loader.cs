using System.Buffers;
using System.Collections.Generic;
using System.Linq;

namespace Kasuri;

/// <summary>
/// Loads maps that need more than <see cref="Dungeon.Load"/> knows. A setting that a format has no use for is
/// ignored.
/// </summary>
public sealed unsafe class Loader
{
    /// <summary>The key for sealed maps. Others still load.</summary>
    public Key? Key { get; set; }

    /// <summary>
    /// Rules for the walls of Tiled and LDtk maps: <c>layer:NAME</c>, <c>class:NAME</c>, <c>property:NAME</c>,
    /// <c>property:NAME=VALUE</c>, <c>tile-shapes</c> or <c>none</c>. With no rule, a layer called "collision" is
    /// the walls.
    /// </summary>
    public IList<string> Walls { get; } = new List<string>();

    /// <summary>The name, iid or number of an LDtk level. The default is the first.</summary>
    public string? Level { get; set; }

    /// <summary>
    /// Maps, tilesets and templates that the game has read itself, by their paths. If there are any, the disk is
    /// not read.
    /// </summary>
    public IDictionary<string, byte[]> Files { get; } = new Dictionary<string, byte[]>();

    /// <summary>Loads a file of any format, whatever its name.</summary>
    public Dungeon Load(string path) => new(made =>
    {
        using var pins = new Pins();
        KasuriLoader options = Options(pins);
        return kasuri_loader_load(&options, pins.Of(Utf8(path)), made, Error);
    });

    /// <summary>
    /// Loads the bytes of the file at a path, from where the files that it refers to are looked for. With no path,
    /// the disk is never read.
    /// </summary>
    public Dungeon LoadBytes(ReadOnlySpan<byte> bytes, string? path = null)
    {
        fixed (byte* first = &Start(bytes))
        {
            (IntPtr start, nuint count) = ((IntPtr)first, (nuint)bytes.Length);
            return new Dungeon(made =>
            {
                using var pins = new Pins();
                KasuriLoader options = Options(pins);
                return kasuri_loader_load_bytes(&options, (byte*)start, count, pins.Of(Utf8(path)), made, Error);
            });
        }
    }

    private KasuriLoader Options(Pins pins)
    {
        KasuriLoader options;
        Check(kasuri_loader_init(&options, (nuint)sizeof(KasuriLoader), Error));
        IntPtr[] walls = [.. Walls.Select(rule => (IntPtr)pins.Of(Utf8(rule)))];
        KasuriFile[] files = [.. Files.Select(file => new KasuriFile
        {
            path = pins.Of(Utf8(file.Key)),
            bytes = pins.Of(file.Value),
            count = (nuint)Given(file.Value, nameof(Files)).Length,
        })];
        options.key = (KasuriKey*)pins.Of(Key?.ToBytes());
        options.walls = (byte**)pins.Of(walls);
        options.level = pins.Of(Utf8(Level));
        options.files = pins.Of(files);
        (options.wall_count, options.file_count) = ((nuint)walls.Length, (nuint)files.Length);
        return options;
    }

    private sealed class Pins : IDisposable
    {
        private readonly List<MemoryHandle> held = [];

        public T* Of<T>(T[]? items)
            where T : unmanaged
        {
            held.Add(items.AsMemory().Pin());
            return (T*)held[^1].Pointer;
        }

        public void Dispose() => held.ForEach(pin => pin.Dispose());
    }
}
