namespace Halohand;

public sealed record ShakeRules(double Reversals, double WindowMs, double MinStroke, double Straightness)
{
    public static ShakeRules Of(Data rules) =>
        new(rules.Time("reversals"), rules.Time("windowMs"), rules.Time("minStroke"), rules.Time("straightness"));
}

public sealed record Rules(double IdleReleaseMs, double FenceMs, bool EscapeStops, ShakeRules Shake, double CardArmMs, double HungMs)
{
    /// <summary>For a client that reads without having joined.</summary>
    public const double DefaultHungMs = 2500;

    public static Rules Of(Data rules) => new(
        rules.Time("idleReleaseMs"), rules.Time("fenceMs"), rules.Flag("escapeStops"), ShakeRules.Of(rules.Map("shake")),
        rules.Time("cardArmMs"), rules.Time("hungMs"));
}
