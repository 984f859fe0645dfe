using System.Text.RegularExpressions;

namespace Halohand;

/// <summary>
/// Windows' standard controls, which answer their own messages in the background. Through UI Automation they take the
/// person's focus to change, cannot insert text, and a button that opens a dialog blocks every later read.
/// </summary>
internal static partial class Controls
{
    // A call that the reader has given up on must end some day.
    private const uint TimeoutMs = 60_000;

    public static Node Around(Node node, Hwnd window) => !window.Exists ? node : KindOf(window) switch
    {
        "EDIT" => new EditControl(node, window),
        "RICHEDIT" => new RichEditControl(node, window),
        "BUTTON" => new ButtonControl(node, window),
        "COMBOBOX" => new ComboControl(node, window),
        "MSCTLS_TRACKBAR32" => new SliderControl(node, window),
        _ when node.Facts is { Role: "spinbutton", Range: null } && window.Descendants().Find(child => KindOf(child) == "EDIT") is { Exists: true } field =>
            new SpinControl(node, field),
        _ => node,
    };

    public static int Send(this Hwnd window, int message, nint wParam = 0, nint lParam = 0) =>
        SendMessageTimeoutW(window.Handle, message, wParam, lParam, SMTO_ERRORONEXIT, TimeoutMs, out var result) != 0
            ? (int)result
            : throw (window.Exists ? Failure.Hung() : Failure.Gone());

    public static unsafe void Send(this Hwnd window, int message, nint wParam, string text)
    {
        fixed (char* letters = text) window.Send(message, wParam, (nint)letters);
    }

    /// <summary>Windows carries the buffer across for its own controls' messages.</summary>
    public static unsafe string Fetch(this Hwnd window, int message, nint wParam, int capacity)
    {
        var text = new char[capacity];
        fixed (char* letters = text) return new(text, 0, Math.Clamp(window.Send(message, wParam, (nint)letters), 0, capacity));
    }

    public static string Text(this Hwnd window) => window.Send(WM_GETTEXTLENGTH) + 1 is var capacity ? window.Fetch(WM_GETTEXT, capacity, capacity) : "";

    /// <summary>Tells the app what the control would have, without waiting for whatever the app then does.</summary>
    public static void Notify(this Hwnd window, int code) =>
        window.Parent.Post(WM_COMMAND, (code << 16) | (GetDlgCtrlID(window.Handle) & 0xffff), window.Handle);

    public static void Post(this Hwnd window, int message, nint wParam, nint lParam)
    {
        if (!PostMessageW(window.Handle, message, wParam, lParam)) throw Failure.Gone();
    }

    private static string KindOf(Hwnd window) => StandardClass().Match(window.Class.ToUpperInvariant()).Groups["kind"].Value;

    // Windows Forms and Delphi derive classes of their own from the standard ones.
    [GeneratedRegex(@"^(WINDOWSFORMS10\.|T)?((?<kind>EDIT|BUTTON|COMBOBOX|MSCTLS_TRACKBAR32)(\.|$)|(?<kind>RICHEDIT))")]
    private static partial Regex StandardClass();
}

/// <summary>An element that is a standard control. What it does not know better, it leaves to its reader.</summary>
internal abstract class StandardControl(Node inner, Hwnd window) : Node
{
    protected Node Inner => inner;
    protected Hwnd Window => window;

    public override string Key => inner.Key;

    public sealed override Facts Facts => field ??= Describe(inner.Facts);

    public override Node? Fresh(bool deep = false) => inner.Fresh(deep);

    public override IEnumerable<Node> Children() => [];

    public override Field Text() => inner.Text();

    public override IEnumerable<string> Formatting() => inner.Formatting();

    public override Action Prepare(Step.On step) => inner.Prepare(step);

    public override Action? Scroll(Spot by) => inner.Scroll(by);

    protected abstract Facts Describe(Facts facts);
}
