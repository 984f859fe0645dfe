namespace Halohand;

public enum WindowKind { Normal, Dialog, Shell, Popup, Decoration }

/// <summary>Tells what a visible top-level window is from its class and styles.</summary>
public static class WindowKinds
{
    private const uint WsPopup = 0x80000000, WsChild = 0x40000000, WsCaption = 0x00C00000, WsThickFrame = 0x00040000, WsMinimizeBox = 0x00020000;
    private const uint ExTransparent = 0x20, ExToolWindow = 0x80, ExAppWindow = 0x40000, ExLayered = 0x80000, ExNoActivate = 0x08000000;

    public static WindowKind Of(string windowClass, uint style, uint exStyle, bool owned, bool hasTitle = true, bool modal = false)
    {
        bool Has(uint flags) => (style & flags) == flags;
        bool HasEx(uint flags) => (exStyle & flags) == flags;
        return windowClass switch
        {
            "Progman" or "WorkerW" or "Shell_TrayWnd" or "Shell_SecondaryTrayWnd" or "NotifyIconOverflowWindow"
                or "TopLevelWindowForOverflowXamlIsland" or "XamlExplorerHostIslandWindow" or "MultitaskingViewFrame"
                or "Windows.UI.Core.CoreWindow" => WindowKind.Shell,
            // Ghost is the stand-in that Windows shows for a hung window.
            "SysShadow" or "Ghost" or "IME" or "MSCTFIME UI" or "PseudoConsoleWindow" or "MSO_BORDEREFFECT_WINDOW_CLASS" => WindowKind.Decoration,
            "#32768" or "ComboLBox" or "tooltips_class32" or "Xaml_WindowedPopupClass" or "Microsoft.UI.Content.PopupWindowSiteBridge"
                or "Net UI Tool Window" => WindowKind.Popup,
            _ when HasEx(ExLayered | ExTransparent) => WindowKind.Decoration,
            _ when !Has(WsCaption) && !Has(WsThickFrame) && !HasEx(ExAppWindow)
                && (HasEx(ExToolWindow) || HasEx(ExNoActivate) || Has(WsChild) || (Has(WsPopup) && owned && !hasTitle)) && !modal
                => WindowKind.Popup,
            "#32770" when !Has(WsMinimizeBox) => WindowKind.Dialog,
            _ => owned ? WindowKind.Dialog : WindowKind.Normal,
        };
    }
}
