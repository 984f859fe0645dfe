namespace Halohand;

public class ArithmeticTests
{
    [Theory]
    [InlineData(0, 1920)]
    [InlineData(-2560, 8321)]
    public void EveryPixelSurvivesAbsoluteCoordinates(int left, int width) => Assert.All(
        Enumerable.Range(left, width), x => Assert.Equal(x, left + (int)(((long)Mouse.Absolute(new(x, 0), new(left, -100, width, 900)).X * width) >> 16)));

    [Fact]
    public void TheWheelTurnsAtLeastOnceAndDownIsNegative() =>
        Assert.Equal([new Stroke.Wheel(-120, false), new Stroke.Wheel(-120, true), new Stroke.Wheel(-120, true)], Mouse.Notches(new(-120, 1)));

    [Theory]
    [InlineData("Left", false, -1, "+25e -25e")]
    [InlineData("F12", false, -1, "+7b -7b")]
    [InlineData("/", true, 0x137, "+a2 +a0 +37 -37 -a0 -a2")]
    [InlineData("c", true, -1, "+a2 +43 -43 -a2")]
    [InlineData("@", false, 0x651, "@ @")]
    public void AChordFollowsTheLayout(string key, bool ctrl, short scan, string strokes) => Assert.Equal(
        strokes,
        string.Join(' ', Keyboard.Chord(new(key, ctrl ? [Modifier.Ctrl] : []), _ => scan).Select(stroke =>
            stroke is Stroke.Key(var code, var down, var extended) ? $"{(down ? '+' : '-')}{code:x}{(extended ? "e" : "")}" : $"{((Stroke.Unit)stroke).Code}")));

    [Fact]
    public void TextKeepsPairsTogetherAndPressesEnterOnce() => Assert.Equal([4, 2, 2], Keyboard.Text("👍\r\nx").Select(strokes => strokes.Count));

    [Fact]
    public void OffsetsCountCodePointsAndOneLineFeed()
    {
        Assert.Equal([0, 1, 3, 5, 6], Enumerable.Range(0, 5).Select(points => Offsets.ToUnits("é👍\r\nx", points)));
        Assert.Equal([0, 1, 1, 2, 2, 3, 4], Enumerable.Range(0, 7).Select(units => Offsets.ToPoints("é👍\r\nx", units)));
    }

    [Fact]
    public void SeekingLandsWhateverAProviderCallsACharacter()
    {
        var random = new Random(3);
        for (var round = 0; round < 300; round++)
        {
            var widths = Enumerable.Range(0, 400).Select(_ => random.Next(1, 2 + (round % 8))).ToArray();
            var (at, wanted) = (0, random.Next(401));
            Assert.True(Offsets.Seek(widths[..wanted].Sum(), by => at = Math.Clamp(at + by, 0, 400), () => widths[..at].Sum()));
            Assert.Equal(wanted, at);
        }
    }

    [Fact]
    public void AParentThatStartedLaterIsAnotherProcess() =>
        Assert.Equal([2], Ancestry.Of(1, pid => pid switch { 1 => (2, 50), 2 => (3, 40), 3 => (4, 60), _ => null }));

    [Fact]
    public void AnArgumentKeepsItsQuotesAndLastBackslash() => Assert.Equal("\"a\\\\\\\"b c\\\\\"", CommandLine.Quote("a\\\"b c\\"));

    [Fact]
    public void AShotTakesInPopupsAndShrinksToFit()
    {
        var window = new Window(1, 1, "", new(-500, 0, 400, 300), default, [new(2, new(-200, 250, 300, 100))]);
        var shot = new Shot(null, ShotFormat.Png, 300, 10_000);
        Assert.Equal(new(-500, 0, 600, 350), shot.Area(window));
        Assert.Equal(new(-490, 340, 20, 10), (shot with { Region = new(10, 340, 20, 99) }).Area(window));
        Assert.InRange(((byte[])shot.Fit(new(0, 0, 600, 350), (width, height, _) => new byte[width * height])["data"]!).Length, 5000, 10_000);
        Assert.True(Shot.IsBlack([0, unchecked((int)0xff000000)]));
        Assert.False(Shot.IsBlack([0, 1]));
    }

    [Theory]
    [InlineData("Notepad", 0x00CF0000u, 0u, false, WindowKind.Normal)]
    [InlineData("#32770", 0x80C80000u, 0u, false, WindowKind.Dialog)]
    [InlineData("Chrome_WidgetWin_1", 0x80000000u, 0x80u, true, WindowKind.Popup)]
    [InlineData("Shell_TrayWnd", 0x80000000u, 0x80u, false, WindowKind.Shell)]
    [InlineData("Any", 0x80000000u, 0x800A0u, false, WindowKind.Decoration)]
    public void AWindowsKindComesFromItsClassAndStyles(string name, uint style, uint exStyle, bool owned, WindowKind kind) =>
        Assert.Equal(kind, WindowKinds.Of(name, style, exStyle, owned));

    [Fact]
    public void ScrollingTurnsPixelsIntoPercent() =>
        Assert.Equal([35, 100, -1], [UiaVocabulary.ScrolledTo(10, 20, 100, 100), UiaVocabulary.ScrolledTo(90, 20, 100, 100), UiaVocabulary.ScrolledTo(-1, 100, 100, 100)]);

    [Theory]
    [InlineData(300, 200, 200)]
    [InlineData(300, 200, 300)]
    [InlineData(200, 300, 200)]
    [InlineData(200, 300, 300)]
    [InlineData(200, 200, 200)]
    public void AStretchedWindowsImageIsFoundAtEitherSize(int shown, int unstretched, int drawn)
    {
        static Rect Square(int side) => new(0, 0, side, side);
        Assert.Equal(Square(drawn), Shot.Drawn(Square(shown), Square(unstretched), area => area.Intersect(Square(drawn)).IsEmpty));
    }
}
