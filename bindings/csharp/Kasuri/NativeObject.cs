using System.Runtime.InteropServices;

namespace Kasuri;

/// <summary>
/// Something that holds memory of the library. Dispose of it, or the collector does in time. Any number of threads
/// may ask one object questions, but a change needs it for itself.
/// </summary>
public abstract unsafe class NativeObject : IDisposable
{
    private readonly Owner owner;

    private protected NativeObject(Action<IntPtr> free) => owner = new Owner(free);

    internal void* Pointer => owner.IsClosed ? throw new ObjectDisposedException(GetType().Name) : (void*)owner.DangerousGetHandle();

    /// <summary>Frees it. Any later use throws.</summary>
    public void Dispose()
    {
        owner.Dispose();
        GC.SuppressFinalize(this);
    }

    /// <summary>Takes the object that a call has written to <c>made</c>.</summary>
    private protected void Own(KasuriStatus status, void* made, object? used = null)
    {
        Check(status, used);
        owner.Take(*(IntPtr*)made);
    }

    private sealed class Owner(Action<IntPtr> free) : SafeHandle(IntPtr.Zero, true)
    {
        public override bool IsInvalid => handle == IntPtr.Zero;

        public void Take(IntPtr pointer) => SetHandle(pointer);

        protected override bool ReleaseHandle()
        {
            free(handle);
            return true;
        }
    }
}
