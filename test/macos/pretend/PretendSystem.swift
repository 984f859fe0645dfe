import Foundation

final class PretendSystem {
  let link = Link()

  private func told(_ work: @escaping (Value) -> Void) -> Int {
    link.callback { value in
      work(value)
      return false
    }
  }
}

extension PretendSystem: Accessibility, Desktop {
  func setPatience(ms: Double) { link.ask("setPatience", ms) }
  func application(_ pid: Int) -> Node { PretendNode(link: link, id: pid, pid: pid, windowId: nil) }

  func observe(_ pid: Int, _ notifications: [String], announced: @escaping () -> Void) -> AnyObject? {
    link.ask("observe", pid, notifications, told { _ in announced() }).isTrue ? NSObject() : nil
  }

  func surfaces(onScreenOnly: Bool) -> [Surface] { link.ask("surfaces", onScreenOnly).items.compactMap(surface(from:)) }
  func surface(_ id: Int) -> Surface? { surface(from: link.ask("surface", id)) }
  func surfaceId(at spot: Spot) -> Int? { link.ask("surfaceId", spot).int }
  func isOnOtherSpace(_ id: Int) -> Bool { link.ask("isOnOtherSpace", id).isTrue }
  func displays() -> [Box] { link.ask("displays").items.compactMap { $0.box } }
  func workAreas() -> [Box] { link.ask("workAreas").items.compactMap { $0.box } }
  func frontmost() -> Int? { link.ask("frontmost").int }
  func isLocked() -> Bool { link.ask("isLocked").isTrue }
  func activate(_ pid: Int) { link.ask("activate", pid) }

  private func surface(from facts: Value) -> Surface? {
    guard let id = facts["id"]?.int, let pid = facts["pid"]?.int, let frame = facts["frame"]?.box else { return nil }
    return Surface(
      id: id, pid: pid, frame: frame, layer: facts["layer"]?.int ?? 0, isOnScreen: facts["onScreen"] == .flag(true))
  }
}

extension PretendSystem: Programs {
  func peer(of socket: Int32) -> (pid: Int, uid: uid_t)? {
    var credentials: [Int32] = [0, 0, 0]
    var size: socklen_t = 12
    guard getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &credentials, &size) == 0 else { return nil }
    return (Int(credentials[0]), uid_t(credentials[1]))
  }

  func state(_ pid: Int) -> ProcessState? {
    let facts = link.ask("state", pid)
    return facts["start"]?.text.map {
      ProcessState(start: $0, parent: facts["parent"]?.int ?? 1, isStopped: facts["stopped"] == .flag(true))
    }
  }

  func app(_ pid: Int) -> RunningApp? {
    let facts = link.ask("app", pid)
    return facts["name"]?.text.map {
      RunningApp(name: $0, bundlePath: facts["bundle"]?.text, executable: facts["executable"]?.text, isRegular: true)
    }
  }

  func isWorking(_ pid: Int) -> Bool { false }
  func commandLine(_ pid: Int) -> [UInt8] { link.ask("commandLine", pid).bytes }
  func responsible(for pid: Int) -> Int? { link.ask("responsible").int }
  func folders() -> [String] { link.ask("folders").items.compactMap { $0.text } }

  func open(_ bundlePath: String, file: String?, environment: [String: String], background: Bool) throws {
    try link.attempt("open", bundlePath, background)
  }
}

extension KeyEvent: Packable {
  var packed: Value { record(["code": code, "modifiers": names(of: modifiers), "text": text]) }
}

private func names(of modifiers: Set<Modifier>) -> [String] {
  Modifier.allCases.filter(modifiers.contains).map { $0.rawValue }
}

extension PretendSystem: Input {
  func layout() -> Layout {
    let facts = link.ask("layout")
    func layer(_ name: String) -> Layout.Layer {
      (facts[name]?.fields ?? [:]).reduce(into: [:]) { $0[Int($1.key) ?? 0] = $1.value.text }
    }
    return Layout(
      plain: layer("plain"), shifted: layer("shifted"), option: layer("option"), command: layer("plain"),
      isComposing: facts["composing"] == .flag(true))
  }

  func press(_ key: KeyEvent, in pid: Int) throws { try link.attempt("press", key, pid) }
  func tell(_ pid: Int, isActive: Bool, window: Int) { link.ask("tell", pid, isActive) }
  func pointer() -> Spot { link.ask("pointer").spot ?? Spot(x: 0, y: 0) }
  func warpPointer(to spot: Spot) { link.ask("warpPointer", spot) }

  func post(_ event: PointerEvent, to surface: Surface?) throws {
    var facts: [String: Packable?] = [
      "kind": "\(event.kind)", "at": event.at, "button": event.button.rawValue, "clicks": event.clicks,
      "modifiers": names(of: event.modifiers),
    ]
    if case .wheel(_, let dy) = event.kind { facts.merge(["kind": "wheel", "dy": dy]) { $1 } }
    try link.attempt("post", record(facts), surface?.id)
  }
}

extension PretendSystem: Pasteboard {
  func changeCount() -> Int { link.ask("changeCount").int ?? 0 }
  func types() -> [String] { link.ask("types").items.compactMap { $0.text } }
  func write(_ items: [Clipping]) -> Int { link.ask("write", plain(items)).int ?? 0 }

  func read() -> [Clipping]? {
    link.ask("clippings").items.map { $0.items.map { ($0["type"]?.text ?? "", Data($0["data"]?.bytes ?? [])) } }
  }

  func offer(_ items: [Clipping], markers: [String], fetched: @escaping () -> Void) -> Int {
    let marked = items.map { $0 + markers.map { ($0, Data()) } }
    return link.ask("write", plain(marked), told { _ in fetched() }).int ?? 0
  }

  private func plain(_ items: [Clipping]) -> [[Value]] {
    items.map { $0.map { record(["type": $0.type, "data": Value.bytes(Array($0.data))]) } }
  }
}

extension PretendSystem: Camera {
  private struct Picture: Photo {
    let link: Link
    let ids: [Int]
    let scale: Double

    func encode(_ area: Box, width: Int, height: Int, format: ImageFormat, quality: Double) throws -> [UInt8] {
      try link.attempt("encode", ids, area, width, height, format.rawValue, quality).bytes
    }
  }

  func photograph(_ surfaces: [Surface]) throws -> Photo {
    Picture(link: link, ids: surfaces.map { $0.id }, scale: link.ask("scale").number ?? 1)
  }
}

extension PretendSystem: Watcher {
  func report(to swallows: @escaping (Gesture) -> Bool) {
    let callback = link.callback { facts in
      let at = facts.spot ?? Spot(x: 0, y: 0)
      let gestures: [String: Gesture] = [
        "key": .key(command: false), "command": .key(command: true), "escape": .escape(down: true),
        "escapeUp": .escape(down: false), "stopKey": .stopKey, "press": .press(at), "lift": .lift, "wheel": .wheel(at),
        "move": .move(at),
      ]
      return gestures[facts["kind"]?.text ?? ""].map(swallows) ?? false
    }
    link.ask("report", callback)
  }

  func watch(_ wanted: Bool) -> Bool { link.ask("watch", wanted).isTrue }
  func claimStopKey(_ key: KeyEvent?) { link.ask("claimStopKey", key) }
  func idleMs() -> (keyboard: Double, pointer: Double) { (link.ask("keyboardIdleMs").number ?? 1e9, 1e9) }
  func keysAreHidden() -> Bool { link.ask("keysAreHidden").isTrue }
}

extension PretendSystem: Overlay, Permissions {
  func halo(around surface: Surface?, faint: Bool) { link.ask("halo", surface?.frame, faint) }
  func pointer(_ label: String, at spot: Spot?) { link.ask("namedPointer", label, spot) }
  func removeCard(_ id: Int) { link.ask("removeCard", id) }

  func show(_ card: Card, pressed: @escaping (Int) -> Void) -> Int? {
    link.ask("showCard", card.heading, card.buttons, told { pressed($0.int ?? 0) }).int
  }

  func has(_ permission: Permission) -> Bool { link.ask("has", "\(permission)").isTrue }
  func hasAfterRestart(_ permission: Permission) -> Bool { link.ask("hasAfterRestart", "\(permission)").isTrue }
  func ask(for permission: Permission) { link.ask("prompt", "\(permission)") }
}
