import Foundation

/// Each operation of the protocol.
final class Operations {
  private static let capabilities: [String: Packable?] = [
    "desktop": "macOS",
    "accessibility": "the Accessibility API",
    "input": "posted to the app's process; a drag borrows the pointer",
    "capture": "one window, also when covered (ScreenCaptureKit)",
    "fence": "the person's keys, clicks and scrolling, per app",
    "stop": "Esc, a shake of the mouse, or ⌃⌥⌘.",
    "card": "an AppKit panel",
  ]

  private let parts: Parts
  private let service: Service
  private let version: String
  private let processes: Processes
  private let cards: Cards
  private let marks: Marks
  private let windows: Windows
  private let reading: Reading
  private let announcements: Announcements
  private let hand: Hand
  private let charge: Charge
  private let acting: Acting
  private let listed = Guarded<Set<Int>>([])

  init(_ parts: Parts, service: Service, version: String, leftovers: String) {
    self.parts = parts
    self.service = service
    self.version = version
    processes = Processes(parts.programs)
    cards = Cards(overlay: parts.overlay)
    marks = Marks(parts)
    windows = Windows(parts, processes: processes, cards: cards)
    reading = Reading(parts, processes: processes)
    announcements = Announcements(parts.accessibility)
    let hand = Hand(
      parts, windows: windows, processes: processes, reading: reading,
      leftovers: Leftovers(path: leftovers, input: parts.input))
    self.hand = hand
    charge = Charge(parts, marks: marks) { onNewThread(hand.rest) }
    acting = Acting(
      parts, charge: charge, windows: windows, processes: processes, reading: reading, announcements: announcements,
      marks: marks, hand: hand)
  }

  func perform(_ request: Request) throws -> Value {
    let (args, client) = (request.args, request.client)
    switch request.op {
    case .hello:
      return record(["version": version, "pid": Int(getpid()), "capabilities": record(Self.capabilities)])
    case .stop: return record(["agents": charge.interrupt(.command)])
    case .interrupt: return record(["agents": charge.interrupt(.pause)])
    case .retire: return record(["retiring": service.retire(for: client)])
    case .join: return try join(request)
    case .status:
      let (holder, missing) = (charge.controller, parts.permissions.missing())
      return record([
        "controller": holder?.label, "mine": holder?.client == client, "missing": missing.isEmpty ? nil : missing,
      ])
    case .control: return record(["fenced": try acting.control(request)])
    case .release: return record(["epoch": try charge.release(client)])
    case .ask:
      let armMs = try charge.agent(client).rules.cardArmMs
      return record(["button": try charge.asking { try cards.ask(request, armMs: armMs) }])
    case .windows: return listing(for: client)
    case .screen: return try Layers(desktop: parts.desktop, windows: windows).described(pointer: parts.input.pointer())
    case .installed: return record(["apps": AppBundle.installed(in: parts.programs.folders()).map { $0.installedApp }])
    case .read:
      let (glances, window) = (try args["glance"].flag(), try windows.inScope(args))
      if glances { marks.glance(window.id) }
      return try reading.read(window, request)
    case .inspect: return try reading.inspect(windows.inScope(args), request)
    case .text: return try reading.text(windows.inScope(args), request)
    case .rows: return try reading.rows(windows.inScope(args), request)
    case .cell: return try reading.cell(windows.inScope(args), request)
    case .capture:
      let window = try windows.inScope(args)
      try parts.permissions.demand(.screenRecording)
      marks.glance(window.id)
      return try capture(window, popups: windows.popups(of: window), camera: parts.camera, args: args)
    case .permit: parts.permissions.askForFirstMissing()
    case .relay: try service.relay(args["message"].text(), from: client, to: args["to"].given?.int())
    case .launch: try launch(request)
    case .act: try acting.act(request)
    case .change: try awaitChange(request)
    }
    return record([:])
  }

  func forget(_ client: Client) {
    charge.leave(client)
    hand.clipboard.forget(client)
  }

  /// Ends every action, and tells the app that was attended to that it is in the background.
  func finish() {
    charge.dismissAll()
    hand.attention.rest()
  }

  private func join(_ request: Request) throws -> Value {
    let agent = try Agent(
      client: request.client, label: request.args["label"].text(), rules: Rules(request.args["rules"]),
      ancestors: processes.ancestors(of: request.client.pid))
    parts.accessibility.setPatience(ms: agent.rules.hungMs)
    return charge.join(agent)
  }

  private func listing(for client: Client) -> Value {
    client.seenSurfaces.value = windows.shownIds()
    let all = windows.list()
    let programs = Dictionary(all.map { ($0.pid, $0.program) }) { first, _ in first }
    let touches = charge.touches(of: Set(programs.keys))
    let ids = Set(all.map { $0.id })
    let missing: Set<Int> = listed.with { listed in
      defer { listed = ids }
      return listed.subtracting(ids)
    }
    reading.handles.forget(windows: missing.filter { parts.desktop.surface($0) == nil })
    return record([
      "windows": windows.described(all), "processes": programs.values.map { $0.described(touchedAt: touches[$0.pid]) },
      "ancestors": charge.ancestors, "now": nowMs(),
    ])
  }

  private func launch(_ request: Request) throws {
    let args = request.args
    let (entry, file, background) = (
      try args["entry"].text(), try args["file"].given?.text(), try args["background"].flag()
    )
    let environment = try args["env"].fields().mapValues { try $0.text() }
    guard let bundle = AppBundle.installed(in: parts.programs.folders()).first(where: { $0.entry == entry }) else {
      throw Failure(.appNotFound, "no such app is installed")
    }
    if let file, !file.hasPrefix("/") || !FileManager.default.fileExists(atPath: file) {
      throw Failure(.invalidArgument, "the file is not the full path of one that exists")
    }
    try charge.take(request)
    try request.deliver(.maybe)
    try parts.programs.open(bundle.path, file: file, environment: environment, background: background)
  }

  private func awaitChange(_ request: Request) throws {
    let began = nowMs()
    let waitMs = try request.args["waitMs"].time()
    let pid = try request.args["pid"].given?.int()
    let seen = request.client.seenSurfaces
    let hears = pid != Int(getpid()) && parts.permissions.has(.accessibility)
    let changes = Changes(
      pid: hears ? pid : nil, since: seen.value ?? windows.shownIds(), windows: windows, announcements: announcements)
    try request.wait(ms: began + waitMs - nowMs(), every: 4) { changes.latest() >= began }
    seen.value = changes.shown
  }
}
