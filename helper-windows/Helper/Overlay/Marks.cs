namespace Halohand;

/// <summary>The halo, the faint halo of a read, and the named pointer. They follow their windows for as long as they show.</summary>
internal sealed class Marks(Clock clock) : IMarks
{
    private const double FrameMs = 16, PointerMs = 1500, GlanceMs = 600, RepaintMs = 150;

    private readonly Lazy<Sheet[]> _sheets = new(() => [new(), new(), new()]);
    private Hwnd _halo;
    private (Hwnd Window, double Until) _glance;
    private (string Label, Spot At, double Until) _pointer = ("", default, 0);
    private bool _following;
    private int _away;

    public void Halo(long window)
    {
        if (_halo.Id != window) (_halo, _pointer.Until) = (Hwnd.Of(window), 0);
        Follow();
    }

    public void Point(string label, Spot inWindow) => _pointer = (CardText.Bounded(label, 24), inWindow, clock.Now + PointerMs);

    public void Glance(long window)
    {
        _glance = (Hwnd.Of(window), clock.Now + GlanceMs);
        Follow();
    }

    public void Clear() => _halo = default;

    public bool Draws(Hwnd window) => _sheets.IsValueCreated && _sheets.Value.Any(sheet => sheet.Handle == window.Handle);

    /// <summary>Runs a copy from the screen, with the marks hidden if the system cannot leave them out.</summary>
    public async Task<T> Without<T>(Func<T> copy)
    {
        _away++;
        try
        {
            var showing = _sheets.IsValueCreated ? Array.FindAll(_sheets.Value, sheet => sheet.Shown && !sheet.Excluded) : [];
            Array.ForEach(showing, sheet => sheet.Hide());
            if (showing.Length > 0) await clock.Delay(RepaintMs);
            return copy();
        }
        finally
        {
            _away--;
        }
    }

    private async void Follow()
    {
        if (_following) return;
        _following = true;
        do
        {
            await clock.Delay(FrameMs);
        }
        while (_away > 0 || Draw());
        _following = false;
    }

    /// <summary>Whether anything is left to follow.</summary>
    private bool Draw()
    {
        var (halo, glance, pointer) = (_sheets.Value[0], _sheets.Value[1], _sheets.Value[2]);
        var glancing = clock.Now < _glance.Until;
        Ring(halo, _halo, faint: false);
        Ring(glance, glancing && _glance.Window != _halo ? _glance.Window : default, faint: true);
        if (_halo.Shows && clock.Now < _pointer.Until)
        {
            var scale = ScaleOf(_halo);
            var at = _halo.Content.Origin + _pointer.At - new Spot((int)(2 * scale), (int)(2 * scale));
            var place = new Rect(at.X, at.Y, (int)(Figures.Pointer.Width * scale), (int)(Figures.Pointer.Height * scale));
            pointer.Show(_halo, place, _pointer.Label, graphics => Figures.NamedPointer(graphics, _pointer.Label, scale));
        }
        else
        {
            pointer.Hide();
        }
        return glancing || _halo.Exists;
    }

    private static void Ring(Sheet sheet, Hwnd window, bool faint)
    {
        if (!window.Shows)
        {
            sheet.Hide();
            return;
        }
        var (frame, scale) = (window.Frame, ScaleOf(window));
        sheet.Show(window, frame.Grown((int)(Figures.Glow * scale)), scale, graphics => Figures.Halo(graphics, frame, scale, faint));
    }

    private static float ScaleOf(Hwnd window) => Math.Max(96, GetDpiForWindow(window.Handle)) / 96f;
}
