using System.Runtime.InteropServices;

namespace Halohand;

[ComImport, Guid("fb377fbe-8ea6-46d5-9c73-6499642d3059"), InterfaceType(ComInterfaceType.InterfaceIsIUnknown)]
internal interface IUIAutomationInvokePattern
{
    void Invoke();
}

[ComImport, Guid("5ed5202e-b2ac-47a6-b638-4b0bf140d78e"), InterfaceType(ComInterfaceType.InterfaceIsIUnknown)]
internal interface IUIAutomationSelectionPattern
{
    IUIAutomationElementArray? GetCurrentSelection();
}

[ComImport, Guid("a94cd8b1-0844-4cd6-9d2d-640537ab39e9"), InterfaceType(ComInterfaceType.InterfaceIsIUnknown)]
internal interface IUIAutomationValuePattern
{
    void SetValue(string value);
}

[ComImport, Guid("59213f4f-7346-49e5-b120-80555987a148"), InterfaceType(ComInterfaceType.InterfaceIsIUnknown)]
internal interface IUIAutomationRangeValuePattern
{
    void SetValue(double value);
}

[ComImport, Guid("88f4d42a-e881-459d-a77c-73bbbb7e02dc"), InterfaceType(ComInterfaceType.InterfaceIsIUnknown)]
internal interface IUIAutomationScrollPattern
{
    void _VtblGap1_1();
    void SetScrollPercent(double horizontal, double vertical);
    double get_CurrentHorizontalScrollPercent();
    double get_CurrentVerticalScrollPercent();
    double get_CurrentHorizontalViewSize();
    double get_CurrentVerticalViewSize();
}

[ComImport, Guid("619be086-1f4e-4ee4-bafa-210128738730"), InterfaceType(ComInterfaceType.InterfaceIsIUnknown)]
internal interface IUIAutomationExpandCollapsePattern
{
    void Expand();
    void Collapse();
}

[ComImport, Guid("414c3cdc-856b-4f5b-8538-3131c6302550"), InterfaceType(ComInterfaceType.InterfaceIsIUnknown)]
internal interface IUIAutomationGridPattern
{
    IUIAutomationElement? GetItem(int row, int column);
}

[ComImport, Guid("a8efa66a-0fda-421a-9194-38021f3578ea"), InterfaceType(ComInterfaceType.InterfaceIsIUnknown)]
internal interface IUIAutomationSelectionItemPattern
{
    void Select();
}

[ComImport, Guid("620e691c-ea96-4710-a850-754b24ce2417"), InterfaceType(ComInterfaceType.InterfaceIsIUnknown)]
internal interface IUIAutomationTablePattern
{
    void _VtblGap1_1();
    IUIAutomationElementArray? GetCurrentColumnHeaders();
}

[ComImport, Guid("94cf8058-9b8d-4ab9-8bfd-4cd0a33c8c70"), InterfaceType(ComInterfaceType.InterfaceIsIUnknown)]
internal interface IUIAutomationTogglePattern
{
    void Toggle();
}

[ComImport, Guid("b488300f-d015-4f19-9c29-bb595e3645ef"), InterfaceType(ComInterfaceType.InterfaceIsIUnknown)]
internal interface IUIAutomationScrollItemPattern
{
    void ScrollIntoView();
}

[ComImport, Guid("6ba3d7a6-04cf-4f11-8793-a8d1cde9969f"), InterfaceType(ComInterfaceType.InterfaceIsIUnknown)]
internal interface IUIAutomationVirtualizedItemPattern
{
    void Realize();
}

[ComImport, Guid("32eba289-3583-42c9-9c59-3b6d9a1e9b6a"), InterfaceType(ComInterfaceType.InterfaceIsIUnknown)]
internal interface IUIAutomationTextPattern
{
    void _VtblGap1_2();
    IUIAutomationTextRangeArray? GetSelection();
    void _VtblGap2_1();
    IUIAutomationTextRange get_DocumentRange();
}

internal enum Endpoint { Start = 0, End = 1 }

internal enum TextUnit { Character = 0 }

internal enum TextAttribute { FontName = 40005, FontSize = 40006, FontWeight = 40007, IsItalic = 40014, UnderlineStyle = 40030 }

[ComImport, Guid("a543cc6a-f4ae-494b-8239-c814481187a8"), InterfaceType(ComInterfaceType.InterfaceIsIUnknown)]
internal interface IUIAutomationTextRange
{
    IUIAutomationTextRange Clone();
    void _VtblGap1_5();
    [return: MarshalAs(UnmanagedType.Struct)] object? GetAttributeValue(TextAttribute attribute);
    void _VtblGap2_2();
    string? GetText(int maxLength);
    void _VtblGap3_1();
    int MoveEndpointByUnit(Endpoint endpoint, TextUnit unit, int count);
    void MoveEndpointByRange(Endpoint endpoint, IUIAutomationTextRange range, Endpoint to);
    void Select();
}

[ComImport, Guid("ce4ae76a-e717-4c98-81ea-47371d028eb6"), InterfaceType(ComInterfaceType.InterfaceIsIUnknown)]
internal interface IUIAutomationTextRangeArray
{
    int get_Length();
    IUIAutomationTextRange GetElement(int index);
}
