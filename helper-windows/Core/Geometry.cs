namespace Halohand;

public readonly record struct Spot(int X, int Y)
{
    public static Spot operator +(Spot a, Spot b) => new(a.X + b.X, a.Y + b.Y);

    public static Spot operator -(Spot a, Spot b) => new(a.X - b.X, a.Y - b.Y);

    public static Spot Of(Data data) => new(data.Int("x"), data.Int("y"));

    public Data ToData() => new() { ["x"] = X, ["y"] = Y };
}

public readonly record struct Rect(int X, int Y, int Width, int Height)
{
    public int Right => X + Width;
    public int Bottom => Y + Height;
    public Spot Origin => new(X, Y);
    public Spot Middle => new(X + (Width / 2), Y + (Height / 2));
    public bool IsEmpty => Width <= 0 || Height <= 0;

    public static Rect Between(int left, int top, int right, int bottom) => new(left, top, right - left, bottom - top);

    public static Rect Of(Data data) => new(data.Int("x"), data.Int("y"), data.Int("width"), data.Int("height"));

    public bool Contains(Spot spot) => spot.X >= X && spot.X < Right && spot.Y >= Y && spot.Y < Bottom;

    public Rect Intersect(Rect other) =>
        Between(Math.Max(X, other.X), Math.Max(Y, other.Y), Math.Min(Right, other.Right), Math.Min(Bottom, other.Bottom));

    public Rect Union(Rect other) =>
        Between(Math.Min(X, other.X), Math.Min(Y, other.Y), Math.Max(Right, other.Right), Math.Max(Bottom, other.Bottom));

    public Rect From(Spot origin) => this with { X = X - origin.X, Y = Y - origin.Y };

    public Rect Grown(int by) => new(X - by, Y - by, Width + (2 * by), Height + (2 * by));

    public Data ToData() => new() { ["x"] = X, ["y"] = Y, ["width"] = Width, ["height"] = Height };
}
