using System.Drawing.Drawing2D;
using System.Drawing.Imaging;

namespace Halohand;

/// <summary>One window with its popups, and nothing of other apps.</summary>
internal sealed class Capture(Clock clock, Marks marks)
{
    public async Task<Data> Take(Window window, Shot shot, double hungMs)
    {
        var main = Hwnd.Of(window.Id);
        if (IsIconic(main.Handle)) throw new Failure("screenshot_failed", "the window is minimized");
        var area = shot.Area(window);
        using var canvas = new Bitmap(area.Width, area.Height, PixelFormat.Format32bppRgb);
        foreach (var (id, bounds) in window.Popups.Prepend(new(window.Id, window.Bounds)))
        {
            var (part, wanted) = (Hwnd.Of(id), bounds.Intersect(area));
            var outer = part.Outer;
            if (wanted.IsEmpty || outer.IsEmpty) continue;
            var printing = Blocking.Run(() => Draw(part, outer, bounds, (dc, _) => PrintWindow(part.Handle, dc, PW_RENDERFULLCONTENT)));
            if (!await clock.Within(hungMs, printing)) throw Failure.Hung();
            using var image = await printing ?? await AsItShows(part, wanted, bounds, window);
            if (image is null && part == main)
                throw new Failure("screenshot_failed", "the window gives only a black image, or none while another covers it");
            if (image is null) continue;
            using var graphics = Graphics.FromImage(canvas);
            graphics.DrawImage(image, ToRectangle(wanted.From(area.Origin)), ToRectangle(wanted.From(outer.Origin)), GraphicsUnit.Pixel);
        }
        return await Blocking.Run(() => shot.Fit(area.From(window.Bounds.Origin), (width, height, quality) => Encode(canvas, width, height, shot.Format, quality)));
    }

    /// <summary>For a window that does not print. Its pixels on the screen are its own only where nothing is on top.</summary>
    private Task<Bitmap?> AsItShows(Hwnd part, Rect wanted, Rect bounds, Window window) => marks.Without(() =>
    {
        bool IsClear() => part.Shows && !Hwnd.TopLevel().TakeWhile(above => above != part).Any(above =>
            above.Shows && !marks.Draws(above) && !window.Popups.Any(popup => popup.Id == above.Id) && !above.Frame.Intersect(wanted).IsEmpty);
        var outer = part.Outer;
        var source = GetWindowDC(part.Handle);
        try
        {
            return IsClear() ? Draw(part, outer, bounds, (dc, room) => BitBlt(dc, 0, 0, room.Width, room.Height, source, 0, 0, SRCCOPY) && IsClear()) : null;
        }
        finally
        {
            _ = ReleaseDC(part.Handle, source);
        }
    });

    /// <summary>Null if it fails, or leaves the content black.</summary>
    private static Bitmap? Draw(Hwnd part, Rect outer, Rect content, Func<nint, Rect, bool> paint)
    {
        var (shown, unstretched) = (outer.From(outer.Origin), part.Unstretched);
        var room = shown.Union(unstretched);
        var image = new Bitmap(room.Width, room.Height, PixelFormat.Format32bppRgb);
        bool painted;
        using (var graphics = Graphics.FromImage(image))
        {
            painted = paint(graphics.GetHdc(), room);
            graphics.ReleaseHdc();
        }
        // A point in the image must be that point on the screen.
        if (Shot.Drawn(shown, unstretched, area => IsBlack(image, area)) is var drawn && drawn != shown)
        {
            using var whole = image;
            using var cut = whole.Clone(ToRectangle(drawn), whole.PixelFormat);
            image = new(cut, shown.Width, shown.Height);
        }
        if (painted && !IsBlack(image, content.Intersect(outer).From(outer.Origin))) return image;
        image.Dispose();
        return null;
    }

    private static unsafe bool IsBlack(Bitmap image, Rect area)
    {
        if (area.IsEmpty) return true;
        var bits = image.LockBits(ToRectangle(area), ImageLockMode.ReadOnly, image.PixelFormat);
        var black = Enumerable.Range(0, bits.Height).All(row => Shot.IsBlack(new((void*)(bits.Scan0 + (row * bits.Stride)), bits.Width)));
        image.UnlockBits(bits);
        return black;
    }

    private static byte[] Encode(Bitmap canvas, int width, int height, ShotFormat format, int quality)
    {
        using var scaled = new Bitmap(width, height, PixelFormat.Format24bppRgb);
        using (var graphics = Graphics.FromImage(scaled))
        using (var edges = new ImageAttributes())
        {
            // GDI+ would blend the outermost pixels with the nothing beyond them.
            edges.SetWrapMode(WrapMode.TileFlipXY);
            graphics.InterpolationMode = scaled.Size == canvas.Size ? InterpolationMode.NearestNeighbor : InterpolationMode.HighQualityBicubic;
            graphics.PixelOffsetMode = scaled.Size == canvas.Size ? PixelOffsetMode.None : PixelOffsetMode.Half;
            graphics.DrawImage(canvas, new Rectangle(0, 0, width, height), 0, 0, canvas.Width, canvas.Height, GraphicsUnit.Pixel, edges);
        }
        using var bytes = new MemoryStream();
        using var settings = new EncoderParameters { Param = [new(Encoder.Quality, (long)quality)] };
        if (format == ShotFormat.Png) scaled.Save(bytes, ImageFormat.Png);
        else scaled.Save(bytes, ImageCodecInfo.GetImageEncoders().First(codec => codec.FormatID == ImageFormat.Jpeg.Guid), settings);
        return bytes.ToArray();
    }

    private static Rectangle ToRectangle(Rect rect) => new(rect.X, rect.Y, rect.Width, rect.Height);
}
