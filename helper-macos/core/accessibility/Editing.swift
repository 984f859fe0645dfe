/// The primitives that go through accessibility.
struct Editing {
  private static let mostSteps = 2000

  let part: Part
  let action: Action
  /// Makes the window the one that its app acts on.
  let attend: () throws -> Void
  /// Whether the person's own keys go to this window.
  let hasPersonsFocus: Bool

  private var node: Node { part.node }

  func perform(_ edit: Edit) throws {
    if part.isForeign { throw Failure(.appBlocked, "the element belongs to another program") }
    switch edit {
    case .action(let name):
      try run(name)
    case .focus:
      try set("AXFocused", .flag(true))
    case .setText(let text):
      try setText(text)
    case .insertText(let text):
      try refusePassword()
      try set("AXSelectedText", .text(text))
    case .selectText(let start, let end):
      try refusePassword()
      let text = part["AXValue"]?.text ?? ""
      let (from, to) = (text.units(inFirst: min(start, end)), text.units(inFirst: max(start, end)))
      try set("AXSelectedTextRange", .range(start: from, length: to - from))
    case .setNumber(let number):
      if try !part.isOnWeb && node.isSettable("AXValue") {
        try set("AXValue", .number(number))
      } else {
        try step(to: number)
      }
    case .select:
      try select()
    case .reveal:
      try reveal()
    }
  }

  private func refusePassword() throws {
    if part.isWithheld { throw Failure(.passwordField, "the element is a password field") }
  }

  private func set(_ name: String, _ value: Attribute, on target: Node? = nil) throws {
    let target = target ?? node
    guard try target.isSettable(name) else { throw Failure(.valueNotSettable, "the app does not let \(name) be set") }
    try action.sending()
    try target.set(name, to: value)
  }

  private func press(_ native: String) throws {
    try action.sending()
    try node.press(native, app: part.scene.app)
  }

  private func run(_ name: String) throws {
    if part.nativeRole == "AXRow" && (name == "expand" || name == "collapse") {
      return try set("AXDisclosing", .flag(name == "expand"))
    }
    guard let native = try node.actions().first(where: { Vocabulary.action($0) == name }) else {
      throw Failure(.actionNotSupported, "the element has no such action")
    }
    // One menu bar serves all of an app's windows, and its commands go to the focused one.
    if part.isInMenuBar { try attend() }
    try press(native)
  }

  /// As an edit where that can be done, since a value that is merely set cannot be undone, and bindings miss it.
  private func setText(_ text: String) throws {
    try refusePassword()
    if try part["AXFocused"]?.flag != true && !hasPersonsFocus && node.isSettable("AXFocused") {
      try set("AXFocused", .flag(true))
    }
    guard try node.isSettable("AXSelectedText") && node.isSettable("AXSelectedTextRange") else {
      return try set("AXValue", .text(text))
    }
    try set("AXSelectedTextRange", .range(start: 0, length: node.value("AXValue")?.text?.utf16.count ?? 0))
    try set("AXSelectedText", .text(text))
  }

  /// It stops where a step brings it no nearer, and the server reads back what came of it.
  private func step(to wanted: Double) throws {
    guard var now = part["AXValue"]?.number else { throw Failure(.valueNotSettable, "the element holds no number") }
    let rises = wanted > now
    for _ in 0..<Self.mostSteps where now != wanted {
      try press(rises ? "AXIncrement" : "AXDecrement")
      let before = now
      try action.request.wait(ms: 300, every: 5) {
        now = try node.value("AXValue")?.number ?? before
        return now != before
      }
      if (wanted > now) != rises || abs(wanted - now) >= abs(wanted - before) { return }
    }
  }

  private func select() throws {
    guard let item = part.selectable, let holder = item.parent?.node else {
      throw Failure(.actionNotSupported, "the element cannot be selected")
    }
    // Marking one as selected can add it to those that already are.
    let list = item.nativeRole == "AXRow" ? "AXSelectedRows" : "AXSelectedChildren"
    if try holder.isSettable(list) { return try set(list, .list([.node(item.node)]), on: holder) }
    try set("AXSelected", .flag(true), on: item.node)
  }

  private func reveal() throws {
    if try node.actions().contains("AXScrollToVisible") { return try press("AXScrollToVisible") }
    guard let pane = part.hidingPane, let view = pane.frame, let frame = part.frame,
      let content = part.nearest({ $0.parent === pane })?.frame
    else { return }
    let axes = [
      ("AXVerticalScrollBar", frame.middle.y - content.y - view.height / 2, content.height - view.height),
      (
        "AXHorizontalScrollBar", frame.x - content.x,
        frame.x >= view.right || frame.right <= view.x ? content.width - view.width : 0
      ),
    ]
    for (name, offset, travel) in axes where travel > 0 {
      if let bar = try pane.scrollBar(name) { try set("AXValue", .number(min(max(offset / travel, 0), 1)), on: bar) }
    }
  }
}
