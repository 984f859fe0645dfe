import Foundation

/// What can be done with an element. The server chooses its route from this, so only what really works is listed.
extension Part {
  func detail(valueLength: Int, appIsInFront: Bool) throws -> Value {
    var fields = try described(valueLength: valueLength, withCaret: true)
    let native = isForeign ? [] : try node.actions()
    fields["bounds"] = shown?.within(scene.window.frame)
    fields["actions"] = try actions(among: native, appIsInFront: appIsInFront)
    fields["abilities"] = try abilities(actions: native)
    fields["beyond"] = beyond()
    fields["formatting"] = try formatting()
    if self["AXValue"]?.number != nil {
      let limits = try node.read(["AXMinValue", "AXMaxValue"])
      if let min = limits["AXMinValue"]?.number, let max = limits["AXMaxValue"]?.number, min.isFinite, max.isFinite {
        fields["range"] = record(["min": min, "max": max])
      }
    }
    return record(fields)
  }

  /// The innermost pane that keeps it out of view.
  var hidingPane: Part? {
    guard isOffscreen, let frame else { return nil }
    return parent?.nearest { $0.scrolls && $0.shown != nil && $0.shown?.overlap(frame) == nil }
  }

  /// The element that `select` marks as selected.
  var selectable: Part? {
    if role == "cell" || role == "row" { return nearest { $0.nativeRole == "AXRow" } }
    return parent?.nativeRole == "AXList" ? self : nil
  }

  func scrollBar(_ name: String) throws -> Node? {
    guard let bar = try node.value(name)?.node, try bar.isSettable("AXValue") else { return nil }
    return bar
  }

  private func actions(among native: [String], appIsInFront: Bool) throws -> [String] {
    var actions = native.compactMap(Vocabulary.action)
    if role == "menuitem" { actions.removeAll { $0 == "showmenu" || $0 == "cancel" } }
    // The menu bar shows the front app's menus alone. The items of another's can still be pressed while closed.
    if isInMenuBar && !appIsInFront, try isExpanded() != nil { actions = [] }
    if nativeRole == "AXRow", let expanded = try isExpanded(), try node.isSettable("AXDisclosing") {
      actions.append(expanded ? "collapse" : "expand")
    }
    return actions
  }

  private func abilities(actions: [String]) throws -> [String] {
    if isForeign { return [] }
    let isText = holdsText && !isWithheld && role != "terminal"
    // Web content echoes a text that is set, and the page never hears of it.
    let takesText = isText && !isOnWeb
    let isRange = (role == "slider" || role == "spinbutton") && self["AXValue"]?.number != nil
    var abilities: [String] = []
    if try parent != nil && node.isSettable("AXFocused") { abilities.append("focus") }
    if try takesText && node.isSettable("AXValue") {
      abilities.append("setText")
      if try node.isSettable("AXSelectedText") { abilities.append("insertText") }
    }
    if try isText && node.isSettable("AXSelectedTextRange") { abilities.append("selectText") }
    if try isRange && (actions.contains("AXIncrement") || (!isOnWeb && node.isSettable("AXValue"))) {
      abilities.append("setNumber")
    }
    if try !isOnWeb && selectable?.node.isSettable("AXSelected") == true { abilities.append("select") }
    if try actions.contains("AXScrollToVisible") || hidingPane?.scrollBar("AXVerticalScrollBar") != nil {
      abilities.append("reveal")
    }
    return abilities
  }

  private func beyond() -> Value? {
    guard let view = hidingPane?.shown, let frame, !frame.isEmpty else { return nil }
    let dx = frame.right <= view.x || frame.x >= view.right ? frame.middle.x - view.middle.x : 0
    let dy = frame.bottom <= view.y || frame.y >= view.bottom ? frame.middle.y - view.middle.y : 0
    return record(["at": view.within(scene.window.frame).middle, "dx": whole(dx), "dy": whole(dy)])
  }

  private func formatting() throws -> [String]? {
    guard nativeRole == "AXTextArea", !isWithheld,
      case .range(let start, let length)? = try node.value("AXSelectedTextRange"),
      length > 0, let style = try node.read("AXAttributedStringForRange", of: .range(start: start, length: 1))
    else { return nil }
    let font = style["AXFont"]
    let face = font?["AXFontName"]?.text?.lowercased() ?? ""
    let words: [String?] = [
      face.contains("bold") ? "bold" : nil, face.contains("italic") || face.contains("oblique") ? "italic" : nil,
      style["AXUnderline"]?.flag == true ? "underline" : nil, font?["AXFontSize"]?.spelled.map { "\($0)pt" },
      font?["AXFontFamily"]?.text,
    ]
    return words.compactMap { $0 }
  }
}
