namespace Halohand;

public enum Delivery { None, Maybe, Performed }

/// <summary>An error of the protocol. The message is the cause alone, and holds no text from the screen.</summary>
public sealed class Failure(string code, string message) : Exception(message)
{
    public string Code { get; } = code;

    public static Failure Gone() => new("element_not_found", "the element is gone, or now shows something else");

    public static Failure Hung() => new("action_timeout", "the app does not answer");

    public static Failure Unsupported() => new("action_not_supported", "the element does not offer that");
}
