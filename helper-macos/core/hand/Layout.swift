/// Which key makes which character on the person's keyboard layout.
struct Layout {
  /// What each key code types. A dead key types nothing.
  typealias Layer = [Int: String]

  private static let named: [String: Int] = {
    let functions = [122, 120, 99, 118, 96, 97, 98, 100, 101, 109, 103, 111, 105, 107, 113, 106, 64, 79, 80, 90]
    let others = [
      "Enter": 36, "Tab": 48, "Space": 49, "Backspace": 51, "Escape": 53, "Menu": 110, "Home": 115, "PageUp": 116,
      "Delete": 117, "End": 119, "PageDown": 121, "Left": 123, "Right": 124, "Down": 125, "Up": 126,
    ]
    return functions.enumerated().reduce(into: others) { $0["F\($1.offset + 1)"] = $1.element }
  }()
  private static let keypad = 65...92
  private static let period = 47

  var plain: Layer
  var shifted: Layer
  var option: Layer
  /// With Command, which is Latin on a Cyrillic or Greek layout, and QWERTY on "Dvorak - QWERTY ⌘".
  var command: Layer
  /// An input method would compose with what is typed.
  var isComposing: Bool

  /// ⌃⌥⌘ and the key with the full stop on it, whichever level that is on.
  var stopKey: KeyEvent {
    let code = [command, plain, shifted].compactMap { Self.code(of: ".", in: $0) }.first ?? Self.period
    return KeyEvent(code: code, modifiers: [.ctrl, .alt, .meta])
  }

  /// The keys that a real keyboard marks as function keys, which shortcuts and text views look at.
  static func isFunctionKey(_ code: Int) -> Bool {
    code >= 64 && code != named["Menu"] && named.values.contains(code)
  }

  static func isArrow(_ code: Int) -> Bool { (123...126).contains(code) }

  func key(for chord: Chord) throws -> KeyEvent {
    if let code = Self.named[chord.key] { return KeyEvent(code: code, modifiers: chord.modifiers) }
    guard chord.key.count == 1 else { throw Failure(.unsupported, "a Mac's keyboard has no such key") }
    var layers: [(Layer, Set<Modifier>)] = [(plain, []), (shifted, [.shift]), (option, [.alt])]
    let isShortcut = !chord.modifiers.isSubset(of: [.shift])
    if isShortcut { layers.insert((command, []), at: chord.modifiers.contains(.meta) ? 0 : layers.count) }
    for (layer, held) in layers {
      if let code = Self.code(of: chord.key, in: layer) {
        return KeyEvent(code: code, modifiers: chord.modifiers.union(held))
      }
    }
    if isShortcut { throw Failure(.unsupported, "the keyboard layout has no such key") }
    return KeyEvent(
      code: 0, modifiers: chord.modifiers, text: chord.modifiers.isEmpty ? chord.key : chord.key.uppercased())
  }

  /// The event carries its text, so it is exact on any layout. The key code is right where the layout has the
  /// character without Option, which terminals take for Meta.
  func key(typing scalar: Unicode.Scalar) -> KeyEvent {
    let text = String(scalar)
    if let code = ["\n": "Enter", "\r": "Enter", "\t": "Tab"][text].flatMap({ Self.named[$0] }) {
      return KeyEvent(code: code, modifiers: [])
    }
    if let code = Self.code(of: text, in: plain) { return KeyEvent(code: code, modifiers: [], text: text) }
    if let code = Self.code(of: text, in: shifted) { return KeyEvent(code: code, modifiers: [.shift], text: text) }
    return KeyEvent(code: 0, modifiers: [], text: text)
  }

  private static func code(of text: String, in layer: Layer) -> Int? {
    layer.filter { $0.value == text && !keypad.contains($0.key) }.keys.min()
  }
}
