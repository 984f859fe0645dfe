namespace Halohand;

/// <summary>Tells a shake of the mouse from mousing: long, straight strokes that turn back on each other, fast.</summary>
public sealed class Shake(Clock clock, ShakeRules rules)
{
    // Shorter moves are added up, so that a sensor's jitter at 1,000 Hz measures the same as a smooth line at 60.
    private const double Stride = 8;

    private readonly List<double> _reversals = [];
    private bool _dragging;
    private Spot? _last;

    // The stroke under way: where it began, its farthest point so far, and the path's length to there and to here.
    private Spot _origin, _tip;
    private double _tipAt, _pathToTip, _path;

    /// <summary>Drawing, dragging and clicking are never part of a shake.</summary>
    public void Button(bool down) => (_dragging, _last) = (down, null);

    /// <summary>Whether this position completes a shake.</summary>
    public bool Move(Spot here)
    {
        if (_dragging) return false;
        if (_last is not { } last)
        {
            _last = _origin = _tip = here;
            _path = _pathToTip = 0;
            _reversals.Clear();
            return false;
        }
        var step = Distance(last, here);
        if (step < Stride) return false;
        _last = here;
        _path += step;
        if (Distance(_origin, here) < Distance(_origin, _tip)) return Turn(here);
        Reach(here);
        return false;
    }

    private void Reach(Spot tip) => (_tip, _tipAt, _pathToTip) = (tip, clock.Now, _path);

    private bool Turn(Spot here)
    {
        var stroke = Distance(_origin, _tip);
        var counts = stroke >= rules.MinStroke && stroke >= rules.Straightness * _pathToTip;
        _reversals.RemoveAll(at => !counts || _tipAt - at > rules.WindowMs);
        if (counts) _reversals.Add(_tipAt);
        _origin = _tip;
        _path -= _pathToTip;
        Reach(here);
        if (_reversals.Count < rules.Reversals) return false;
        _last = null;
        return true;
    }

    private static double Distance(Spot a, Spot b) => double.Hypot(a.X - b.X, a.Y - b.Y);
}
