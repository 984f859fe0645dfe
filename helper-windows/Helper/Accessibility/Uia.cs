using System.Collections.Concurrent;

namespace Halohand;

/// <summary>UI Automation's client, and the requests that fetch many elements with all their properties in one call.</summary>
internal sealed class Uia
{
    private const int SlowMs = 1500;

    private readonly Dictionary<TreeScope, IUIAutomationCacheRequest> _requests;

    // A call for a whole tree cannot be stopped or bounded. A window where one was slow, or is still out, is read level by level.
    private readonly ConcurrentDictionary<Hwnd, bool> _vast = [];

    private Uia(IUIAutomation2 client)
    {
        Client = client;
        // Patterns would else give their element the person's focus first.
        client.put_AutoSetFocus(0);
        _requests = Enum.GetValues<TreeScope>().ToDictionary(scope => scope, scope =>
        {
            var request = client.CreateCacheRequest();
            foreach (var property in Enum.GetValues<UiaProperty>()) request.AddProperty(property);
            request.put_TreeScope(scope | TreeScope.Element);
            return request;
        });
    }

    public IUIAutomation2 Client { get; }

    /// <summary>Null on a system that has only a part of UI Automation, as Wine does.</summary>
    public static Uia? Open()
    {
        try
        {
            return new(Create<IUIAutomation2>(CLSID_CUIAutomation8));
        }
        catch (NotImplementedException)
        {
            Log.Note("UI Automation is incomplete here, so MSAA reads every window");
            return null;
        }
    }

    public Node? Root(Hwnd window) => Deep(window, request => Client.ElementFromHandleBuildCache(window.Handle, request));

    public Node? Focused(Hwnd window) => Alone(window, Client.GetFocusedElementBuildCache);

    public Node? Alone(Hwnd window, Func<IUIAutomationCacheRequest, IUIAutomationElement?> fetch, string? place = null) =>
        Fetch(window, TreeScope.Element, fetch, place);

    public IUIAutomationElement? WithChildren(IUIAutomationElement element) => element.BuildUpdatedCache(_requests[TreeScope.Children]);

    public Node? Deep(Hwnd window, Func<IUIAutomationCacheRequest, IUIAutomationElement?> fetch, string? place = null)
    {
        foreach (var gone in _vast.Keys.Where(each => !each.Exists)) _vast.TryRemove(gone, out _);
        // Excel, Word and Outlook.
        if (window.Class is "XLMAIN" or "OpusApp" or "rctrl_renwnd32" || !_vast.TryAdd(window, true)) return Fetch(window, TreeScope.Children, fetch, place);
        var began = Environment.TickCount64;
        try
        {
            return Fetch(window, TreeScope.Subtree, fetch, place);
        }
        finally
        {
            if (Environment.TickCount64 - began < SlowMs) _vast.TryRemove(window, out _);
        }
    }

    private Node? Fetch(Hwnd window, TreeScope scope, Func<IUIAutomationCacheRequest, IUIAutomationElement?> fetch, string? place) =>
        fetch(_requests[scope]) is { } element ? UiaNode.Of(this, window, element, scope, place) : null;
}
