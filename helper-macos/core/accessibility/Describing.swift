import Foundation

/// An element in the protocol's shape.
extension Part {
  private static let longestName = 10_000

  func name() throws -> String {
    if isForeign { return "Content of another program" }
    let own = { (name: String) in self[name]?.text.flatMap { $0.isEmpty ? nil : $0 } }
    // A pop-up button's title is its choice.
    let title = role == "combobox" && own("AXTitle") == own("AXValue") ? nil : own("AXTitle")
    var name = role == "text" || role == "cell" ? own("AXValue") ?? title : title
    if name == nil && role == "cell" { name = try content(depth: 3) }
    if name == nil { name = try label() ?? own("AXDescription") ?? own("AXPlaceholderValue") ?? own("AXHelp") }
    // The close, minimize and zoom buttons have nothing else.
    if name == nil && role == "button" && self["AXSubrole"] != nil { name = own("AXRoleDescription") }
    return withoutMasks(name ?? "").codePoints(count: Self.longestName)
  }

  /// In code points.
  func selection() throws -> Range<Int>? {
    guard holdsText, !isWithheld, case .range(let start, let length)? = try node.value("AXSelectedTextRange"),
      (0..<(1 << 31)).contains(start), (0..<(1 << 31)).contains(length)
    else { return nil }
    let text = self["AXValue"]?.text ?? ""
    return text.codePoints(inFirst: start)..<text.codePoints(inFirst: start + length)
  }

  func described(valueLength: Int, withCaret: Bool = false) throws -> [String: Packable?] {
    let name = try self.name()
    let states = try self.states()
    var fields: [String: Packable?] = ["handle": handle, "role": role]
    if !name.isEmpty { fields["name"] = name }
    if !states.isEmpty { fields["states"] = states }
    let selection = withCaret || self["AXFocused"]?.flag == true ? try self.selection() : nil
    if let selection {
      fields["caret"] = selection.upperBound
      if !selection.isEmpty {
        fields["selection"] = record(["start": selection.lowerBound, "end": selection.upperBound])
      }
    }
    if ["textbox", "terminal", "combobox", "slider", "spinbutton", "progressbar"].contains(role),
      let value = self["AXValue"]?.spelled
    {
      let caret = selection?.upperBound ?? (role == "terminal" ? value.unicodeScalars.count : 0)
      let (text, start) = value.excerpt(around: caret, most: valueLength)
      fields["value"] = text
      if let start { fields["excerpt"] = record(["start": start, "length": value.unicodeScalars.count]) }
    }
    if isTable, !isWithheld, let size = try tableSize() {
      fields["table"] = record(["rows": size.rows, "columns": size.columns])
    }
    if let column, let row = parent?["AXIndex"]?.number {
      fields["cell"] = record(["row": whole(row), "column": column])
    }
    return fields
  }

  /// Nil for what cannot be opened out.
  func isExpanded() throws -> Bool? {
    switch nativeRole {
    case "AXMenuBarItem", "AXMenuItem", "AXPopUpButton", "AXMenuButton":
      let menu = try children().first { $0.role == "menu" }
      return menu.map { !$0.isHidden } ?? (role == "menuitem" ? nil : self["AXExpanded"]?.flag ?? false)
    case "AXDisclosureTriangle":
      return self["AXValue"]?.flag
    case "AXRow":
      guard let disclosing = self["AXDisclosing"]?.flag, parent?.nativeRole == "AXOutline" else { return nil }
      let inside = try children().prefix(1).flatMap { try [$0] + $0.children() }
      return disclosing || inside.contains { $0.nativeRole == "AXDisclosureTriangle" } ? disclosing : nil
    default:
      // Browsers give every element this attribute.
      return self["AXExpanded"]?.flag == true ? true : nativeRole == "AXComboBox" ? false : nil
    }
  }

  private func states() throws -> [String] {
    let mark = self["AXMenuItemMarkChar"]?.text ?? ""
    let level = self["AXValue"]?.number
    let checks = ["checkbox", "radio", "switch"].contains(role)
    let isEditable = try role == "terminal" || (holdsText && !isForeign && node.isSettable("AXValue"))
    let expanded = try isExpanded()
    let all: KeyValuePairs<String, Bool> = [
      "focused": self["AXFocused"]?.flag == true && parent != nil,
      // AppKit calls its containers and text views disabled when they merely have no such switch.
      "disabled": self["AXEnabled"]?.flag == false && !scrolls
        && !["window", "group", "generic", "text", "row", "cell"].contains(role)
        && nativeRole != "AXTextArea",
      "checked": (checks && level == 1) || !["", "-"].contains(mark),
      "mixed": (checks && level == 2) || mark == "-",
      "pressed": nativeRole == "AXCheckBox" && !checks && level == 1,
      "selected": role == "tab" ? level == 1 : self["AXSelected"]?.flag == true,
      "expanded": expanded == true, "collapsed": expanded == false, "editable": isEditable,
      "multiline": nativeRole == "AXTextArea", "modal": nativeRole == "AXSheet" || self["AXModal"]?.flag == true,
      "invalid": (self["AXInvalid"]?.text ?? "false") != "false", "password": isWithheld,
      "offscreen": isOffscreen, "hidden": isHidden,
    ]
    return all.filter { $0.value }.map { $0.key }
  }

  private func label() throws -> String? {
    guard let label = self["AXTitleUIElement"]?.node else { return nil }
    // Through the scene, which withholds what it must of whatever the label turns out to be.
    let part = try tolerating(.elementNotFound) { try scene.part(label, under: self) }
    return try part.flatMap { try $0["AXValue"]?.text ?? $0["AXTitle"]?.text ?? $0.content(depth: 2) }
  }

  /// The text of the labels and fields under it.
  private func content(depth: Int) throws -> String? {
    guard depth > 0 else { return nil }
    let texts: [String] = try children().compactMap { child in
      let isText = child.nativeRole == "AXStaticText" || child.holdsText
      return try isText ? child["AXValue"]?.text : child.content(depth: depth - 1)
    }
    return texts.isEmpty ? nil : texts.joined(separator: " ")
  }
}
