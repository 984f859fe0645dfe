import Foundation

/// Keeps the halo and the named pointer on their window. No system call tells of another app's moves, so it looks.
final class Marks {
  private static let lookMs = 33.0
  private static let glanceMs = 600.0
  private static let pointerMs = 2500.0

  private let desktop: Desktop
  private let overlay: Overlay
  private let queue = DispatchQueue(label: "marks")
  private var controlled: Int?
  private var glanced: (id: Int, until: Double)?
  private var pointed: (label: String, at: Spot, until: Double)?
  private var drawn: (id: Int, frame: Box, faint: Bool, above: Int?)?
  private var drawnPointer: Spot?
  private var following: Alarm?

  init(_ parts: Parts) {
    desktop = parts.desktop
    overlay = parts.overlay
  }

  func halo(_ id: Int) {
    change {
      if self.controlled != id { self.pointed = nil }
      self.controlled = id
    }
  }

  func glance(_ id: Int) {
    change { self.glanced = (id, nowMs() + Self.glanceMs) }
  }

  /// In the controlled window.
  func point(_ label: String, at spot: Spot) {
    change { self.pointed = (bounded(label, length: 40), spot, nowMs() + Self.pointerMs) }
  }

  func clear() {
    change {
      self.controlled = nil
      self.pointed = nil
    }
  }

  private func change(_ work: @escaping () -> Void) {
    queue.async {
      work()
      self.draw()
    }
  }

  private func draw() {
    if let glanced, glanced.until < nowMs() { self.glanced = nil }
    if let pointed, pointed.until < nowMs() { self.pointed = nil }
    let id = controlled ?? glanced?.id
    following = id == nil ? nil : following ?? Alarm(ms: Self.lookMs, repeats: true, on: queue) { self.draw() }

    let stack = id == nil ? [] : desktop.surfaces(onScreenOnly: true)
    let index = stack.firstIndex { $0.id == id }
    let surface = index.map { stack[$0] }
    // When its neighbour changes, the window has been raised over its halo.
    let above = index.flatMap { stack[..<$0].last?.id }
    let faint = controlled == nil
    if drawn?.id != surface?.id || drawn?.frame != surface?.frame || drawn?.faint == !faint || drawn?.above != above {
      overlay.halo(around: surface, faint: faint)
      drawn = surface.map { ($0.id, $0.frame, faint, above) }
    }
    let spot = pointed.flatMap { surface?.frame.onScreen($0.at) }
    if spot != drawnPointer { overlay.pointer(pointed?.label ?? "", at: spot) }
    drawnPointer = spot
  }
}
