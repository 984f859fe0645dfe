import Foundation

/// How much of an action has reached the app.
enum Delivery: String {
  case nothing = "none"
  case maybe, performed
}

/// The one way in which a request fails: an error code of the protocol, and a cause that never quotes the screen.
struct Failure: Error, CustomStringConvertible {
  enum Code: String {
    case unavailable = "computer_use_unavailable"
    case permissionDenied = "permission_denied"
    case grantDenied = "grant_denied"
    case busy, cancelled
    case userActive = "user_active"
    case appNotFound = "app_not_found"
    case appBlocked = "app_blocked"
    case activationFailed = "activation_failed"
    case windowNotFound = "window_not_found"
    case windowOnOtherSpace = "window_on_other_space"
    case windowNotFocused = "window_not_focused"
    case elementNotFound = "element_not_found"
    case elementNotClickable = "element_not_clickable"
    case actionNotSupported = "action_not_supported"
    case valueNotSettable = "value_not_settable"
    case passwordField = "password_field"
    case focusUnverified = "focus_unverified"
    case unsupported = "unsupported_capability"
    case screenshotFailed = "screenshot_failed"
    case accessibilityError = "accessibility_error"
    case timeout = "action_timeout"
    case invalidArgument = "invalid_argument"
    case protocolError = "protocol_error"
  }

  let code: Code
  let description: String

  init(_ code: Code, _ cause: String) {
    self.code = code
    description = cause
  }

  static let gone = Failure(.elementNotFound, "the element is gone")
  static let closed = Failure(.windowNotFound, "the window has closed")
  static let hung = Failure(.timeout, "the app does not answer")
  static let revoked = Failure(.permissionDenied, "the Accessibility permission has been taken away")
  static let elsewhere = Failure(.windowOnOtherSpace, "the window is on another Space")
}

/// Nil where the work fails in one of these ways.
@discardableResult
func tolerating<Outcome>(_ codes: Failure.Code..., in work: () throws -> Outcome?) throws -> Outcome? {
  do {
    return try work()
  } catch let failure as Failure where codes.contains(failure.code) {
    return nil
  }
}

func report(_ line: String) {
  fputs(line + "\n", stderr)
}
