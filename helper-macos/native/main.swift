import AppKit

SystemPermissions.answerIfProbed()
MainActor.assumeIsolated {
  let app = NSApplication.shared
  app.setActivationPolicy(.accessory)
  // App Nap would delay every answer, and a stop.
  let activity = ProcessInfo.processInfo.beginActivity(
    options: .userInitiatedAllowingIdleSystemSleep, reason: "Serving")
  live(
    Parts(
      accessibility: SystemAccessibility(), desktop: WindowServer(), programs: SystemPrograms(), input: SystemInput(),
      pasteboard: SystemPasteboard(), camera: ScreenCamera(), watcher: EventTap(), overlay: SystemOverlay(),
      permissions: SystemPermissions()))
  withExtendedLifetime(activity) { app.run() }
}
