import AppKit

final class SystemPermissions: Permissions {
  private static let probe = "--has"

  /// The other end of `hasAfterRestart`. A child process has its parent's permissions, and none of its cached refusals.
  static func answerIfProbed() {
    let arguments = Array(CommandLine.arguments.dropFirst())
    guard let asked = Permission.allCases.first(where: { arguments == [probe, "\($0)"] }) else { return }
    exit(SystemPermissions().has(asked) ? 0 : 1)
  }

  func has(_ permission: Permission) -> Bool {
    switch permission {
    case .accessibility: return AXIsProcessTrusted()
    case .screenRecording: return CGPreflightScreenCaptureAccess()
    case .clipboard: return fromMain { readsClipboardUnasked() } ?? false
    }
  }

  func hasAfterRestart(_ permission: Permission) -> Bool {
    permission != .clipboard && succeeds(Bundle.main.executablePath ?? "", [Self.probe, "\(permission)"])
  }

  func ask(for permission: Permission) {
    let pane: String
    switch permission {
    case .accessibility:
      pane = "Accessibility"
      forgetEarlierBuild(pane)
      _ = AXIsProcessTrustedWithOptions(["AXTrustedCheckOptionPrompt": true] as CFDictionary)
    case .screenRecording:
      pane = "ScreenCapture"
      forgetEarlierBuild(pane)
      _ = CGRequestScreenCaptureAccess()
    case .clipboard:
      pane = "Pasteboard"
      // An app is listed in that pane only once it has tried to read.
      onMain { _ = NSPasteboard.general.string(forType: .string) }
    }
    if let url = URL(string: "x-apple.systempreferences:com.apple.preference.security?Privacy_\(pane)") {
      _ = NSWorkspace.shared.open(url)
    }
  }

  /// An earlier build's entry shows as allowed, does not apply to this one, and keeps the system from asking again.
  private func forgetEarlierBuild(_ service: String) {
    // With no id, tccutil would reset every app.
    guard let id = Bundle.main.bundleIdentifier else { return }
    if !succeeds("/usr/bin/tccutil", ["reset", service, id]) { report("cannot reset \(service) for \(id)") }
  }

  private func succeeds(_ path: String, _ arguments: [String]) -> Bool {
    do {
      let child = try Process.run(URL(fileURLWithPath: path), arguments: arguments, terminationHandler: nil)
      child.waitUntilExit()
      return child.terminationStatus == 0
    } catch {
      report("cannot run \(path): \(error)")
      return false
    }
  }
}

/// `accessBehavior` came with macOS 15.4, so older SDKs lack it. Where nothing is enforced, it reads as always allowed.
private func readsClipboardUnasked() -> Bool {
  let alwaysAllow = 2
  let board = NSPasteboard.general
  return !board.responds(to: NSSelectorFromString("accessBehavior"))
    || board.value(forKey: "accessBehavior") as? Int == alwaysAllow
}
