enum Reach: String, CaseIterable {
  case visible, reachable, all
}

/// Lists a tree in document order.
struct Walk {
  struct Visit {
    let part: Part
    let parent: Int?
    var isPartial = false
  }

  let reach: Reach
  let deepest: Int
  let most: Int
  private(set) var visits: [Visit] = []
  private(set) var isTruncated = false
  private var seen = Set<String>()

  init(reach: Reach, deepest: Int = .max, most: Int) {
    self.reach = reach
    self.deepest = deepest
    self.most = most
  }

  /// The window with its app's menu bar, and then the menus that hang from no element.
  mutating func add(window root: Part) throws {
    try add(root)
    if deepest > 0 && !visits.isEmpty, let bar = try root.scene.app.value("AXMenuBar")?.node {
      try addChildren([bar], of: root, at: 0, depth: 0)
    }
    for menu in try root.scene.looseMenus() where !menu.isHidden { try add(menu) }
  }

  mutating func add(_ part: Part, parent: Int? = nil, depth: Int = 0) throws {
    // Some apps list an element under two parents, or under itself.
    guard seen.insert(part.handle).inserted else { return }
    guard visits.count < most else {
      isTruncated = true
      return
    }
    let index = visits.count
    visits.append(Visit(part: part, parent: parent))
    guard depth < deepest, !part.isWithheld, part.role != "scrollbar" else { return }
    let inView = try tolerating(.elementNotFound) { try Self.inView(part, reach) }
    visits[index].isPartial = inView?.isPartial == true
    let nodes = try inView?.nodes ?? tolerating(.elementNotFound) { try part.childNodes() }
    try addChildren(nodes ?? [], of: part, at: index, depth: depth)
  }

  func elements(valueLength: Int) throws -> [Value] {
    try visits.map { visit in
      // One that went during the read keeps its place, which its children's `parent` counts on.
      let described = try tolerating(.elementNotFound) { try visit.part.described(valueLength: valueLength) }
      var fields = described ?? ["handle": visit.part.handle, "role": "generic"]
      fields["parent"] = visit.parent
      fields["partial"] = ifSet(visit.isPartial)
      return record(fields)
    }
  }

  private mutating func addChildren(_ nodes: [Node], of part: Part, at index: Int, depth: Int) throws {
    for (place, node) in nodes.enumerated() where !isTruncated {
      guard let child = try part.child(node, at: place), reach == .all || !child.isHidden else { continue }
      if reach == .visible && child.isOffscreen {
        let pane = sequence(first: index) { [visits] in visits[$0].parent }.first { visits[$0].part.scrolls }
        visits[pane ?? index].isPartial = true
      } else {
        try add(child, parent: index, depth: depth + 1)
      }
    }
  }

  /// Where the app tells which children show, the others cost no round trip.
  private static func inView(_ part: Part, _ reach: Reach) throws -> (nodes: [Node], isPartial: Bool)? {
    if part.isTable { return try part.tableInView() }
    guard reach == .visible, part.role == "list", !part.isOnWeb else { return nil }
    let shown = try part.node.value("AXVisibleChildren").nodes
    return shown.isEmpty ? nil : (shown, try shown.count < part.node.count("AXChildren"))
  }
}
