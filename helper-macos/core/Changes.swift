/// When apps last announced something. Subscribing costs a round trip per notification, so it lasts for a while.
final class Announcements {
  private struct Subscription {
    let observer: AnyObject
    let latest: Guarded<Double>
    var lapse: Alarm?
  }

  private static let keptMs = 65_000.0
  private static let notifications = [
    "AXValueChanged", "AXFocusedUIElementChanged", "AXSelectedTextChanged", "AXTitleChanged", "AXUIElementDestroyed",
    "AXCreated", "AXLayoutChanged", "AXRowCountChanged", "AXSelectedRowsChanged", "AXSelectedChildrenChanged",
    "AXMenuOpened", "AXMenuClosed", "AXMoved", "AXResized",
  ]

  private let accessibility: Accessibility
  private let subscriptions = Guarded<[Int: Subscription]>([:])

  init(_ accessibility: Accessibility) {
    self.accessibility = accessibility
  }

  /// The time of the app's latest announcement, which stays current.
  func listen(to pid: Int) -> Guarded<Double>? {
    guard var subscription = subscriptions.with({ $0[pid] }) ?? subscribe(pid) else { return nil }
    subscription.lapse = Alarm(ms: Self.keptMs) { self.subscriptions.with { $0[pid] = nil } }
    subscriptions.with { $0[pid] = subscription }
    return subscription.latest
  }

  private func subscribe(_ pid: Int) -> Subscription? {
    let latest = Guarded(-Double.infinity)
    let observer = accessibility.observe(pid, Self.notifications) { latest.value = nowMs() }
    return observer.map { Subscription(observer: $0, latest: latest) }
  }
}

/// What a process announces, and windows and popups that open or close, of which no notification tells.
final class Changes {
  private static let lookMs = 15.0

  private let windows: Windows
  private let announced: Guarded<Double>?
  private var lookedAt = -Double.infinity
  private var shownChangedAt = -Double.infinity
  private(set) var shown: Set<Int>

  init(pid: Int?, since shown: Set<Int>, windows: Windows, announcements: Announcements) {
    self.windows = windows
    self.shown = shown
    announced = pid.flatMap(announcements.listen)
  }

  func latest() -> Double {
    if nowMs() - lookedAt >= Self.lookMs {
      let now = windows.shownIds()
      lookedAt = nowMs()
      if now != shown { (shown, shownChangedAt) = (now, lookedAt) }
    }
    return max(shownChangedAt, announced?.value ?? -.infinity)
  }
}
