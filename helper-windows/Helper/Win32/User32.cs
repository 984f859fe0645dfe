using System.Runtime.InteropServices;

[assembly: DefaultDllImportSearchPaths(DllImportSearchPath.System32)]

namespace Halohand;

/// <summary>The SDK's functions, structures and constants, under the SDK's names. A <c>Spot</c> is a POINT, and a <c>bool</c> a BOOL.</summary>
internal static unsafe partial class Win32
{
    public const int GWL_STYLE = -16, GWL_EXSTYLE = -20, GW_HWNDNEXT = 2, GW_HWNDPREV = 3, GW_OWNER = 4, GA_PARENT = 1, GA_ROOT = 2;
    public const uint WS_CAPTION = 0x00C00000, WS_THICKFRAME = 0x00040000, WS_POPUP = 0x80000000, WS_EX_TOPMOST = 0x8, WS_EX_TRANSPARENT = 0x20,
        WS_EX_TOOLWINDOW = 0x80, WS_EX_APPWINDOW = 0x40000, WS_EX_LAYERED = 0x80000, WS_EX_NOACTIVATE = 0x08000000;
    public const int SW_HIDE = 0, SW_SHOWNORMAL = 1, SW_MAXIMIZE = 3, SW_SHOWNOACTIVATE = 4, SW_MINIMIZE = 6, SW_RESTORE = 9;
    public const uint SWP_NOSIZE = 0x1, SWP_NOMOVE = 0x2, SWP_NOZORDER = 0x4, SWP_NOACTIVATE = 0x10, SWP_SHOWWINDOW = 0x40, SWP_ASYNCWINDOWPOS = 0x4000;
    public const nint HWND_TOP = 0, HWND_TOPMOST = -1, HWND_NOTOPMOST = -2, HWND_MESSAGE = -3;
    public const int WM_NULL = 0, WM_GETTEXT = 0xD, WM_GETTEXTLENGTH = 0xE, WM_MOUSEACTIVATE = 0x21, WM_KEYDOWN = 0x100, WM_KEYUP = 0x101,
        WM_COMMAND = 0x111, WM_SYSCOMMAND = 0x112, WM_HSCROLL = 0x114, WM_VSCROLL = 0x115, WM_RENDERFORMAT = 0x305, WM_HOTKEY = 0x312;
    public const int SC_CLOSE = 0xF060, MA_NOACTIVATE = 3, OBJID_WINDOW = 0, OBJID_MENU = -3, OBJID_CLIENT = -4, OBJID_CARET = -8, OBJID_CURSOR = -9;
    public const int DWMWA_EXTENDED_FRAME_BOUNDS = 9, DWMWA_CLOAKED = 14, DWMWA_WINDOW_CORNER_PREFERENCE = 33, DWM_CLOAKED_SHELL = 2, DWMWCP_ROUND = 2;
    public const uint PW_RENDERFULLCONTENT = 2, SRCCOPY = 0x00CC0020, WDA_EXCLUDEFROMCAPTURE = 0x11, ULW_ALPHA = 2, SMTO_ERRORONEXIT = 0x20;

    public delegate bool EnumWindowsProc(nint window, nint parameter);

    public delegate void WinEventProc(nint hook, uint kind, nint window, int objectId, int childId, uint thread, uint time);

    public record struct RECT(int Left, int Top, int Right, int Bottom)
    {
        public readonly Rect ToRect() => Rect.Between(Left, Top, Right, Bottom);
    }

    public record struct GUITHREADINFO(
        int Size, uint Flags, nint Active, nint Focus, nint Capture, nint MenuOwner, nint MoveSize, nint Caret, RECT CaretRect);

    public record struct MENUBARINFO(int Size, RECT Bar, nint Menu, nint MenuWindow, int Flags);

    public record struct BLENDFUNCTION(byte Operation, byte Flags, byte SourceConstantAlpha, byte AlphaFormat);

    [DllImport("user32")] public static extern bool EnumWindows(EnumWindowsProc each, nint parameter);
    [DllImport("user32")] public static extern bool EnumChildWindows(nint parent, EnumWindowsProc each, nint parameter);
    [DllImport("user32")] public static extern bool IsWindow(nint window);
    [DllImport("user32")] public static extern bool IsWindowVisible(nint window);
    [DllImport("user32")] public static extern bool IsWindowEnabled(nint window);
    [DllImport("user32")] public static extern bool IsIconic(nint window);
    [DllImport("user32")] public static extern bool IsZoomed(nint window);
    [DllImport("user32")] public static extern bool IsHungAppWindow(nint window);
    [DllImport("user32")] public static extern nint GetWindow(nint window, uint relation);
    [DllImport("user32")] public static extern nint GetAncestor(nint window, uint relation);
    [DllImport("user32")] public static extern nint GetShellWindow();
    [DllImport("user32")] public static extern nint GetForegroundWindow();
    [DllImport("user32")] public static extern bool SetForegroundWindow(nint window);
    [DllImport("user32")] public static extern nint WindowFromPoint(Spot point);
    [DllImport("user32")] public static extern uint GetWindowLongW(nint window, int index);
    [DllImport("user32")] public static extern uint GetWindowThreadProcessId(nint window, out int pid);
    [DllImport("user32")] public static extern bool GetGUIThreadInfo(uint thread, ref GUITHREADINFO info);
    [DllImport("user32")] public static extern int GetClassNameW(nint window, char* name, int capacity);
    [DllImport("user32")] public static extern int InternalGetWindowText(nint window, char* text, int capacity);
    [DllImport("user32")] public static extern int GetDlgCtrlID(nint window);
    [DllImport("user32")] public static extern bool GetWindowRect(nint window, out RECT rect);
    [DllImport("user32")] public static extern bool GetClientRect(nint window, out RECT rect);
    [DllImport("user32")] public static extern int MapWindowPoints(nint from, nint to, ref RECT points, uint count);
    [DllImport("user32")] public static extern nint GetMenu(nint window);
    [DllImport("user32")] public static extern bool GetMenuBarInfo(nint window, int objectId, int item, ref MENUBARINFO info);
    [DllImport("user32")] public static extern uint GetDpiForWindow(nint window);
    [DllImport("user32")] public static extern nint GetWindowDpiAwarenessContext(nint window);
    [DllImport("user32")] public static extern nint SetThreadDpiAwarenessContext(nint context);
    [DllImport("user32")] public static extern bool ShowWindow(nint window, int command);
    [DllImport("user32")] public static extern bool ShowWindowAsync(nint window, int command);
    [DllImport("user32")] public static extern bool SetWindowPos(nint window, nint after, int x, int y, int width, int height, uint flags);
    [DllImport("user32", SetLastError = true)] public static extern bool PostMessageW(nint window, int message, nint wParam, nint lParam);

    [DllImport("user32")]
    public static extern nint SendMessageTimeoutW(nint window, int message, nint wParam, nint lParam, uint flags, uint timeoutMs, out nint result);

    [DllImport("user32")]
    public static extern nint SetWinEventHook(uint first, uint last, nint module, WinEventProc callback, int pid, uint thread, uint flags);

    [DllImport("user32")] public static extern bool UnhookWinEvent(nint hook);
    [DllImport("user32")] public static extern bool PrintWindow(nint window, nint dc, uint flags);
    [DllImport("user32")] public static extern nint GetWindowDC(nint window);
    [DllImport("user32")] public static extern int ReleaseDC(nint window, nint dc);
    [DllImport("user32")] public static extern bool SetWindowDisplayAffinity(nint window, uint affinity);

    [DllImport("user32")]
    public static extern bool UpdateLayeredWindow(
        nint window, nint screenDc, in Spot place, in Spot size, nint sourceDc, in Spot source, uint key, in BLENDFUNCTION blend, uint flags);

    [DllImport("gdi32")] public static extern bool BitBlt(nint to, int x, int y, int width, int height, nint from, int fromX, int fromY, uint operation);
    [DllImport("gdi32")] public static extern nint CreateCompatibleDC(nint dc);
    [DllImport("gdi32")] public static extern nint SelectObject(nint dc, nint drawing);
    [DllImport("gdi32")] public static extern bool DeleteDC(nint dc);
    [DllImport("gdi32")] public static extern bool DeleteObject(nint drawing);
    [DllImport("dwmapi")] public static extern int DwmGetWindowAttribute(nint window, int attribute, void* value, int size);
    [DllImport("dwmapi")] public static extern int DwmSetWindowAttribute(nint window, int attribute, in int value, int size);
}
