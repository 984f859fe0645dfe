/// A running `act`: its gates, and the count of how much has reached the app.
final class Action {
  let request: Request
  let agent: Agent
  let isForeground: Bool
  /// The window's process, and that of the window where a drag ends.
  let pids: Set<Int>
  /// Where the person's input holds it off.
  let fencedBy: Set<Int>
  private(set) var window: Window
  private let charge: Charge
  private let windows: Windows
  private let processes: Processes
  private var isPreparing = false

  init(_ request: Request, steps: [Step], charge: Charge, windows: Windows, processes: Processes) throws {
    let window = try windows.inScope(request.args)
    var pids: Set = [window.pid]
    for case .drag(_, _, let id) in steps { pids.insert(try windows.find(id).pid) }
    self.request = request
    self.window = window
    self.pids = pids
    fencedBy = try request.heedsAnyInput() ? [Fence.anywhere] : pids
    self.charge = charge
    self.windows = windows
    self.processes = processes
    isForeground = try request.args["foreground"].flag()
    agent = try charge.take(request)
  }

  func check() throws {
    window = try windows.inScope(request.args)
    try charge.take(request)
    for pid in fencedBy where charge.verdict(pid, for: agent).verdict == .fenced {
      throw Failure(.userActive, "the person is using the \(pid == Fence.anywhere ? "computer" : "app")")
    }
    for pid in pids { try processes.requireRunning(pid) }
  }

  /// Comes right before each event.
  func sending() throws {
    try check()
    if !isPreparing { try request.deliver(.maybe) }
  }

  /// What is sent in here changes no content.
  func preparing(_ prepares: Bool = true, _ work: () throws -> Void) rethrows {
    let before = isPreparing
    isPreparing = before || prepares
    defer { isPreparing = before }
    try work()
  }
}

extension Request {
  func heedsAnyInput() throws -> Bool {
    try args["anyInput"].given?.flag() ?? false
  }
}
