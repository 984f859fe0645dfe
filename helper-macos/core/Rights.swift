import Foundation

/// The system's permissions, in the words that tell a person what to do about a missing one.
extension Permissions {
  func demand(_ permission: Permission) throws {
    if has(permission) { return }
    // The server types where it cannot paste.
    let code: Failure.Code = permission == .clipboard ? .unsupported : .permissionDenied
    throw Failure(code, "halohand lacks \(name(of: permission)). \(fix(for: permission))")
  }

  func missing() -> [Value] {
    Permission.allCases.filter { !has($0) }.map { record(["what": name(of: $0), "fix": fix(for: $0)]) }
  }

  /// One at a time, since System Settings shows one pane.
  func askForFirstMissing() {
    if let first = Permission.allCases.first(where: { !has($0) && !hasAfterRestart($0) }) { ask(for: first) }
  }

  private func name(of permission: Permission) -> String {
    "the \(pane(of: permission)) permission"
  }

  private func pane(of permission: Permission) -> String {
    switch permission {
    case .accessibility: return "Accessibility"
    case .screenRecording: return "Screen Recording"
    case .clipboard: return "Paste from Other Apps"
    }
  }

  private func fix(for permission: Permission) -> String {
    if hasAfterRestart(permission) {
      return "It is granted, and applies once the helper restarts: run `kill \(getpid())`, and the next call starts it"
    }
    return "Run `halohand setup`, and allow halohand in System Settings > Privacy & Security > \(pane(of: permission))"
  }
}
