import AppKit

/// The consent cards, one below the other at the top right of the display.
@MainActor
final class CardStack {
  static let shared = CardStack()

  private var cards: [CardPanel] = []

  func show(_ card: Card, pressed: @escaping (Int) -> Void) -> Int? {
    guard NSScreen.main != nil else { return nil }
    let shown = CardPanel(card, pressed: pressed)
    cards.append(shown)
    arrange()
    shown.panel.orderFrontRegardless()
    // It takes no focus, so VoiceOver would not come to it.
    let words: [NSAccessibility.NotificationUserInfoKey: Any] = [
      .announcement: "halohand: \(card.heading)", .priority: NSAccessibilityPriorityLevel.high.rawValue,
    ]
    NSAccessibility.post(element: NSApplication.shared, notification: .announcementRequested, userInfo: words)
    return shown.panel.windowNumber
  }

  func remove(_ id: Int) {
    guard let index = cards.firstIndex(where: { $0.panel.windowNumber == id }) else { return }
    cards.remove(at: index).panel.close()
    arrange()
  }

  private func arrange() {
    // The display with the menu bar, so that a card does not move when the focus does.
    guard let area = NSScreen.screens.first?.visibleFrame else { return }
    var top = area.maxY
    for card in cards {
      top -= card.panel.frame.height + 12
      card.panel.setFrameOrigin(CGPoint(x: area.maxX - card.panel.frame.width - 12, y: top))
    }
  }
}

@MainActor
private final class CardPanel: NSObject {
  let panel: NSPanel
  private let pressed: (Int) -> Void

  init(_ card: Card, pressed: @escaping (Int) -> Void) {
    self.pressed = pressed
    panel = quietPanel()
    super.init()
    let (width, margin): (CGFloat, CGFloat) = (420, 18)
    let inner = width - 2 * margin
    // From the bottom up, and with the default on the right.
    for (index, title) in card.buttons.enumerated() {
      let button = NSButton(title: title, target: self, action: #selector(answer(_:)))
      let share = inner / CGFloat(card.buttons.count)
      button.tag = index
      button.frame = CGRect(x: width - margin - share * CGFloat(index + 1), y: margin, width: share, height: 32)
      panel.contentView?.addSubview(button)
    }
    let lines: [(String, NSFont)] = [
      (card.body, .systemFont(ofSize: 13)), (card.identity, .monospacedSystemFont(ofSize: 11, weight: .regular)),
      (card.heading, .boldSystemFont(ofSize: 15)), ("halohand", .boldSystemFont(ofSize: 11)),
    ]
    var height = margin + 32
    for (text, font) in lines where !text.isEmpty {
      let label = NSTextField(wrappingLabelWithString: text)
      label.font = font
      label.isSelectable = false
      let needed = label.sizeThatFits(CGSize(width: inner, height: 2000)).height
      label.frame = CGRect(x: margin, y: height + 8, width: inner, height: needed)
      height += needed + 8
      panel.contentView?.addSubview(label)
    }
    panel.title = "halohand"
    panel.level = .statusBar
    panel.isOpaque = true
    panel.backgroundColor = .windowBackgroundColor
    panel.contentView?.layer?.borderColor = haloColour().cgColor
    panel.contentView?.layer?.borderWidth = 2
    panel.setFrame(CGRect(x: 0, y: 0, width: width, height: height + margin), display: false)
  }

  @objc private func answer(_ sender: NSButton) {
    pressed(sender.tag)
  }
}
