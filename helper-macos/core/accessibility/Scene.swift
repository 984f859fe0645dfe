/// One window's elements for one request. Nothing that it has read outlives it.
final class Scene {
  private static let batch = [
    "AXRole", "AXSubrole", "AXRoleDescription", "AXTitle", "AXDescription", "AXTitleUIElement", "AXPlaceholderValue",
    "AXHelp", "AXValue", "AXPosition", "AXSize", "AXEnabled", "AXFocused", "AXSelected", "AXExpanded", "AXDisclosing",
    "AXIndex", "AXMenuItemMarkChar", "AXInvalid", "AXModal",
  ]
  static let deepest = 200

  let window: Window
  let app: Node
  let handles: Handles
  private let processes: Processes
  private let request: Request
  private var known: [AnyHashable: [String: Attribute]] = [:]
  private var trusted: [Int: Bool] = [:]

  init(_ window: Window, app: Node, handles: Handles, processes: Processes, request: Request) {
    self.window = window
    self.app = app
    self.handles = handles
    self.processes = processes
    self.request = request
  }

  /// Nil for an app with no accessibility.
  func root() throws -> Part? {
    guard let node = window.account?.node else {
      if window.isElsewhere { throw Failure.elsewhere }
      return nil
    }
    guard let root = try tolerating(.elementNotFound, in: { try part(node, under: nil) }) else { throw Failure.closed }
    return root
  }

  /// The menus that hang from the app and not from an element, as context menus can.
  func looseMenus() throws -> [Part] {
    try app.value("AXChildren").nodes.compactMap { node in
      try tolerating(.elementNotFound) {
        guard try node.value("AXRole")?.text == "AXMenu" else { return nil }
        return try part(node, under: nil)
      }
    }
  }

  func part(_ node: Node, under parent: Part?, column: Int? = nil) throws -> Part {
    try request.check()
    // A table has its scroll area as its parent, and lists every one of its rows as a child.
    let names = parent?.nativeRole == "AXScrollArea" ? Self.batch : Self.batch + ["AXChildren"]
    let facts = try known[node.identity] ?? node.read(names)
    known[node.identity] = facts
    guard facts["AXRole"] != nil else { throw Failure.gone }
    return Part(node, facts: facts, parent: parent, column: column, scene: self)
  }

  func find(_ handle: String) throws -> Part {
    try locate(handles.node(handle, in: window))
  }

  /// Nil if the app does not tell, or its focus is in another window.
  func focused() throws -> Part? {
    try tolerating(.elementNotFound) { try app.value("AXFocusedUIElement")?.node.map(locate) }
  }

  func isForeign(_ pid: Int) -> Bool {
    if pid == window.pid { return false }
    let serves = trusted[pid] ?? (processes.program(pid)?.serves(window.program) == true)
    trusted[pid] = serves
    return !serves
  }

  /// Climbs to the window and comes down again, since what is above an element decides much about it.
  private func locate(_ node: Node) throws -> Part {
    guard let root = try root() else { throw Failure.gone }
    var line: [Node] = []
    var top = node
    while top.identity != root.node.identity && top.identity != app.identity {
      guard line.count < Self.deepest, let parent = try top.value("AXParent")?.node else { throw Failure.gone }
      line.append(top)
      top = parent
    }
    var found: Part? = root
    if top.identity == app.identity {
      let role = try line.last?.value("AXRole")?.text
      guard role == "AXMenuBar" || role == "AXMenu" else { throw Failure.gone }
      if role == "AXMenu" { found = nil }
    }
    for node in line.reversed() {
      if let found, found.isWithheld { return found }
      let siblings = found?.nativeRole == "AXRow" ? try found?.childNodes() : nil
      found = try part(node, under: found, column: siblings?.firstIndex { $0.identity == node.identity })
      if found?.isOtherWindow == true { throw Failure.gone }
    }
    guard let found else { throw Failure.gone }
    return found
  }
}
