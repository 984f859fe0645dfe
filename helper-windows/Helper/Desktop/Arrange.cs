namespace Halohand;

/// <summary>The <c>window</c> primitive. Every call is one that does not wait for the app.</summary>
internal static class Arrange
{
    private const double PatienceMs = 1500;

    public static void Raise(Hwnd window)
    {
        if (IsIconic(window.Handle)) ShowWindowAsync(window.Handle, SW_RESTORE);
        if (SetForegroundWindow(window.Handle)) return;
        // Windows grants the foreground to the process that sent the last input, and an empty event counts.
        Devices.Inject([Devices.MouseEvent(0)]);
        SetForegroundWindow(window.Handle);
    }

    public static async Task Perform(Clock clock, Windows windows, IAction action, Step.Manage step)
    {
        var window = Hwnd.Of(action.Window.Id);
        var handle = window.Handle;
        Task<bool> Until(Func<bool> shows) => clock.Until(PatienceMs, shows, action.Ended);
        Task<bool> Show(int command, Func<bool> shows)
        {
            if (!shows()) ShowWindowAsync(handle, command);
            return Until(shows);
        }
        bool IsNormal() => !IsIconic(handle) && !IsZoomed(handle);

        action.Sending();
        switch (step.Action)
        {
            case WindowAction.Focus:
                Raise(window);
                if (!await Until(() => windows.Focused() == window.Id && !IsIconic(handle)))
                    throw new Failure("activation_failed", "Windows did not let the window come to the front");
                break;
            case WindowAction.Minimize:
                await Show(SW_MINIMIZE, () => IsIconic(handle));
                break;
            case WindowAction.Maximize:
                await Show(SW_MAXIMIZE, () => IsZoomed(handle) && !IsIconic(handle));
                break;
            case WindowAction.Restore:
                await Show(SW_SHOWNOACTIVATE, IsNormal);
                break;
            case WindowAction.Close:
                var before = Hwnd.TopLevel().Count;
                PostMessageW(handle, WM_SYSCOMMAND, SC_CLOSE, 0);
                // The app may ask whether to save instead.
                await Until(() => !window.Visible || Hwnd.TopLevel().Count > before);
                break;
            default:
                await Show(SW_SHOWNOACTIVATE, IsNormal);
                var (content, outer) = (window.Content, window.Outer);
                var wanted = step.Applied(content);
                var origin = outer.Origin + wanted.Origin - content.Origin;
                SetWindowPos(
                    handle, 0, origin.X, origin.Y, outer.Width + wanted.Width - content.Width, outer.Height + wanted.Height - content.Height,
                    SWP_NOZORDER | SWP_NOACTIVATE | SWP_ASYNCWINDOWPOS);
                await Until(() => window.Content == wanted || window.Content != content);
                break;
        }
    }
}
