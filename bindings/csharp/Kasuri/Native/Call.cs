using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;

namespace Kasuri.Native;

/// <summary>
/// Helpers for all native calls. A public struct has the same layout as the imported struct of the same name, so
/// pointers are cast without conversion.
/// </summary>
internal static unsafe class Call
{
    private static readonly UTF8Encoding Strict = new(false, true);

    [ThreadStatic]
    private static ErrorMemory? errorMemory;

    /// <summary>The error buffer for this thread's native calls.</summary>
    public static KasuriError* Error => (KasuriError*)(errorMemory ??= new ErrorMemory()).DangerousGetHandle();

    /// <summary>
    /// Throws if a call failed. This also keeps the objects that the call used alive until it has returned.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Check(KasuriStatus status, object? used = null, object? alsoUsed = null)
    {
        GC.KeepAlive(used);
        GC.KeepAlive(alsoUsed);
        if (status != KasuriStatus.Ok)
        {
            throw Failure();
        }
    }

    /// <summary>Returns false if the status is <c>expected</c>. Otherwise checks the status and returns true.</summary>
    public static bool CheckUnless(KasuriStatus expected, KasuriStatus status, object used)
    {
        Check(status == expected ? KasuriStatus.Ok : status, used);
        return status != expected;
    }

    /// <summary>
    /// Returns a reference that <c>fixed</c> can pin. Some builds of Mono cannot pin or index a read-only span.
    /// </summary>
    public static ref T FirstRef<T>(ReadOnlySpan<T> items) => ref MemoryMarshal.GetReference(items);

    public static uint Unsigned(int value, string name) =>
        value >= 0 ? (uint)value : throw new ArgumentOutOfRangeException(name, value, "It cannot be negative.");

    public static T NotNull<T>(T? argument, string name)
        where T : class => argument ?? throw new ArgumentNullException(name);

    /// <summary>Encodes a string as null-terminated UTF-8. Null stays null.</summary>
    public static byte[]? Utf8(string? text) =>
        text is null ? null
        : text.Contains('\0') ? throw new ArgumentException("A name, a path or a value cannot hold U+0000.")
        : Strict.GetBytes(text + '\0');

    public static string Text(byte* start) => Marshal.PtrToStringUTF8((IntPtr)start);

    public static string Text(byte[] terminated) => Strict.GetString(terminated, 0, terminated.Length - 1);

    private static KasuriException Failure() =>
        new((Status)Error->status, Text(Error->message), (int)Error->line, (int)Error->column);

    private sealed class ErrorMemory : SafeHandle
    {
        public ErrorMemory()
            : base(IntPtr.Zero, true)
        {
            if (kasuri_abi_version() < KASURI_ABI_VERSION)
            {
                string message = $"kasuri_c {Text(kasuri_version())} is older than this Kasuri.dll";
                throw new KasuriException(Status.NewerVersion, message, 0, 0);
            }
            SetHandle(Marshal.AllocHGlobal(sizeof(KasuriError)));
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            Marshal.FreeHGlobal(handle);
            return true;
        }
    }
}
