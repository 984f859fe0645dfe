import Foundation

/// Apple's names for roles and actions, in the words that all helpers share.
enum Vocabulary {
  private static let roles = [
    "AXWindow": "window", "AXSheet": "dialog", "AXPopover": "dialog", "AXDrawer": "region", "AXWebArea": "document",
    "AXScrollArea": "scrollarea", "AXLayoutArea": "canvas", "AXToolbar": "toolbar", "AXHelpTag": "tooltip",
    "AXMenuBar": "menubar", "AXMenu": "menu", "AXMenuBarItem": "menuitem", "AXMenuItem": "menuitem",
    "AXButton": "button", "AXMenuButton": "button", "AXDisclosureTriangle": "button", "AXColorWell": "button",
    "AXCheckBox": "checkbox", "AXRadioButton": "radio", "AXRadioGroup": "radiogroup", "AXLink": "link",
    "AXPopUpButton": "combobox", "AXComboBox": "combobox", "AXSlider": "slider", "AXIncrementor": "spinbutton",
    "AXTextField": "textbox", "AXTextArea": "textbox", "AXSecureTextField": "textbox", "AXDateField": "textbox",
    "AXTimeField": "textbox", "AXProgressIndicator": "progressbar", "AXBusyIndicator": "progressbar",
    "AXLevelIndicator": "progressbar", "AXScrollBar": "scrollbar", "AXSplitter": "separator", "AXTabGroup": "tablist",
    "AXList": "list", "AXGrid": "list", "AXBrowser": "tree", "AXOutline": "tree", "AXTable": "table", "AXRow": "row",
    "AXCell": "cell", "AXHeading": "heading", "AXStaticText": "text", "AXListMarker": "text", "AXImage": "img",
    "AXGroup": "group",
  ]

  private static let subroles = [
    "AXSwitch": "switch", "AXToggle": "button", "AXTabButton": "tab", "AXSortButton": "columnheader",
    "AXTabPanel": "tabpanel", "AXApplicationDialog": "dialog", "AXApplicationAlertDialog": "dialog",
    "AXApplicationAlert": "alert", "AXApplicationStatus": "status", "AXLandmarkForm": "form", "AXDialog": "dialog",
    "AXSystemDialog": "dialog", "AXUserInterfaceTooltip": "tooltip", "AXSecureTextField": "textbox",
  ]

  /// These raise the person's windows, repeat another action or are a primitive of their own.
  private static let unlisted: Set = ["AXRaise", "AXPick", "AXScrollToVisible", "AXShowDefaultUI", "AXShowAlternateUI"]

  static func role(_ role: String, subrole: String, parent: String) -> String {
    if let known = subroles[subrole] { return known }
    if subrole.hasPrefix("AXLandmark") { return "region" }
    switch (parent, role) {
    case ("AXTabGroup", "AXRadioButton"): return "tab"
    case ("AXList", "AXGroup"): return "listitem"
    // An older table has no cells, and puts its text right into the row.
    case ("AXRow", "AXStaticText"), ("AXRow", "AXTextField"): return "cell"
    default: return roles[role] ?? "generic"
    }
  }

  /// An app's own action comes as "Name:Archive\nTarget:0x0\nSelector:(null)".
  static func action(_ native: String) -> String? {
    if unlisted.contains(native) { return nil }
    if native.hasPrefix("Name:") { return native.dropFirst(5).prefix { $0 != "\n" }.lowercased() }
    return (native.hasPrefix("AX") ? String(native.dropFirst(2)) : native).lowercased()
  }
}
