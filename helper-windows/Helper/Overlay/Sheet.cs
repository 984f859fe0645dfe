using System.Drawing.Drawing2D;
using System.Drawing.Imaging;

namespace Halohand;

/// <summary>A see-through window that takes no click and no focus, and stays out of captures and screen sharing.</summary>
internal sealed class Sheet : NativeWindow
{
    private object? _drawn;

    public Sheet()
    {
        CreateHandle(new() { Style = unchecked((int)WS_POPUP), ExStyle = (int)(WS_EX_LAYERED | WS_EX_TRANSPARENT | WS_EX_TOOLWINDOW | WS_EX_NOACTIVATE) });
        // Windows has this from version 2004.
        Excluded = SetWindowDisplayAffinity(Handle, WDA_EXCLUDEFROMCAPTURE);
    }

    public bool Excluded { get; }

    public bool Shown => IsWindowVisible(Handle);

    public void Hide() => ShowWindow(Handle, SW_HIDE);

    /// <summary>Shows it right above the window, so that whatever covers that covers this. It is drawn anew when <c>look</c> changes.</summary>
    public void Show(Hwnd over, Rect place, object look, Action<Graphics> draw)
    {
        if (!Equals(_drawn, (place.Width, place.Height, look))) Paint(place, draw);
        _drawn = (place.Width, place.Height, look);
        var self = new Hwnd(Handle);
        var above = new Hwnd(GetWindow(over.Handle, GW_HWNDPREV));
        var stacked = false;
        for (; above.Exists && (above.Pid == self.Pid && above.Kind == WindowKind.Decoration || !above.Visible); above = new(GetWindow(above.Handle, GW_HWNDPREV)))
            stacked |= above == self;
        if (stacked && Shown && self.Outer == place) return;
        bool IsTopmost(Hwnd window) => (window.ExStyle & WS_EX_TOPMOST) != 0;
        if (IsTopmost(self) != IsTopmost(over)) SetWindowPos(Handle, IsTopmost(over) ? HWND_TOPMOST : HWND_NOTOPMOST, 0, 0, 0, 0, SWP_NOMOVE | SWP_NOSIZE | SWP_NOACTIVATE);
        // Windows lets no background process go to the very top, but it may go below the lowest of the windows that stay on top.
        SetWindowPos(Handle, above.Exists ? above.Handle : HWND_TOP, place.X, place.Y, 0, 0, SWP_NOSIZE | SWP_NOACTIVATE | SWP_SHOWWINDOW);
    }

    private void Paint(Rect place, Action<Graphics> draw)
    {
        using var image = new Bitmap(place.Width, place.Height, PixelFormat.Format32bppArgb);
        using (var graphics = Graphics.FromImage(image))
        {
            graphics.SmoothingMode = SmoothingMode.AntiAlias;
            draw(graphics);
        }
        var (dc, bitmap) = (CreateCompatibleDC(0), image.GetHbitmap(Color.FromArgb(0)));
        var before = SelectObject(dc, bitmap);
        UpdateLayeredWindow(Handle, 0, place.Origin, new(place.Width, place.Height), dc, default, 0, new(0, 0, 255, 1), ULW_ALPHA);
        SelectObject(dc, before);
        DeleteObject(bitmap);
        DeleteDC(dc);
    }
}
