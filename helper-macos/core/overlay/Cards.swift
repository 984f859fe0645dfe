/// The consent cards that are up, and when each begins to take an answer.
final class Cards {
  private struct Shown {
    let id: Int
    var stillSince: Double
  }

  private let overlay: Overlay
  private let stack = Guarded<[Shown]>([])

  init(overlay: Overlay) {
    self.overlay = overlay
  }

  var ids: [Int] { stack.value.map { $0.id } }

  func ask(_ request: Request, armMs: Double) throws -> Int {
    let args = request.args
    let card = try Card(
      heading: bounded(args["heading"].text(), length: 160), identity: bounded(args["identity"].text(), length: 200),
      body: bounded(args["body"].text(), length: 700, lines: 8),
      buttons: args["buttons"].list().map { bounded(try $0.text(), length: 30) })
    let own = Guarded<Int?>(nil)
    let answer = Guarded<Int?>(nil)
    let shown = overlay.show(card) { button in
      guard let card = self.stack.value.first(where: { $0.id == own.value }), nowMs() - card.stillSince >= armMs else {
        return
      }
      answer.with { $0 = $0 ?? button }
      request.wake()
    }
    guard let id = shown else { throw Failure(.grantDenied, "there is no display to show a card on") }
    own.value = id
    stack.with { $0.append(Shown(id: id, stillSince: nowMs())) }
    defer { remove(id) }
    while true {
      try request.wait(ms: .infinity) { answer.value != nil }
      if let button = answer.value { return button }
    }
  }

  /// The cards below move up, and one could arrive under a click that was meant for another.
  private func remove(_ id: Int) {
    stack.with { stack in
      guard let index = stack.firstIndex(where: { $0.id == id }) else { return }
      stack.remove(at: index)
      for below in index..<stack.count { stack[below].stillSince = nowMs() }
    }
    overlay.removeCard(id)
  }
}

/// Makes an app's or an agent's words fit to stand on a card. It cuts from the middle, as the end of a path says as
/// much as its start, and replaces the controls and direction marks with which one name could pose as another.
func bounded(_ text: String, length: Int, lines: Int = 1) -> String {
  var scalars = Array(text.unicodeScalars)
  if scalars.count > length { scalars.replaceSubrange((length / 2)..<(scalars.count - (length - 1) / 2), with: ["…"]) }
  var breaks = 0
  let pieces: [String] = scalars.map { scalar in
    switch scalar.value {
    case 0x09: return " "
    case 0x0a:
      breaks += 1
      return breaks < lines ? "\n" : " ↵ "
    case 0..<0x20, 0x7f...0x9f, 0x2028...0x202e, 0x2066...0x2069: return "\u{fffd}"
    default: return String(scalar)
    }
  }
  return pieces.joined()
}
