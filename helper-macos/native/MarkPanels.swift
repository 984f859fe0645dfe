import AppKit

/// The halo and the named pointer. They lie right above their window, so whatever covers that covers them.
@MainActor
final class MarkPanels {
  static let shared = MarkPanels()

  private let ring: NSPanel
  private let tag: NSPanel
  private let name: NSTextField

  private init() {
    ring = quietPanel()
    tag = quietPanel()
    name = NSTextField(labelWithString: "")
    for panel in [ring, tag] {
      panel.ignoresMouseEvents = true
      panel.hasShadow = false
    }
    ring.contentView?.layer?.borderColor = haloColour().cgColor
    ring.contentView?.layer?.borderWidth = 4
    ring.contentView?.layer?.cornerRadius = 14
    // Its one sharp corner is the tip.
    tag.contentView?.layer?.backgroundColor = haloColour().cgColor
    tag.contentView?.layer?.cornerRadius = 11
    tag.contentView?.layer?.maskedCorners = [.layerMinXMinYCorner, .layerMaxXMinYCorner, .layerMaxXMaxYCorner]
    name.font = .boldSystemFont(ofSize: 12)
    name.textColor = .white
    tag.contentView?.addSubview(name)
  }

  func halo(around surface: Surface?, faint: Bool) {
    guard let surface else { return ring.orderOut(nil) }
    ring.setFrame(surface.frame.grown(by: 3).inAppKit, display: true)
    ring.alphaValue = faint ? 0.35 : 1
    ring.level = NSWindow.Level(rawValue: surface.layer)
    ring.order(.above, relativeTo: surface.id)
    if tag.isVisible { raiseTag() }
  }

  func point(_ label: String, at spot: Spot?) {
    guard let spot else { return tag.orderOut(nil) }
    name.stringValue = label
    name.sizeToFit()
    name.setFrameOrigin(CGPoint(x: 9, y: 4))
    let size = name.frame.size
    tag.setFrame(
      Box(x: spot.x, y: spot.y, width: Double(size.width) + 18, height: Double(size.height) + 8).inAppKit, display: true
    )
    raiseTag()
  }

  private func raiseTag() {
    tag.level = ring.level
    tag.order(.above, relativeTo: ring.windowNumber)
  }
}
