using System.Runtime.InteropServices;

namespace Kasuri;

/// <summary>Picks a member of a struct, as in <c>(ref Bullet bullet) => ref bullet.Radius</c>.</summary>
public delegate ref TValue Member<TItem, TValue>(ref TItem item);

/// <summary>
/// One value of each item, which is read in place. An array or a span converts to it, and so does one value that
/// all items share. <see cref="Fields"/> makes one for a member of an array of structs.
/// </summary>
public readonly ref struct Field<T>
    where T : struct
{
    internal readonly ReadOnlySpan<T> First;
    internal readonly T Shared;
    internal readonly int Count;
    internal readonly int Stride;
    internal readonly bool IsShared;

    internal Field(ReadOnlySpan<T> first, int count, int stride)
    {
        First = first;
        (Count, Stride) = (count, stride);
    }

    private Field(T shared) => (Shared, IsShared) = (shared, true);

    internal bool IsGiven => IsShared || Stride != 0;

    /// <summary>Each value of a span.</summary>
    public static unsafe implicit operator Field<T>(ReadOnlySpan<T> values) => new(values, values.Length, sizeof(T));

    /// <summary>Each value of a span.</summary>
    public static implicit operator Field<T>(Span<T> values) => (ReadOnlySpan<T>)values;

    /// <summary>Each value of an array.</summary>
    public static implicit operator Field<T>(T[] values) => new ReadOnlySpan<T>(Given(values, nameof(values)));

    /// <summary>One value for all items.</summary>
    public static implicit operator Field<T>(T shared) => new(shared);

    /// <summary>Brings <c>count</c> from -1 to the length that all fields of a list must have.</summary>
    internal unsafe KasuriField Pinned(void* first, void* shared, ref int count)
    {
        if (Stride != 0 && count != Count)
        {
            count = count < 0 ? Count : throw new ArgumentException($"The fields differ in length: {count} and {Count}.");
        }
        return new KasuriField { first = IsShared ? shared : first, stride = (nuint)Stride };
    }
}

/// <summary>Where each item is. A field, an array or a span of <see cref="Vector2"/> converts to it.</summary>
public readonly ref struct Positions
{
    internal readonly Field<float> X;
    internal readonly Field<float> Y;

    /// <summary>Positions whose coordinates are fields of their own, as with an engine's own vectors.</summary>
    public Positions(Field<float> x, Field<float> y)
    {
        X = x;
        Y = y;
    }

    /// <summary>Each position in a field.</summary>
    public static implicit operator Positions(Field<Vector2> field)
    {
        ReadOnlySpan<float> first = MemoryMarshal.Cast<Vector2, float>(field.First);
        return field.IsShared
            ? new(field.Shared.X, field.Shared.Y)
            : new(new Field<float>(first, field.Count, field.Stride), new Field<float>(first.IsEmpty ? first : first[1..], field.Count, field.Stride));
    }

    /// <summary>Each position in a span.</summary>
    public static implicit operator Positions(ReadOnlySpan<Vector2> positions) => (Field<Vector2>)positions;

    /// <summary>Each position in a span.</summary>
    public static implicit operator Positions(Span<Vector2> positions) => (Field<Vector2>)positions;

    /// <summary>Each position in an array.</summary>
    public static implicit operator Positions(Vector2[] positions) => (Field<Vector2>)positions;
}

/// <summary>Makes fields of the game's own structs.</summary>
public static class Fields
{
    /// <summary>A member of each struct, as in <c>bullets.Field((ref Bullet b) => ref b.Position)</c>.</summary>
    public static unsafe Field<TValue> Field<TItem, TValue>(this Span<TItem> items, Member<TItem, TValue> member)
        where TItem : struct
        where TValue : struct
    {
        if (items.IsEmpty)
        {
            return new Field<TValue>(default, 0, sizeof(TItem));
        }
        ref TValue first = ref Given(member, nameof(member))(ref items[0]);
        fixed (void* item = &items[0], value = &first)
        {
            if (value < item || (byte*)value + sizeof(TValue) > (byte*)item + sizeof(TItem))
            {
                throw new ArgumentException("It must lie within the struct that it is given.", nameof(member));
            }
        }
        return new Field<TValue>(MemoryMarshal.CreateReadOnlySpan(ref first, 1), items.Length, sizeof(TItem));
    }

    /// <summary>The same for a whole array.</summary>
    public static Field<TValue> Field<TItem, TValue>(this TItem[] items, Member<TItem, TValue> member)
        where TItem : struct
        where TValue : struct => Given(items, nameof(items)).AsSpan().Field(member);
}
