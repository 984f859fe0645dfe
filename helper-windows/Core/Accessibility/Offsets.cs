namespace Halohand;

/// <summary>Windows counts UTF-16 units and ends lines with CR LF or CR. The protocol counts code points, and has line feeds.</summary>
public static class Offsets
{
    public static string WithLineFeeds(string text) => text.Replace("\r\n", "\n").Replace('\r', '\n');

    public static string WithCrLf(string text) => WithLineFeeds(text).Replace("\n", "\r\n");

    public static int Length(string text) => ToPoints(text, text.Length);

    /// <summary>An offset inside a pair counts as before it.</summary>
    public static int ToPoints(string text, int units)
    {
        var points = 0;
        for (var at = 0; at < text.Length && (at += Width(text, at)) <= units;) points++;
        return points;
    }

    public static int ToUnits(string text, int points)
    {
        var at = 0;
        for (; points > 0 && at < text.Length; points--) at += Width(text, at);
        return at;
    }

    public static string Slice(string text, int start, int end) => text[ToUnits(text, start)..ToUnits(text, end)];

    /// <summary>
    /// Moves the end of an empty text range until it holds this many units. What a provider calls a character can be a
    /// unit, a code point or a whole cluster, so each move is measured. False if it cannot land there.
    /// </summary>
    public static bool Seek(int units, Action<int> move, Func<int> measure)
    {
        for (var (tries, at) = (0, 0); at != units; tries++)
        {
            if (tries == 64) return false;
            // After the first guess it takes half steps, which cannot swing about a target among wide characters.
            var gap = units - at;
            move(tries == 0 ? gap : Math.Sign(gap) * Math.Max(1, Math.Abs(gap) / (2 + (tries / 4))));
            at = measure();
        }
        return true;
    }

    private static int Width(string text, int at) =>
        at + 1 < text.Length && (char.IsSurrogatePair(text[at], text[at + 1]) || (text[at] == '\r' && text[at + 1] == '\n')) ? 2 : 1;
}
