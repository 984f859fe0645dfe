using System.Runtime.InteropServices;

namespace Halohand;

// In every COM interface here, `_VtblGapN_M` stands for M methods that the helper does not call, and those after the
// last one that it calls are left out.
[ComImport, Guid("000214f9-0000-0000-c000-000000000046"), InterfaceType(ComInterfaceType.InterfaceIsIUnknown)]
internal unsafe interface IShellLinkW
{
    void GetPath(char* path, int capacity, nint findData, uint flags);
    void _VtblGap1_4();
    void GetWorkingDirectory(char* path, int capacity);
    void _VtblGap2_1();
    void GetArguments(char* arguments, int capacity);
}

[ComImport, Guid("a5cd92ff-29be-454c-8d04-d82879fb3f1b"), InterfaceType(ComInterfaceType.InterfaceIsIUnknown)]
internal interface IVirtualDesktopManager
{
    [PreserveSig] int IsWindowOnCurrentVirtualDesktop(nint window, out int current);
}

[ComImport, Guid("2e941141-7f97-4756-ba1d-9decde894a3d"), InterfaceType(ComInterfaceType.InterfaceIsIUnknown)]
internal interface IApplicationActivationManager
{
    int ActivateApplication([MarshalAs(UnmanagedType.LPWStr)] string id, [MarshalAs(UnmanagedType.LPWStr)] string? arguments, int options);
    int ActivateForFile([MarshalAs(UnmanagedType.LPWStr)] string id, IShellItemArray items, [MarshalAs(UnmanagedType.LPWStr)] string verb);
}

[ComImport, Guid("43826d1e-e718-42ee-bc55-a1e261c37bfe"), InterfaceType(ComInterfaceType.InterfaceIsIUnknown)]
internal interface IShellItem
{
    [PreserveSig] int BindToHandler(nint context, in Guid handler, in Guid iid, out IEnumShellItems? items);
    void _VtblGap1_1();
    [return: MarshalAs(UnmanagedType.LPWStr)] string GetDisplayName(uint form);
}

[ComImport, Guid("70629033-e363-4a28-a567-0db78006e6d7"), InterfaceType(ComInterfaceType.InterfaceIsIUnknown)]
internal interface IEnumShellItems
{
    [PreserveSig] int Next(uint count, out IShellItem? item, out uint fetched);
}

[ComImport, Guid("b63ea76d-1f85-456f-a19c-48159efa858b"), InterfaceType(ComInterfaceType.InterfaceIsIUnknown)]
internal interface IShellItemArray;

internal static partial class Win32
{
    public const uint SIGDN_NORMALDISPLAY = 0, SIGDN_PARENTRELATIVEPARSING = 0x80018001;
    public const int AO_NOERRORUI = 2;

    public static readonly Guid CLSID_ShellLink = new("00021401-0000-0000-c000-000000000046");
    public static readonly Guid CLSID_VirtualDesktopManager = new("aa509086-5ca9-4c25-8f95-589d3c07b48a");
    public static readonly Guid CLSID_ApplicationActivationManager = new("45ba127d-10a8-46ea-8ab7-56ea9078943c");
    public static readonly Guid BHID_EnumItems = new("94f60519-2850-4924-aa5a-d15e84868039");

    public static T Create<T>(Guid coclass) => (T)Activator.CreateInstance(Type.GetTypeFromCLSID(coclass, throwOnError: true)!)!;

    [DllImport("shell32", CharSet = CharSet.Unicode)]
    public static extern int SHCreateItemFromParsingName(string name, nint context, in Guid iid, out IShellItem? item);

    [DllImport("shell32", PreserveSig = false)]
    public static extern IShellItemArray SHCreateShellItemArrayFromShellItem(IShellItem item, in Guid iid);
}
