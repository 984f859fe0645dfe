using System.Runtime.InteropServices;

namespace Halohand;

/// <summary>With the methods of IUIAutomation, from which it derives.</summary>
[ComImport, Guid("34723aff-0c9d-49d0-9896-7ab52df8cd8a"), InterfaceType(ComInterfaceType.InterfaceIsIUnknown)]
internal interface IUIAutomation2
{
    void _VtblGap1_3();
    IUIAutomationElement ElementFromHandle(nint window);
    void _VtblGap2_3();
    IUIAutomationElement? ElementFromHandleBuildCache(nint window, IUIAutomationCacheRequest request);
    void _VtblGap3_1();
    IUIAutomationElement? GetFocusedElementBuildCache(IUIAutomationCacheRequest request);
    void _VtblGap4_7();
    IUIAutomationCacheRequest CreateCacheRequest();
    void _VtblGap5_14();

    void AddPropertyChangedEventHandler(
        IUIAutomationElement element, TreeScope scope, IUIAutomationCacheRequest? request, IUIAutomationPropertyChangedEventHandler handler,
        [MarshalAs(UnmanagedType.SafeArray, SafeArraySubType = VarEnum.VT_I4)] int[] properties);

    void _VtblGap6_1();

    void AddStructureChangedEventHandler(
        IUIAutomationElement element, TreeScope scope, IUIAutomationCacheRequest? request, IUIAutomationStructureChangedEventHandler handler);

    void _VtblGap7_3();
    void RemoveAllEventHandlers();
    void _VtblGap8_17();
    void put_AutoSetFocus(int on);
}

internal enum TreeScope { Element = 1, Children = 2, Subtree = 7 }

[ComImport, Guid("b32a92b5-bc25-4078-9c08-d7ee95c48e03"), InterfaceType(ComInterfaceType.InterfaceIsIUnknown)]
internal interface IUIAutomationCacheRequest
{
    void AddProperty(UiaProperty property);
    void _VtblGap1_3();
    void put_TreeScope(TreeScope scope);
}

[ComImport, Guid("d22108aa-8ac5-49a5-837b-37bbb3d7591e"), InterfaceType(ComInterfaceType.InterfaceIsIUnknown)]
internal interface IUIAutomationElement
{
    void SetFocus();
    void _VtblGap1_5();
    IUIAutomationElement? BuildUpdatedCache(IUIAutomationCacheRequest request);
    void _VtblGap2_2();
    [return: MarshalAs(UnmanagedType.Struct)] object? GetCachedPropertyValue(UiaProperty property);
    void _VtblGap3_3();
    [return: MarshalAs(UnmanagedType.IUnknown)] object? GetCurrentPattern(UiaPattern pattern);
    void _VtblGap4_2();
    IUIAutomationElementArray? GetCachedChildren();
    void _VtblGap5_3();
    string? get_CurrentName();
}

internal enum UiaPattern
{
    Invoke = 10000, Selection = 10001, Value = 10002, RangeValue = 10003, Scroll = 10004, ExpandCollapse = 10005, Grid = 10006,
    SelectionItem = 10010, Table = 10012, Text = 10014, Toggle = 10015, ScrollItem = 10017, VirtualizedItem = 10020,
}

[ComImport, Guid("14314595-b4bc-4055-95f2-58f2e42c9855"), InterfaceType(ComInterfaceType.InterfaceIsIUnknown)]
internal interface IUIAutomationElementArray
{
    int get_Length();
    IUIAutomationElement GetElement(int index);
}

[ComImport, Guid("40cd37d4-c756-4b0c-8c6f-bddfeeb13b50"), InterfaceType(ComInterfaceType.InterfaceIsIUnknown)]
internal interface IUIAutomationPropertyChangedEventHandler
{
    void HandlePropertyChangedEvent(nint sender, int property, [MarshalAs(UnmanagedType.Struct)] object? value);
}

[ComImport, Guid("e81d1b4e-11c5-42f8-9754-e7036c79f054"), InterfaceType(ComInterfaceType.InterfaceIsIUnknown)]
internal interface IUIAutomationStructureChangedEventHandler
{
    void HandleStructureChangedEvent(nint sender, int change, nint runtimeId);
}

[ComImport, Guid("618736e0-3c3d-11cf-810c-00aa00389b71"), InterfaceType(ComInterfaceType.InterfaceIsIUnknown)]
internal interface IAccessible
{
    // IDispatch's four, and get_accParent. An app answers "not supported" to many of the rest, so they give their HRESULT.
    void _VtblGap1_5();
    [PreserveSig] int get_accChildCount(out int count);
    [PreserveSig] int get_accChild(object child, [MarshalAs(UnmanagedType.IDispatch)] out object? own);
    [PreserveSig] int get_accName(object child, out string? name);
    [PreserveSig] int get_accValue(object child, out string? value);
    void _VtblGap3_1();
    [PreserveSig] int get_accRole(object child, out object? role);
    [PreserveSig] int get_accState(object child, out object? state);
    void _VtblGap4_5();
    [PreserveSig] int get_accDefaultAction(object child, out string? action);
    void accSelect(int flags, object child);
    [PreserveSig] int accLocation(out int left, out int top, out int width, out int height, object child);
    void _VtblGap5_2();
    void accDoDefaultAction(object child);
}

internal static partial class Win32
{
    public const int SELFLAG_TAKEFOCUS = 1, SELFLAG_TAKESELECTION = 2;

    public static readonly Guid CLSID_CUIAutomation8 = new("e22ad333-b25f-460c-83d0-0581107395c9");

    [DllImport("oleacc")] public static extern int AccessibleObjectFromWindow(nint window, int objectId, in Guid iid, out IAccessible? accessible);

    [DllImport("oleacc")]
    public static extern int AccessibleChildren(
        IAccessible parent, int start, int count,
        [Out, MarshalAs(UnmanagedType.LPArray, ArraySubType = UnmanagedType.Struct, SizeParamIndex = 2)] object?[] children, out int obtained);
}
