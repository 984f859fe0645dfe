using System.Threading.Channels;

namespace Halohand;

/// <summary>
/// The changes that WPF and XAML apps announce through UI Automation alone. Subscribing is slow and waits for the app,
/// so one app is followed at a time, in the background, until nothing has asked for a while.
/// </summary>
internal sealed class UiaEvents
{
    private const int IdleMs = 60_000;

    private static readonly int[] Properties =
    [
        (int)UiaProperty.Name, (int)UiaProperty.IsEnabled, (int)UiaProperty.IsOffscreen, (int)UiaProperty.ValueValue, (int)UiaProperty.RangeValueValue,
        (int)UiaProperty.ToggleToggleState, (int)UiaProperty.SelectionItemIsSelected, (int)UiaProperty.ExpandCollapseExpandCollapseState,
    ];

    private readonly Channel<int> _wanted = Channel.CreateBounded<int>(new BoundedChannelOptions(1) { FullMode = BoundedChannelFullMode.DropOldest });

    public UiaEvents(Lazy<Uia?> automation, Action<int> changed) => Task.Run(async () =>
    {
        List<Hwnd> followed = [];
        for (var next = _wanted.Reader.ReadAsync().AsTask(); ;)
        {
            var asked = await Task.WhenAny(next, Task.Delay(followed.Count > 0 ? IdleMs : Timeout.Infinite)) == next;
            var pid = asked ? await next : 0;
            if (asked) next = _wanted.Reader.ReadAsync().AsTask();
            var windows = Hwnd.TopLevel().FindAll(window => window.App == pid && window.Kind is WindowKind.Normal or WindowKind.Dialog && !Trees.NeedsMsaa(window));
            if (windows.ToHashSet().SetEquals(followed) || automation.Value is not { Client: var client }) continue;
            followed = windows;
            Subscribe(client, windows, new(() => changed(pid)));
        }
    });

    public void Follow(int pid) => _wanted.Writer.TryWrite(pid);

    private static void Subscribe(IUIAutomation2 client, List<Hwnd> windows, Handler handler)
    {
        try
        {
            client.RemoveAllEventHandlers();
            foreach (var element in windows.Select(window => client.ElementFromHandle(window.Handle)))
            {
                client.AddStructureChangedEventHandler(element, TreeScope.Subtree, null, handler);
                client.AddPropertyChangedEventHandler(element, TreeScope.Subtree, null, handler, Properties);
            }
        }
        catch (Exception error) when (Trees.Meaning(error) is not null)
        {
            Log.Note("an app's UI Automation events cannot be followed", error);
        }
    }

    private sealed class Handler(Action changed) : IUIAutomationPropertyChangedEventHandler, IUIAutomationStructureChangedEventHandler
    {
        public void HandlePropertyChangedEvent(nint sender, int property, object? value) => changed();

        public void HandleStructureChangedEvent(nint sender, int change, nint runtimeId) => changed();
    }
}
