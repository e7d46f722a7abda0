using System.Runtime.CompilerServices;

namespace Kasuri.Tests;

internal static class Assert
{
    public static Vector2 At(float x, float y) => new(x, y);

    public static void That(bool holds, [CallerArgumentExpression(nameof(holds))] string what = "")
    {
        if (!holds)
        {
            throw new InvalidOperationException(what);
        }
    }

    public static void Equal<T>(T found, T expected) => That(Equals(found, expected), $"{found} is not {expected}");

    public static void Same<T>(ReadOnlySpan<T> found, params T[] expected) =>
        That(found.ToArray().SequenceEqual(expected), $"[{string.Join(", ", found.ToArray())}] is not [{string.Join(", ", expected)}]");

    public static void Same<T, TParts>(Results<T> found, Func<T, TParts> parts, params TParts[] expected)
        where T : unmanaged => Same<TParts>([.. found.Span.ToArray().Select(parts)], expected);

    public static T Throws<T>(Action action)
        where T : Exception
    {
        try
        {
            action();
        }
        catch (T error)
        {
            return error;
        }
        throw new InvalidOperationException($"There was no {typeof(T).Name}.");
    }

    public static void Fails(Status status, string words, Action action)
    {
        KasuriException error = Throws<KasuriException>(action);
        That(error.Status == status && error.Message.Contains(words), $"{error.Status}: {error.Message}");
    }
}
