/// What Esc and the stop key do, which depends on who has control and where the focus is.
enum Effect: String {
  case pass, stop
  case stopAndSwallow = "stop_and_swallow"

  static func ofEscape(controlled: Bool, escapeStops: Bool, focusInHost: Bool) -> Effect {
    guard controlled && escapeStops else { return .pass }
    // The host gets it too, so that one press also interrupts the model.
    return focusInHost ? .stop : .stopAndSwallow
  }

  static func ofStopKey(agents: Int) -> Effect {
    agents > 0 ? .stopAndSwallow : .pass
  }
}
