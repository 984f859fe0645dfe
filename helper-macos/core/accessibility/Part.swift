/// An element, with its place in the window.
final class Part {
  let node: Node
  let parent: Part?
  let scene: Scene
  let nativeRole: String
  let role: String
  let handle: String
  /// Nothing in it or under it leaves the helper, and nothing is typed into it: a password field, or foreign content.
  let isWithheld: Bool
  /// It belongs to a program that has not passed the gates.
  let isForeign: Bool
  let depth: Int
  /// Its place in its row, if it is a cell.
  let column: Int?
  let frame: Box?
  /// What its ancestors let show.
  let clip: Box
  /// It sits in a closed menu.
  let isHidden: Bool
  private let facts: [String: Attribute]

  init(_ node: Node, facts: [String: Attribute], parent: Part?, column: Int?, scene: Scene) {
    let nativeRole = facts["AXRole"]?.text ?? ""
    let role = Vocabulary.role(nativeRole, subrole: facts["AXSubrole"]?.text ?? "", parent: parent?.nativeRole ?? "")
    let noted = scene.handles.note(node, in: scene.window, isPassword: hidesText(facts))
    let isForeign = scene.isForeign(node.pid)
    let frame = facts.frame
    self.node = node
    self.parent = parent
    self.scene = scene
    self.nativeRole = nativeRole
    self.role = nativeRole == "AXTextArea" && scene.window.program.isTerminal ? "terminal" : role
    self.isForeign = isForeign
    self.column = column
    self.frame = frame
    self.facts = isForeign ? [:] : noted.isPassword ? facts.filter { $0.key != "AXValue" } : facts
    handle = noted.handle
    isWithheld = noted.isPassword || isForeign
    depth = (parent?.depth ?? -1) + 1
    isHidden = parent?.isHidden == true || (nativeRole == "AXMenu" && frame?.isEmpty != false)
    // These have surfaces of their own, and reach beyond the window.
    let floats =
      nativeRole == "AXMenu" || nativeRole == "AXPopover" || (parent?.role == "combobox" && role == "scrollarea")
    clip = (floats ? frame : nil) ?? parent?.innerClip ?? scene.window.frame
  }

  subscript(name: String) -> Attribute? { facts[name] }

  var isOtherWindow: Bool { parent != nil && (nativeRole == "AXSheet" || nativeRole == "AXWindow") }
  var isOnWeb: Bool { nearest { $0.nativeRole == "AXWebArea" } != nil }
  var isInMenuBar: Bool { nearest { $0.nativeRole == "AXMenuBar" } != nil }
  var scrolls: Bool { nativeRole == "AXScrollArea" || nativeRole == "AXWebArea" }
  var isTable: Bool { nativeRole == "AXTable" || nativeRole == "AXOutline" }
  var holdsText: Bool { nativeRole.hasSuffix("TextField") || nativeRole == "AXTextArea" || nativeRole == "AXComboBox" }

  /// The part of it that is in view. The menu bar is no part of any window.
  var shown: Box? { isHidden || isInMenuBar ? nil : frame?.overlap(clip) }

  var isOffscreen: Bool {
    guard let frame, !isHidden, !isInMenuBar, parent != nil else { return false }
    // A wrapper can have no size and still have children that show. Chromium flattens what is scrolled away.
    if frame.isEmpty { return isOnWeb && self["AXChildren"].nodes.isEmpty && frame.width + frame.height > 0 }
    return shown == nil
  }

  /// Itself, or its nearest such ancestor.
  func nearest(_ fits: (Part) -> Bool) -> Part? {
    sequence(first: self) { $0.parent }.first(where: fits)
  }

  func childNodes() throws -> [Node] {
    if isWithheld || depth >= Scene.deepest { return [] }
    let nodes = try (self["AXChildren"] ?? (parent?.nativeRole == "AXScrollArea" ? node.value("AXChildren") : nil))
      .nodes
    // The first is the Apple menu, which logs out, shuts down and opens other apps.
    return nativeRole == "AXMenuBar" ? Array(nodes.dropFirst()) : nodes
  }

  /// Those that are still there, and that are this window's.
  func children(_ nodes: [Node]? = nil) throws -> [Part] {
    try (nodes ?? childNodes()).enumerated().compactMap { try child($0.element, at: $0.offset) }
  }

  func child(_ node: Node, at index: Int) throws -> Part? {
    let column = nativeRole == "AXRow" ? index : nil
    guard let child = try tolerating(.elementNotFound, in: { try scene.part(node, under: self, column: column) }) else {
      return nil
    }
    let isServices =
      child.nativeRole == "AXMenuItem" && child.isInMenuBar && servicesMenuNames.contains(child["AXTitle"]?.text ?? "")
    // A column repeats the cells of the rows.
    return child.isOtherWindow || isServices || child.nativeRole == "AXColumn" ? nil : child
  }

  private var innerClip: Box {
    guard scrolls, let frame, !frame.isEmpty else { return clip }
    return frame.overlap(clip) ?? Box(x: frame.x, y: frame.y, width: 0, height: 0)
  }
}
