import Foundation

/// The displays, and where everything on them lies.
struct Layers {
  /// `kCGCursorWindowLevel`. Some versions of macOS list the pointer as a surface.
  private static let cursorLayer = 2_147_483_630

  let desktop: Desktop
  let windows: Windows

  func described(pointer: Spot) throws -> Value {
    if desktop.isLocked() { throw Failure(.unavailable, "the screen is locked") }
    let displays = desktop.displays()
    let listed = windows.list().filter { $0.surface.isOnScreen }
    var homes: [Int: Int] = [:]
    // Of the windows that could have opened a popup, the one in front did.
    for window in listed.reversed() where !window.isOwn {
      for popup in windows.popups(of: window) { homes[popup.id] = window.id }
    }
    for window in listed { homes[window.id] = window.id }
    let layers = desktop.surfaces(onScreenOnly: true).compactMap { (surface: Surface) -> Value? in
      if let home = homes[surface.id] {
        return record(["bounds": surface.frame, "window": home, "popup": ifSet(home != surface.id)])
      }
      // The Dock and Notification Center each keep a clear surface over a whole display, which lets clicks through.
      let isClear = displays.contains { surface.frame.overlap($0)?.isNear($0) == true }
      let isMark = surface.pid == Int(getpid()) || surface.layer >= Self.cursorLayer
      return isClear || isMark ? nil : record(["bounds": surface.frame])
    }
    return record(["monitors": displays, "layers": layers, "pointer": pointer])
  }
}
