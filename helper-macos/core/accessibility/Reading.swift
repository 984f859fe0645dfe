/// The operations that read a window's elements.
final class Reading {
  private static let mostBlocks = 50_000

  let handles = Handles()
  private let parts: Parts
  private let processes: Processes
  private let woken = Guarded<Set<String>>([])

  init(_ parts: Parts, processes: Processes) {
    self.parts = parts
    self.processes = processes
  }

  func scene(_ window: Window, _ request: Request) throws -> Scene {
    try parts.permissions.demand(.accessibility)
    try processes.requireRunning(window.pid)
    let app = parts.accessibility.application(window.pid)
    return Scene(window, app: app, handles: handles, processes: processes, request: request)
  }

  func read(_ window: Window, _ request: Request) throws -> Value {
    let args = request.args
    var walk = try Walk(
      reach: args["reach"].choice(), deepest: args["depth"].given?.count() ?? .max, most: args["maxElements"].count())
    try wake(window, request)
    let scene = try self.scene(window, request)
    if let handle = try args["root"].given?.text() {
      try walk.add(scene.find(handle))
    } else if let root = try scene.root() {
      try walk.add(window: root)
    }
    return record([
      "elements": try walk.elements(valueLength: args["valueLength"].count()), "truncated": walk.isTruncated,
    ])
  }

  func inspect(_ window: Window, _ request: Request) throws -> Value {
    let scene = try self.scene(window, request)
    let part = try request.args["handle"].given.map { try scene.find($0.text()) } ?? scene.focused()
    return try detail(of: part, request)
  }

  func text(_ window: Window, _ request: Request) throws -> Value {
    var left = try request.args["limit"].count()
    let holder = try target(window, request)
    if holder.isWithheld { throw Failure(.passwordField, "the element is a password field") }
    var walk = Walk(reach: .reachable, deepest: holder.holdsText ? 0 : .max, most: Self.mostBlocks)
    try walk.add(holder)
    var blocks: [Value] = []
    var isTruncated = walk.isTruncated
    for part in walk.visits.map({ $0.part }) where part.holdsText || part.nativeRole == "AXStaticText" {
      // An editor on a web page gives its text as its value, and again as its children.
      guard let text = part["AXValue"]?.text, part === holder || part.parent?.nearest({ $0.holdsText }) == nil else {
        continue
      }
      blocks.append(record(["handle": part.handle, "text": text.codePoints(count: left)]))
      left -= text.unicodeScalars.count
      if left < 0 {
        isTruncated = true
        break
      }
    }
    return record(["blocks": blocks, "truncated": isTruncated])
  }

  func rows(_ window: Window, _ request: Request) throws -> Value {
    let args = request.args
    return try target(window, request).block(
      row: args["row"].count(), column: args["column"].count(), rows: args["rows"].count(),
      columns: args["columns"].count())
  }

  func cell(_ window: Window, _ request: Request) throws -> Value {
    let cell = try target(window, request).cell(
      row: request.args["row"].count(), column: request.args["column"].count())
    return try detail(of: cell, request)
  }

  private func target(_ window: Window, _ request: Request) throws -> Part {
    try scene(window, request).find(request.args["handle"].text())
  }

  private func detail(of part: Part?, _ request: Request) throws -> Value {
    let inFront = part?.scene.window.pid == parts.desktop.frontmost()
    return record(["element": try part?.detail(valueLength: request.args["valueLength"].count(), appIsInFront: inFront)]
    )
  }

  /// Electron builds its tree only when told to, and takes a moment. The same switch upsets other apps.
  private func wake(_ window: Window, _ request: Request) throws {
    let key = "\(window.pid)@\(window.program.start)"
    guard window.program.bundle?.isElectron == true, !woken.value.contains(key) else { return }
    try tolerating(.valueNotSettable) { try scene(window, request).app.set("AXManualAccessibility", to: .flag(true)) }
    try request.wait(ms: 3000, every: 50) {
      guard let root = try scene(window, request).root() else { return true }
      var walk = Walk(reach: .visible, most: 100)
      try walk.add(root)
      return walk.visits.contains { $0.part.parent?.isOnWeb == true }
    }
    woken.with { _ = $0.insert(key) }
  }
}
