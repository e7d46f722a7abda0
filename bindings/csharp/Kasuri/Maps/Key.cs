using System.Runtime.InteropServices;

namespace Kasuri;

/// <summary>
/// A game's secret of 32 bytes, which seals and unseals its maps. One that ships in a game stops only casual
/// looking.
/// </summary>
public sealed unsafe class Key
{
    /// <summary>The key with these 32 bytes.</summary>
    public Key(ReadOnlySpan<byte> bytes) => Raw = bytes.Length == sizeof(KasuriKey)
        ? MemoryMarshal.Read<KasuriKey>(bytes)
        : throw new ArgumentException($"A key has {sizeof(KasuriKey)} bytes, not {bytes.Length}.", nameof(bytes));

    private Key(KasuriKey raw) => Raw = raw;

    internal KasuriKey Raw { get; }

    /// <summary>A new key from the system's randomness.</summary>
    public static Key Generate()
    {
        KasuriKey key;
        Check(kasuri_key_generate(&key, Error));
        return new Key(key);
    }

    /// <summary>The key in 64 hexadecimal digits, as a key file has them.</summary>
    public static Key Parse(string digits)
    {
        KasuriKey key;
        fixed (byte* text = Utf8(digits))
        {
            Check(kasuri_key_parse(text, &key, Error));
        }
        return new Key(key);
    }

    /// <summary>Reads a key file.</summary>
    public static Key Load(string path)
    {
        KasuriKey key;
        fixed (byte* text = Utf8(path))
        {
            Check(kasuri_key_load(text, &key, Error));
        }
        return new Key(key);
    }

    /// <summary>Its bytes.</summary>
    public byte[] ToBytes()
    {
        KasuriKey key = Raw;
        return new ReadOnlySpan<byte>(&key, sizeof(KasuriKey)).ToArray();
    }

    /// <summary>
    /// Writes a key file. It throws if the file exists, since the maps under the old key would be lost.
    /// </summary>
    public void SaveNew(string path)
    {
        KasuriKey key = Raw;
        fixed (byte* text = Utf8(path))
        {
            Check(kasuri_key_save_new(&key, text, Error));
        }
    }

    /// <summary>Seals the bytes of a file. They come out differently each time.</summary>
    public byte[] Seal(ReadOnlySpan<byte> contents)
    {
        fixed (byte* first = &Start(contents))
        {
            return Results<byte>.Collect(
                (key: Raw, first: (IntPtr)first, length: (nuint)contents.Length),
                static (state, room, capacity, count) => kasuri_key_seal(&state.key, (byte*)state.first, state.length, (byte*)room, capacity, count, Error));
        }
    }

    /// <summary>The bytes that were sealed.</summary>
    public byte[] Unseal(ReadOnlySpan<byte> sealedBytes)
    {
        fixed (byte* first = &Start(sealedBytes))
        {
            return Results<byte>.Collect(
                (key: Raw, first: (IntPtr)first, length: (nuint)sealedBytes.Length),
                static (state, room, capacity, count) => kasuri_key_unseal(&state.key, (byte*)state.first, state.length, (byte*)room, capacity, count, Error));
        }
    }
}
