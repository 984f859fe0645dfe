using System.Globalization;
using System.Text;

namespace Halohand;

/// <summary>Turns keys and text into strokes. Each list releases all that it presses.</summary>
public static class Keyboard
{
    public const int Escape = 0x1B, Period = 0xBE;
    private const int Enter = 0x0D, Tab = 0x09, F1 = 0x70;

    public static readonly IReadOnlyList<int> ModifierKeys = [0xA0, 0xA1, 0xA2, 0xA3, 0xA4, 0xA5, 0x5B, 0x5C];

    // Without the extended flag, the keys of the navigation block are those of the number pad.
    private static readonly Dictionary<string, (int Key, bool Extended)> Named = new()
    {
        ["Enter"] = (Enter, false),
        ["Tab"] = (Tab, false),
        ["Escape"] = (Escape, false),
        ["Backspace"] = (0x08, false),
        ["Space"] = (0x20, false),
        ["PageUp"] = (0x21, true),
        ["PageDown"] = (0x22, true),
        ["End"] = (0x23, true),
        ["Home"] = (0x24, true),
        ["Left"] = (0x25, true),
        ["Up"] = (0x26, true),
        ["Right"] = (0x27, true),
        ["Down"] = (0x28, true),
        ["Print"] = (0x2C, true),
        ["Insert"] = (0x2D, true),
        ["Delete"] = (0x2E, true),
        ["Menu"] = (0x5D, true),
    };

    public static Modifier? ModifierOf(int key) => key switch
    {
        0x10 or 0xA0 or 0xA1 => Modifier.Shift,
        0x11 or 0xA2 or 0xA3 => Modifier.Ctrl,
        0x12 or 0xA4 or 0xA5 => Modifier.Alt,
        0x5B or 0x5C => Modifier.Meta,
        _ => null,
    };

    public static List<Stroke> Holding(IEnumerable<Modifier> modifiers, IEnumerable<Stroke> strokes)
    {
        var downs = modifiers.Distinct().Order().Select(modifier => modifier switch
        {
            Modifier.Ctrl => new Stroke.Key(0xA2, true),
            Modifier.Alt => new Stroke.Key(0xA4, true),
            Modifier.Shift => new Stroke.Key(0xA0, true),
            _ => new Stroke.Key(0x5B, true, Extended: true),
        }).ToList();
        return [.. downs, .. strokes, .. Enumerable.Reverse(downs).Select(down => down with { Down = false })];
    }

    public static List<Stroke> Chord(Step.Key chord, Func<char, short> scan)
    {
        var (name, held) = chord;
        if (Named.TryGetValue(name, out var named)) return Holding(held, Tap(named.Key, named.Extended));
        if (name is ['F', _, ..] && int.TryParse(name[1..], NumberStyles.None, CultureInfo.InvariantCulture, out var number) && number is >= 1 and <= 24)
            return Holding(held, Tap(F1 + number - 1));
        if (Offsets.Length(name) != 1) throw new Failure("invalid_argument", "the key is neither a named key nor one character");

        // The high byte says which of Shift (1), Ctrl (2) and Alt (4) the layout wants, and is -1 if it has no such key.
        var (key, level) = name.Length == 1 && scan(name[0]) is var found ? (found & 0xff, found >> 8) : (0, -1);
        var shortcut = held.Any(modifier => modifier != Modifier.Shift);
        // Shortcuts go by the Latin letter's key under a Cyrillic layout too, and by the digit's key under a French one.
        if (shortcut && name is [(>= 'a' and <= 'z') or (>= '0' and <= '9')]) return Holding(held, Tap(char.ToUpperInvariant(name[0])));
        if (level is 0 or 1) return Holding(level == 1 ? [.. held, Modifier.Shift] : held, Tap(key));
        if (shortcut) throw new Failure("unsupported_capability", "the window's keyboard layout has no plain key for that character");
        return Character(Rune.GetRuneAt(held.Count > 0 ? name.ToUpperInvariant() : name, 0));
    }

    /// <summary>One list for each character, so that the halves of a surrogate pair stay together.</summary>
    public static IEnumerable<List<Stroke>> Text(string text)
    {
        foreach (var rune in text.Replace("\r\n", "\n").EnumerateRunes()) yield return Character(rune);
    }

    private static List<Stroke> Character(Rune rune) => rune.Value switch
    {
        '\n' or '\r' => Tap(Enter),
        '\t' => Tap(Tab),
        _ => [.. rune.ToString().SelectMany(unit => new Stroke[] { new Stroke.Unit(unit, true), new Stroke.Unit(unit, false) })],
    };

    private static List<Stroke> Tap(int key, bool extended = false) => [new Stroke.Key(key, true, extended), new Stroke.Key(key, false, extended)];
}
