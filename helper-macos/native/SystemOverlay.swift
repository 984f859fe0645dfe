import AppKit

final class SystemOverlay: Overlay {
  func halo(around surface: Surface?, faint: Bool) {
    onMain { MarkPanels.shared.halo(around: surface, faint: faint) }
  }

  func pointer(_ label: String, at spot: Spot?) {
    onMain { MarkPanels.shared.point(label, at: spot) }
  }

  func show(_ card: Card, pressed: @escaping (Int) -> Void) -> Int? {
    fromMain { CardStack.shared.show(card, pressed: pressed) }
  }

  func removeCard(_ id: Int) {
    onMain { CardStack.shared.remove(id) }
  }
}

/// White text on it has a contrast of more than 4.5 to 1.
@MainActor
func haloColour() -> NSColor {
  NSColor(srgbRed: 0x7c / 255.0, green: 0x4d / 255.0, blue: 1, alpha: 1)
}

/// A borderless panel that never takes the focus, on every Space, and out of screen sharing where the system allows.
@MainActor
func quietPanel() -> NSPanel {
  let panel = NSPanel(
    contentRect: .zero, styleMask: [.borderless, .nonactivatingPanel], backing: .buffered, defer: false)
  panel.isReleasedWhenClosed = false
  panel.hidesOnDeactivate = false
  panel.canHide = false
  panel.becomesKeyOnlyIfNeeded = true
  panel.isOpaque = false
  panel.backgroundColor = .clear
  panel.animationBehavior = .none
  panel.sharingType = .none
  panel.collectionBehavior = [.canJoinAllSpaces, .fullScreenAuxiliary, .transient, .ignoresCycle]
  panel.contentView?.wantsLayer = true
  // Its views are placed before it has a size.
  panel.contentView?.autoresizesSubviews = false
  return panel
}
