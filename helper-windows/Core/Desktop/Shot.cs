namespace Halohand;

public enum ShotFormat { Jpeg, Png }

/// <summary>What a capture is to show, and how it is made to fit.</summary>
public sealed record Shot(Rect? Region, ShotFormat Format, int MaxSize, int MaxBytes)
{
    public static Shot Of(Data args) => new(
        args.Has("region") ? Rect.Of(args.Map("region")) : null, args.Choice<ShotFormat>("format"), args.Natural("maxSize"), args.Natural("maxBytes"));

    /// <summary>On the screen.</summary>
    public Rect Area(Window window)
    {
        var whole = window.Popups.Aggregate(window.Bounds, (area, popup) => area.Union(popup.Bounds));
        var area = Region is { } region ? whole.From(window.Bounds.Origin).Intersect(region).From(default(Spot) - window.Bounds.Origin) : whole;
        return area.IsEmpty ? throw new Failure(Region is null ? "screenshot_failed" : "invalid_argument", "the area holds nothing of the window") : area;
    }

    /// <summary>Lowers a JPEG's quality first and the size after that. <c>encode</c> takes a width, a height and a quality.</summary>
    public Data Fit(Rect area, Func<int, int, int, byte[]> encode)
    {
        var scale = Math.Min(1, (double)MaxSize / Math.Max(area.Width, area.Height));
        for (var quality = 85; ;)
        {
            int Scaled(int side) => Math.Max(1, (int)Math.Round(side * scale));
            var (width, height) = (Scaled(area.Width), Scaled(area.Height));
            var data = encode(width, height, quality);
            if (data.Length <= MaxBytes) return new() { ["data"] = data, ["width"] = width, ["height"] = height, ["area"] = area.ToData() };
            if (width == 1 && height == 1) throw new Failure("screenshot_failed", $"no image fits in {MaxBytes} bytes");
            if (Format == ShotFormat.Jpeg && quality > 55) quality -= 15;
            else scale *= Math.Min(0.9, Math.Sqrt((double)MaxBytes / data.Length));
        }
    }

    /// <summary>Which of its two sizes a stretched window has been drawn at, on a black ground that has room for both.</summary>
    public static Rect Drawn(Rect shown, Rect unstretched, Func<Rect, bool> isBlack)
    {
        var (small, large) = shown.Width < unstretched.Width ? (shown, unstretched) : (unstretched, shown);
        if (small.IsEmpty || small == large) return shown;
        return isBlack(Rect.Between(small.Right, 0, large.Right, large.Bottom)) && isBlack(Rect.Between(0, small.Bottom, large.Right, large.Bottom)) ? small : large;
    }

    /// <summary>A window that draws past the compositor, or hides from capture, comes out with no colour at all.</summary>
    public static bool IsBlack(ReadOnlySpan<int> pixels)
    {
        foreach (var pixel in pixels)
        {
            if ((pixel & 0xffffff) != 0) return false;
        }
        return true;
    }
}
