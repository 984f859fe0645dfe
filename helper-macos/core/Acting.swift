import Foundation

/// Runs an action's steps behind its gates.
final class Acting {
  private let parts: Parts
  private let charge: Charge
  private let windows: Windows
  private let processes: Processes
  private let reading: Reading
  private let announcements: Announcements
  private let marks: Marks
  private let hand: Hand

  init(
    _ parts: Parts, charge: Charge, windows: Windows, processes: Processes, reading: Reading,
    announcements: Announcements, marks: Marks, hand: Hand
  ) {
    self.parts = parts
    self.charge = charge
    self.windows = windows
    self.processes = processes
    self.reading = reading
    self.announcements = announcements
    self.marks = marks
    self.hand = hand
  }

  /// Whether the person was using the app.
  func control(_ request: Request) throws -> Bool {
    let deadline = nowMs() + (try request.args["waitMs"].time())
    // A window that is gone or is our own takes no control.
    let window = try request.args["in"].given.map(windows.inScope)
    let agent = try charge.take(request)
    if let window { mark(window, request) }
    guard let pid = try request.heedsAnyInput() ? Fence.anywhere : window?.pid else { return false }
    var wasFenced = false
    while true {
      let (verdict, waitMs) = charge.verdict(pid, for: agent)
      if verdict == .open { return wasFenced }
      if nowMs() >= deadline { return true }
      wasFenced = wasFenced || verdict == .fenced
      try request.wait(ms: min(waitMs, deadline - nowMs()))
      try charge.take(request)
    }
  }

  func act(_ request: Request) throws {
    let args = request.args
    let steps = try args["steps"].list().map { try Step($0) }
    let limits = try Settling.Limits(args["settle"])
    let use: ClipboardUse? = try args["clipboard"].given?.choice()
    let premises = try args["premises"].given?.list() ?? []
    let point = try args["point"].given?.spot()
    let action = try Action(request, steps: steps, charge: charge, windows: windows, processes: processes)
    mark(action.window, request)
    for pid in action.fencedBy {
      let (verdict, waitMs) = charge.verdict(pid, for: action.agent)
      if verdict == .unsure { try request.wait(ms: waitMs) }
    }

    try hand.takingTurn(request) {
      try action.check()
      let pid = action.window.pid
      let app = parts.accessibility.application(pid)
      let changes = Changes(pid: pid, since: windows.shownIds(), windows: windows, announcements: announcements)
      let settling = try Settling(
        changedAt: changes.latest, isWorking: { self.parts.programs.isWorking(pid) }, ping: app.ping,
        pause: { try request.wait(ms: $0) })
      if let point { marks.point(action.agent.label, at: point) }
      try hand.clipboard.own(use, in: action, lastCommandKey: { charge.lastCommandKey }) {
        for premise in premises { try confirm(premise, action) }
        for (index, step) in steps.enumerated() {
          try action.check()
          try action.preparing(step.prepares && index < steps.count - 1) { try hand.perform(step, in: action) }
        }
        try request.deliver(.performed)
        try settling.wait(limits)
      }
      // The app may have been stopped with our events still in its queue.
      try request.deliver(.maybe)
      try processes.requireRunning(pid)
    }
  }

  /// Unless a stop has just cleared the marks.
  private func mark(_ window: Window, _ request: Request) {
    charge.whileInControl(request.client) { marks.halo(window.id) }
  }

  private func confirm(_ premise: Arguments, _ action: Action) throws {
    let scene = try reading.scene(action.window, action.request)
    let part = try scene.find(premise["handle"].text())
    let name = try premise["name"].given?.text()
    guard try part.role == premise["role"].text() && (name == nil || part.name() == name) else {
      throw Failure(.elementNotFound, "the element has become another")
    }
    if let at = try premise["at"].given?.spot(), part.shown?.within(action.window.frame).contains(at) != true {
      throw Failure(.elementNotClickable, "the element has just moved")
    }
    if try premise["focused"].given?.flag() == true, let focus = try scene.focused(),
      focus.node.identity != part.node.identity && focus.role != "option"
    {
      throw Failure(.focusUnverified, "the app has just moved the focus to another element")
    }
  }
}
