using System.Runtime.InteropServices;

namespace Kasuri;

/// <summary>Selects a member of a struct, as in <c>(ref Bullet bullet) => ref bullet.Radius</c>.</summary>
public delegate ref TValue Member<TItem, TValue>(ref TItem item);

/// <summary>
/// A strided view of one value per item, which is read without copying. An array, a span or a single shared value
/// converts to a field. <see cref="Fields"/> creates one for a member of an array of structs.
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

    internal bool IsSet => IsShared || Stride != 0;

    /// <summary>Creates a field from the values in a span.</summary>
    public static unsafe implicit operator Field<T>(ReadOnlySpan<T> values) => new(values, values.Length, sizeof(T));

    /// <summary>Creates a field from the values in a span.</summary>
    public static implicit operator Field<T>(Span<T> values) => (ReadOnlySpan<T>)values;

    /// <summary>Creates a field from the values in an array.</summary>
    public static implicit operator Field<T>(T[] values) => new ReadOnlySpan<T>(NotNull(values, nameof(values)));

    /// <summary>Creates a field in which all items share one value.</summary>
    public static implicit operator Field<T>(T shared) => new(shared);

    /// <summary>
    /// Builds the native field from pinned addresses. <c>count</c> starts at -1. The first field that has a length sets
    /// it, and later fields must match it.
    /// </summary>
    internal unsafe KasuriField ToNative(void* first, void* shared, ref int count)
    {
        if (Stride != 0 && count != Count)
        {
            count = count < 0 ? Count : throw new ArgumentException($"The fields differ in length: {count} and {Count}.");
        }
        return new KasuriField { first = IsShared ? shared : first, stride = (nuint)Stride };
    }
}

/// <summary>
/// The position of each item. A field, an array or a span of <see cref="Vector2"/> converts to this type.
/// </summary>
public readonly ref struct Positions
{
    internal readonly Field<float> X;
    internal readonly Field<float> Y;

    /// <summary>Creates positions from separate x and y fields. Use this with an engine's own vector type.</summary>
    public Positions(Field<float> x, Field<float> y)
    {
        X = x;
        Y = y;
    }

    /// <summary>Creates positions from a field of vectors.</summary>
    public static implicit operator Positions(Field<Vector2> field)
    {
        ReadOnlySpan<float> first = MemoryMarshal.Cast<Vector2, float>(field.First);
        return field.IsShared
            ? new(field.Shared.X, field.Shared.Y)
            : new(new Field<float>(first, field.Count, field.Stride), new Field<float>(first.IsEmpty ? first : first[1..], field.Count, field.Stride));
    }

    /// <summary>Creates positions from a span of vectors.</summary>
    public static implicit operator Positions(ReadOnlySpan<Vector2> positions) => (Field<Vector2>)positions;

    /// <summary>Creates positions from a span of vectors.</summary>
    public static implicit operator Positions(Span<Vector2> positions) => (Field<Vector2>)positions;

    /// <summary>Creates positions from an array of vectors.</summary>
    public static implicit operator Positions(Vector2[] positions) => (Field<Vector2>)positions;
}

/// <summary>Extension methods that create fields from the game's own structs.</summary>
public static class Fields
{
    /// <summary>
    /// Creates a field for one member of each struct in a span, as in
    /// <c>bullets.Field((ref Bullet b) => ref b.Position)</c>.
    /// </summary>
    public static unsafe Field<TValue> Field<TItem, TValue>(this Span<TItem> items, Member<TItem, TValue> member)
        where TItem : struct
        where TValue : struct
    {
        if (items.IsEmpty)
        {
            return new Field<TValue>(default, 0, sizeof(TItem));
        }
        ref TValue first = ref NotNull(member, nameof(member))(ref items[0]);
        fixed (void* item = &items[0], value = &first)
        {
            if (value < item || (byte*)value + sizeof(TValue) > (byte*)item + sizeof(TItem))
            {
                throw new ArgumentException("It must lie within the struct that it is given.", nameof(member));
            }
        }
        return new Field<TValue>(MemoryMarshal.CreateReadOnlySpan(ref first, 1), items.Length, sizeof(TItem));
    }

    /// <summary>Creates a field for one member of each struct in an array.</summary>
    public static Field<TValue> Field<TItem, TValue>(this TItem[] items, Member<TItem, TValue> member)
        where TItem : struct
        where TValue : struct => NotNull(items, nameof(items)).AsSpan().Field(member);
}
