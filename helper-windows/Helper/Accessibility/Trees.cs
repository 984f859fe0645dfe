using System.Runtime.InteropServices;

namespace Halohand;

/// <summary>Chooses between UI Automation and MSAA, and turns their errors into the protocol's.</summary>
internal sealed class Trees(Lazy<Uia?> automation) : ITrees
{
    public Node? Root(long window) => Hwnd.Of(window) is var root && AutomationFor(root) is { } uia ? uia.Root(root) : MsaaNode.Of(root);

    public Node? Focused(Window window)
    {
        var root = Hwnd.Of(window.Id);
        // A window behind others has no focus, and the system's focus is then another app's.
        if (Hwnd.Foreground != root) return null;
        var node = AutomationFor(root) is { } uia ? uia.Focused(root) : MsaaNode.Focused(new(root.Gui.Focus));
        return Hwnd.Foreground == root ? node : null;
    }

    public Failure? Explain(Exception error) => Meaning(error);

    public static Failure? Meaning(Exception error) => unchecked((uint)error.HResult) switch
    {
        _ when IsGone(error.HResult) => Failure.Gone(),
        0x80131505 => Failure.Hung(), // UIA_E_TIMEOUT
        0x80040200 => new("element_not_clickable", "the element is disabled"), // UIA_E_ELEMENTNOTENABLED
        0x80070005 => new("permission_denied", "the app does not let halohand in"), // E_ACCESSDENIED
        0x80040204 or 0x80004001 or 0x80020003 => Failure.Unsupported(), // UIA_E_NOTSUPPORTED, E_NOTIMPL, DISP_E_MEMBERNOTFOUND
        _ when error is COMException or InvalidOperationException or ArgumentException or InvalidCastException =>
            new("accessibility_error", $"the app answered with the error 0x{error.HResult:x8}"),
        _ => null,
    };

    // UIA_E_ELEMENTNOTAVAILABLE, CO_E_OBJNOTCONNECTED, RPC_E_DISCONNECTED, RPC_S_SERVER_UNAVAILABLE and RPC_S_CALL_FAILED.
    public static bool IsGone(int result) => unchecked((uint)result) is 0x80040201 or 0x800401FD or 0x80010108 or 0x800706BA or 0x800706BE;

    // LibreOffice hangs on a cached read.
    public static bool NeedsMsaa(Hwnd window) => window.Class is "SALFRAME" or "SALSUBFRAME" or "SALTMPSUBFRAME";

    private Uia? AutomationFor(Hwnd window) => NeedsMsaa(window) ? null : automation.Value;
}
