import AppKit

final class WindowServer: Desktop {
  private let knownAreas = Guarded<[Box]>([])

  func surfaces(onScreenOnly: Bool) -> [Surface] {
    list(onScreenOnly ? [.optionOnScreenOnly, .excludeDesktopElements] : [.excludeDesktopElements], kCGNullWindowID)
  }

  func surface(_ id: Int) -> Surface? {
    CGWindowID(exactly: id).flatMap { number in list([.optionIncludingWindow], number).first { $0.id == id } }
  }

  func surfaceId(at spot: Spot) -> Int? {
    fromMain(ms: 100) { NSWindow.windowNumber(at: spot.inAppKit, belowWindowWithWindowNumber: 0) }
  }

  func isOnOtherSpace(_ id: Int) -> Bool {
    let everySpace: Int32 = 7
    guard let connection = Undocumented.connection?(),
      let spaces = Undocumented.spacesOfWindows?(connection, everySpace, [id] as CFArray)?.takeRetainedValue()
        as? [Int],
      let displays = Undocumented.spacesOfDisplays?(connection)?.takeRetainedValue() as? [[String: Any]]
    else { return false }
    let current = displays.compactMap { ($0["Current Space"] as? [String: Any])?["id64"] as? Int }
    return !spaces.isEmpty && Set(spaces).isDisjoint(with: current)
  }

  func displays() -> [Box] {
    let frames: [Box]? = fromMain(ms: 1000) { NSScreen.screens.map { Box(inAppKit: $0.frame) } }
    return frames ?? []
  }

  func workAreas() -> [Box] {
    let areas: [Box]? = fromMain(ms: 100) { NSScreen.screens.map { Box(inAppKit: $0.visibleFrame) } }
    if let areas { knownAreas.value = areas }
    return knownAreas.value
  }

  func frontmost() -> Int? {
    NSWorkspace.shared.frontmostApplication.map { Int($0.processIdentifier) }
  }

  func isLocked() -> Bool {
    (CGSessionCopyCurrentDictionary() as? [String: Any])?["CGSSessionScreenIsLocked"] as? Bool == true
  }

  func activate(_ pid: Int) {
    _ = NSRunningApplication(processIdentifier: pid_t(clamping: pid))?.activate(options: [])
  }

  private func list(_ options: CGWindowListOption, _ id: CGWindowID) -> [Surface] {
    let all = CGWindowListCopyWindowInfo(options, id) as? [[String: Any]] ?? []
    return all.compactMap { (facts: [String: Any]) -> Surface? in
      guard let id = facts[kCGWindowNumber as String] as? Int, let pid = facts[kCGWindowOwnerPID as String] as? Int,
        let bounds = facts[kCGWindowBounds as String] as? [String: Double],
        facts[kCGWindowAlpha as String] as? Double != 0
      else { return nil }
      let side = { (name: String) -> Double in bounds[name] ?? 0 }
      return Surface(
        id: id, pid: pid, frame: Box(x: side("X"), y: side("Y"), width: side("Width"), height: side("Height")),
        layer: facts[kCGWindowLayer as String] as? Int ?? 0,
        isOnScreen: facts[kCGWindowIsOnscreen as String] as? Bool ?? false,
        title: facts[kCGWindowName as String] as? String)
    }
  }
}
