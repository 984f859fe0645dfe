extension Attribute {
  var text: String? {
    if case .text(let text) = self { return text }
    return nil
  }

  var number: Double? {
    if case .number(let number) = self { return number }
    if case .flag(let flag) = self { return flag ? 1 : 0 }
    return nil
  }

  /// Some apps give a flag as a number.
  var flag: Bool? { number.map { $0 != 0 } }

  var node: Node? {
    if case .node(let node) = self { return node }
    return nil
  }

  /// A number without the fraction that it does not need.
  var spelled: String? {
    guard let number else { return text }
    return Int(exactly: number).map { String($0) } ?? String(number)
  }

  subscript(name: String) -> Attribute? {
    if case .fields(let fields) = self { return fields[name] }
    return nil
  }
}

extension Optional where Wrapped == Attribute {
  var nodes: [Node] {
    if case .list(let items)? = self { return items.compactMap { $0.node } }
    return []
  }
}

extension Dictionary where Key == String, Value == Attribute {
  var frame: Box? {
    guard case .spot(let origin)? = self["AXPosition"], case .size(let width, let height)? = self["AXSize"] else {
      return nil
    }
    return Box(x: origin.x, y: origin.y, width: width, height: height)
  }
}

extension Node {
  func value(_ name: String) throws -> Attribute? {
    try read([name])[name]
  }

  /// An app answers on its main thread, so this returns once that has come round. It also wakes Chromium's tree.
  func ping() throws {
    try tolerating(.elementNotFound) { try value("AXRole") }
  }

  /// An app answers an action when it is over, which for a menu or a modal dialog is when that closes. It does answer
  /// questions from inside one, and a hung app does not. An element that is gone afterwards closed its own window.
  func press(_ action: String, app: Node) throws {
    if try tolerating(.timeout, .elementNotFound, in: { try perform(action, patienceMs: 250) }) == nil {
      try app.ping()
    }
  }
}
