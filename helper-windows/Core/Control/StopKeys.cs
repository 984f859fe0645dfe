namespace Halohand;

public enum KeyEffect { Pass, Stop, StopAndSwallow }

/// <summary>What Esc and the stop key do, which depends on who has control and where the focus is.</summary>
public static class StopKeys
{
    // The host gets it too, so that one press also interrupts the model.
    public static KeyEffect Escape(bool controlled, bool escapeStops, bool focusInHost) =>
        !(controlled && escapeStops) ? KeyEffect.Pass : focusInHost ? KeyEffect.Stop : KeyEffect.StopAndSwallow;

    public static KeyEffect StopKey(int agents) => agents > 0 ? KeyEffect.StopAndSwallow : KeyEffect.Pass;
}
