using System.Runtime.InteropServices;

namespace Halohand;

internal static partial class Win32
{
    public const uint INPUT_MOUSE = 0, INPUT_KEYBOARD = 1, KEYEVENTF_EXTENDEDKEY = 0x1, KEYEVENTF_KEYUP = 0x2, KEYEVENTF_UNICODE = 0x4;
    public const uint MOUSEEVENTF_MOVE = 0x1, MOUSEEVENTF_LEFTDOWN = 0x2, MOUSEEVENTF_LEFTUP = 0x4, MOUSEEVENTF_RIGHTDOWN = 0x8,
        MOUSEEVENTF_RIGHTUP = 0x10, MOUSEEVENTF_MIDDLEDOWN = 0x20, MOUSEEVENTF_MIDDLEUP = 0x40, MOUSEEVENTF_WHEEL = 0x800,
        MOUSEEVENTF_HWHEEL = 0x1000, MOUSEEVENTF_VIRTUALDESK = 0x4000, MOUSEEVENTF_ABSOLUTE = 0x8000;
    public const int WH_KEYBOARD_LL = 13, WH_MOUSE_LL = 14, LLKHF_UP = 0x80, VK_LBUTTON = 1, VK_RBUTTON = 2, VK_RETURN = 0xD;
    public const int WM_MOUSEMOVE = 0x200, WM_LBUTTONDOWN = 0x201, WM_LBUTTONUP = 0x202, WM_RBUTTONDOWN = 0x204, WM_RBUTTONUP = 0x205,
        WM_MBUTTONDOWN = 0x207, WM_MBUTTONUP = 0x208, WM_MOUSEWHEEL = 0x20A, WM_XBUTTONDOWN = 0x20B, WM_XBUTTONUP = 0x20C, WM_MOUSEHWHEEL = 0x20E;
    public const uint MOD_ALT = 0x1, MOD_CONTROL = 0x2, MOD_SHIFT = 0x4, MOD_NOREPEAT = 0x4000, MAPVK_VK_TO_VSC = 0;
    public const uint CF_ENHMETAFILE = 14, GMEM_MOVEABLE = 0x2;

    public delegate nint HookProc(int code, nint wParam, nint lParam);

    public record struct MOUSEINPUT(int X, int Y, int MouseData, uint Flags, uint Time, nuint ExtraInfo);

    public record struct KEYBDINPUT(ushort VirtualKey, ushort Scan, uint Flags, uint Time, nuint ExtraInfo);

    [StructLayout(LayoutKind.Explicit)]
    public struct INPUTUNION
    {
        [FieldOffset(0)] public MOUSEINPUT Mouse;
        [FieldOffset(0)] public KEYBDINPUT Keyboard;
    }

    public record struct INPUT(uint Type, INPUTUNION Event);

    public record struct KBDLLHOOKSTRUCT(int VirtualKey, uint Scan, uint Flags, uint Time, nuint ExtraInfo);

    public record struct MSLLHOOKSTRUCT(Spot Point, uint MouseData, uint Flags, uint Time, nuint ExtraInfo);

    public record struct LASTINPUTINFO(int Size, uint Time);

    [DllImport("user32", SetLastError = true)] public static extern uint SendInput(int count, INPUT[] inputs, int size);
    [DllImport("user32")] public static extern bool GetCursorPos(out Spot point);
    [DllImport("user32")] public static extern short GetAsyncKeyState(int key);
    [DllImport("user32")] public static extern nint GetKeyboardLayout(uint thread);
    [DllImport("user32", CharSet = CharSet.Unicode)] public static extern short VkKeyScanExW(char letter, nint layout);
    [DllImport("user32")] public static extern uint MapVirtualKeyExW(int code, uint mapping, nint layout);
    [DllImport("user32")] public static extern bool GetLastInputInfo(ref LASTINPUTINFO info);
    [DllImport("user32", SetLastError = true)] public static extern nint SetWindowsHookExW(int kind, HookProc callback, nint module, uint thread);
    [DllImport("user32")] public static extern bool UnhookWindowsHookEx(nint hook);
    [DllImport("user32")] public static extern nint CallNextHookEx(nint hook, int code, nint wParam, nint lParam);
    [DllImport("user32")] public static extern bool RegisterHotKey(nint window, int id, uint modifiers, int key);
    [DllImport("user32")] public static extern bool UnregisterHotKey(nint window, int id);
    [DllImport("winmm")] public static extern uint timeBeginPeriod(uint ms);
    [DllImport("winmm")] public static extern uint timeEndPeriod(uint ms);

    [DllImport("user32")] public static extern bool OpenClipboard(nint owner);
    [DllImport("user32")] public static extern bool CloseClipboard();
    [DllImport("user32")] public static extern bool EmptyClipboard();
    [DllImport("user32")] public static extern uint EnumClipboardFormats(uint after);
    [DllImport("user32")] public static extern nint GetClipboardData(uint format);
    [DllImport("user32")] public static extern nint SetClipboardData(uint format, nint data);
    [DllImport("user32")] public static extern nint GetClipboardOwner();
    [DllImport("user32")] public static extern nint GetOpenClipboardWindow();
    [DllImport("user32")] public static extern uint GetClipboardSequenceNumber();
    [DllImport("user32")] public static extern unsafe int GetClipboardFormatNameW(uint format, char* name, int capacity);
    [DllImport("user32", CharSet = CharSet.Unicode)] public static extern uint RegisterClipboardFormatW(string name);
    [DllImport("gdi32")] public static extern uint GetEnhMetaFileBits(nint metafile, uint size, [Out] byte[]? bytes);
    [DllImport("gdi32")] public static extern nint SetEnhMetaFileBits(uint size, byte[] bytes);
    [DllImport("kernel32")] public static extern nint GlobalAlloc(uint flags, nuint size);
    [DllImport("kernel32")] public static extern nint GlobalLock(nint memory);
    [DllImport("kernel32")] public static extern bool GlobalUnlock(nint memory);
    [DllImport("kernel32")] public static extern nuint GlobalSize(nint memory);
}
