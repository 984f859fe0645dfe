using System.Text;

namespace Halohand;

public static class CommandLine
{
    /// <summary>One argument, as <c>CommandLineToArgvW</c> reads it back.</summary>
    public static string Quote(string argument)
    {
        var quoted = new StringBuilder("\"");
        var slashes = 0;
        foreach (var letter in argument)
        {
            if (letter == '"') quoted.Append('\\', slashes + 1);
            slashes = letter == '\\' ? slashes + 1 : 0;
            quoted.Append(letter);
        }
        return quoted.Append('\\', slashes).Append('"').ToString();
    }

    /// <summary>The sorted block that <c>CreateProcessW</c> takes.</summary>
    public static string EnvironmentBlock(IReadOnlyDictionary<string, string> env)
    {
        if (env.Any(pair => pair.Key.Length == 0 || pair.Key.IndexOf('=', 1) > 0 || (pair.Key + pair.Value).Contains('\0')))
            throw new Failure("invalid_argument", "the environment holds a variable that Windows cannot pass on");
        return string.Join('\0', env.OrderBy(pair => pair.Key, StringComparer.OrdinalIgnoreCase).Select(pair => $"{pair.Key}={pair.Value}")) + "\0\0";
    }
}
