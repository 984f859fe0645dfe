using System.Drawing.Drawing2D;
using System.Drawing.Text;

namespace Halohand;

/// <summary>How the halo and the named pointer look. Sizes are for 96 dots per inch, and <c>scale</c> is the monitor's.</summary>
internal static class Figures
{
    public const int Glow = 12;
    public static readonly Size Pointer = new(240, 48);

    /// <summary>White text on these has a contrast of more than 4.5 to 1.</summary>
    public static readonly Color Violet = Color.FromArgb(0x7c, 0x4d, 0xff), Blue = Color.FromArgb(0x2f, 0x6b, 0xf0);

    private static readonly Color Teal = Color.FromArgb(0x12, 0xb8, 0xc9);

    /// <summary>The line lies just inside the frame, where it still shows on a maximized window.</summary>
    public static void Halo(Graphics graphics, Rect frame, float scale, bool faint)
    {
        var (glow, line) = ((int)(Glow * scale), (int)(3 * scale));
        for (var ring = -line; ring < glow; ring++)
        {
            var strength = ring < 0 ? 1 : 0.5 * Math.Pow(1 - ((double)ring / glow), 2);
            var alpha = (int)(255 * strength * (faint ? 0.35 : 1));
            var box = new RectangleF(glow - ring - 1, glow - ring - 1, frame.Width + (2 * ring) + 1, frame.Height + (2 * ring) + 1);
            using var brush = new LinearGradientBrush(RectangleF.Inflate(box, 2, 2), Color.FromArgb(alpha, Violet), Color.FromArgb(alpha, Teal), LinearGradientMode.ForwardDiagonal);
            using var pen = new Pen(brush);
            using var path = Rounded(box, (8 * scale) + ring);
            graphics.DrawPath(pen, path);
        }
    }

    /// <summary>Its tip is at (2, 2).</summary>
    public static void NamedPointer(Graphics graphics, string label, float scale)
    {
        graphics.ScaleTransform(scale, scale);
        graphics.TextRenderingHint = TextRenderingHint.AntiAlias;
        using var fill = new SolidBrush(Violet);
        using var edge = new Pen(Color.White, 1.5f) { LineJoin = LineJoin.Round };
        using var font = new Font(SystemFonts.MessageBoxFont!.FontFamily, 12, FontStyle.Bold, GraphicsUnit.Pixel);
        PointF[] arrow = [new(2, 2), new(18, 9), new(11, 12), new(8, 19)];
        graphics.FillPolygon(fill, arrow);
        graphics.DrawPolygon(edge, arrow);
        var text = graphics.MeasureString(label, font);
        using var tag = Rounded(new(15, 19, Math.Min(text.Width + 14, Pointer.Width - 18), 22), 11);
        graphics.FillPath(fill, tag);
        graphics.DrawPath(edge, tag);
        graphics.DrawString(label, font, Brushes.White, 22, 30 - (text.Height / 2));
    }

    private static GraphicsPath Rounded(RectangleF box, float radius)
    {
        var (path, size) = (new GraphicsPath(), 2 * radius);
        path.AddArc(box.Left, box.Top, size, size, 180, 90);
        path.AddArc(box.Right - size, box.Top, size, size, 270, 90);
        path.AddArc(box.Right - size, box.Bottom - size, size, size, 0, 90);
        path.AddArc(box.Left, box.Bottom - size, size, size, 90, 90);
        path.CloseFigure();
        return path;
    }
}
