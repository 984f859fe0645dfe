namespace Halohand;

public static class Mouse
{
    private const int WheelDelta = 120;

    // Three lines, as Windows scrolls by default.
    private const double PixelsPerNotch = 60;

    /// <summary>Absolute input spans 0 to 65535 over all monitors, whose origin can be negative. This is the pixel's middle.</summary>
    public static Spot Absolute(Spot spot, Rect screen)
    {
        static int Across(long offset, int size) => (int)Math.Clamp(((offset * 65536) + 32768) / size, 0, 65535);
        return new(Across(spot.X - screen.X, screen.Width), Across(spot.Y - screen.Y, screen.Height));
    }

    /// <summary>One stroke for each notch. The wheel counts away from the person, and sideways to the right.</summary>
    public static IEnumerable<Stroke> Notches(Spot by)
    {
        static IEnumerable<Stroke> Turns(int pixels, int sign, bool sideways) => Enumerable.Repeat(
            new Stroke.Wheel(sign * Math.Sign(pixels) * WheelDelta, sideways),
            pixels == 0 ? 0 : Math.Max(1, (int)Math.Round(Math.Abs(pixels) / PixelsPerNotch)));
        return Turns(by.Y, -1, false).Concat(Turns(by.X, 1, true));
    }

    /// <summary>The points after the start, up to the end. Apps begin a drag only after a few moves.</summary>
    public static IEnumerable<Spot> Path(Spot from, Spot to)
    {
        const int Strides = 12;
        return Enumerable.Range(1, Strides).Select(stride => from + new Spot((to.X - from.X) * stride / Strides, (to.Y - from.Y) * stride / Strides));
    }
}
