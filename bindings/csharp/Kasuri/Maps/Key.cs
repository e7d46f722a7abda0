using System.Runtime.InteropServices;

namespace Kasuri;

/// <summary>
/// A secret 32-byte key that seals (encrypts) and unseals a game's maps. A key that ships with the game can be
/// extracted, so it prevents only casual inspection.
/// </summary>
public sealed unsafe class Key
{
    /// <summary>Creates a key from 32 bytes.</summary>
    public Key(ReadOnlySpan<byte> bytes) => Raw = bytes.Length == sizeof(KasuriKey)
        ? MemoryMarshal.Read<KasuriKey>(bytes)
        : throw new ArgumentException($"A key has {sizeof(KasuriKey)} bytes, not {bytes.Length}.", nameof(bytes));

    private Key(KasuriKey raw) => Raw = raw;

    internal KasuriKey Raw { get; }

    /// <summary>Generates a key with the operating system's random number generator.</summary>
    public static Key Generate()
    {
        KasuriKey key;
        Check(kasuri_key_generate(&key, Error));
        return new Key(key);
    }

    /// <summary>Parses a key from 64 hexadecimal digits, which is the format of a key file.</summary>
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

    /// <summary>Returns the 32 bytes of the key.</summary>
    public byte[] ToBytes()
    {
        KasuriKey key = Raw;
        return new ReadOnlySpan<byte>(&key, sizeof(KasuriKey)).ToArray();
    }

    /// <summary>
    /// Writes a key file. Throws if the file exists, because the maps that were sealed with the old key would become
    /// unreadable.
    /// </summary>
    public void SaveNew(string path)
    {
        KasuriKey key = Raw;
        fixed (byte* text = Utf8(path))
        {
            Check(kasuri_key_save_new(&key, text, Error));
        }
    }

    /// <summary>Seals (encrypts) the contents of a file. The output is different on each call.</summary>
    public byte[] Seal(ReadOnlySpan<byte> contents)
    {
        fixed (byte* first = &FirstRef(contents))
        {
            return Results<byte>.Collect(
                (key: Raw, first: (IntPtr)first, length: (nuint)contents.Length),
                static (state, buffer, capacity, count) => kasuri_key_seal(&state.key, (byte*)state.first, state.length, (byte*)buffer, capacity, count, Error));
        }
    }

    /// <summary>Unseals (decrypts) sealed bytes.</summary>
    public byte[] Unseal(ReadOnlySpan<byte> sealedBytes)
    {
        fixed (byte* first = &FirstRef(sealedBytes))
        {
            return Results<byte>.Collect(
                (key: Raw, first: (IntPtr)first, length: (nuint)sealedBytes.Length),
                static (state, buffer, capacity, count) => kasuri_key_unseal(&state.key, (byte*)state.first, state.length, (byte*)buffer, capacity, count, Error));
        }
    }
}
