namespace Halohand;

/// <summary>A map of the protocol, with the keys that server/helper gives it. A null is left out when it is sent.</summary>
public sealed class Data : Dictionary<string, object?>
{
    public bool Has(string key) => this.GetValueOrDefault(key) is not null;

    public string Text(string key) => Get<string>(key, "a string");

    public string? OptionalText(string key) => Has(key) ? Text(key) : null;

    public bool Flag(string key) => Get<bool>(key, "true or false");

    public Data Map(string key) => Get<Data>(key, "a map");

    public double Number(string key) => this.GetValueOrDefault(key) switch
    {
        long whole => whole,
        int whole => whole,
        double number when double.IsFinite(number) => number,
        _ => throw Wrong(key, "a number"),
    };

    public double Time(string key) => Number(key) is >= 0 and var time ? time : throw Wrong(key, "a number from 0 up");

    // JavaScript sends an integer past 32 bits as a float.
    public long Long(string key) =>
        Number(key) is var number && double.IsInteger(number) && Math.Abs(number) <= 1L << 53 ? (long)number : throw Wrong(key, "an integer");

    /// <summary>Held to a range in which sums of a few cannot overflow.</summary>
    public int Int(string key) => (int)Math.Clamp(Long(key), -(1 << 29), 1 << 29);

    public int Natural(string key, int absent) => Has(key) ? Natural(key) : absent;

    public int Natural(string key) => Int(key) is >= 0 and var count ? count : throw Wrong(key, "an integer from 0 up");

    public int Pid(string key) => unchecked((int)Long(key));

    public T Choice<T>(string key) where T : struct, Enum => Chosen<T>(key, Text(key));

    public List<T> Choices<T>(string key) where T : struct, Enum => [.. List<string>(key).Select(word => Chosen<T>(key, word))];

    public List<T> List<T>(string key) =>
        [.. Get<List<object?>>(key, "a list").Select(item => item is T fitting ? fitting : throw Wrong(key, "a list of another kind"))];

    /// <summary>The protocol's word for a member of an enum.</summary>
    public static string Word(Enum member) => member.ToString() is var name ? char.ToLowerInvariant(name[0]) + name[1..] : "";

    private static T Chosen<T>(string key, string word) where T : struct, Enum =>
        Enum.TryParse<T>(word, ignoreCase: true, out var member) && Enum.IsDefined(member) && Word(member) == word
            ? member
            : throw Wrong(key, $"one of {string.Join(", ", Enum.GetValues<T>().Select(each => Word(each)))}");

    private T Get<T>(string key, string wanted) => this.GetValueOrDefault(key) is T value ? value : throw Wrong(key, wanted);

    private static Failure Wrong(string key, string wanted) => new("protocol_error", $"{key} must be {wanted}");
}
