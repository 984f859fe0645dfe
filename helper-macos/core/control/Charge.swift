import Foundation

struct Agent {
  let client: Client
  let label: String
  let rules: Rules
  /// Nearest first.
  let ancestors: [Int]
}

/// Who is in charge: joins the lock, the fence and the gestures to the agents, the watcher and the halo.
///
/// Its state lives on one queue, where nothing waits for an app. The person's gestures join that queue as they happen,
/// so whoever asks after one has seen it.
final class Charge {
  private let parts: Parts
  private let marks: Marks
  private let controlEnded: () -> Void
  private let queue = DispatchQueue(label: "charge", qos: .userInteractive)
  private let lock = Lock<Client>(clock: nowMs)
  private let fence = Fence(clock: nowMs)
  private var agents: [Client: Agent] = [:]
  private var holder: Agent?
  private var host: Int?
  private var shake: Shake?
  private var lapse: Alarm?
  private var cards = 0
  private var stopKey: KeyEvent?
  private var claimedStopKey: KeyEvent?
  /// Set while an Esc that was swallowed is down, so that its repeats and its release are swallowed too.
  private var heldEscape: Alarm?
  private var commandKeyAt = -Double.infinity

  init(_ parts: Parts, marks: Marks, controlEnded: @escaping () -> Void) {
    self.parts = parts
    self.marks = marks
    self.controlEnded = controlEnded
    parts.watcher.report { gesture in
      if case .escape(let down) = gesture { return self.queue.sync { self.swallowsEscape(down: down) } }
      self.queue.async { self.note(gesture) }
      return false
    }
  }

  var controller: Agent? { queue.sync { holder } }
  var ancestors: [[Int]] { queue.sync { agents.values.map { $0.ancestors } } }
  /// When the person last pressed a key with Command, which may have copied something.
  var lastCommandKey: Double { queue.sync { commandKeyAt } }

  func agent(_ client: Client) throws -> Agent {
    try queue.sync { try joined(client) }
  }

  func join(_ agent: Agent) -> Value {
    let key = parts.input.layout().stopKey
    return queue.sync {
      stopKey = key
      agents[agent.client] = agent
      let epoch = lock.join(agent.client)
      update()
      return record(["epoch": epoch, "stoppedAgoMs": lock.stoppedAgoMs])
    }
  }

  func leave(_ client: Client) {
    queue.sync {
      agents[client] = nil
      lock.leave(client)
      update()
    }
  }

  /// For a helper that is leaving. Unlike a stop, it costs the agents none of their access.
  func dismissAll() {
    for client in queue.sync(execute: { Array(agents.keys) }) {
      client.cancelActions("the helper is leaving")
      leave(client)
    }
  }

  /// Takes control or keeps it.
  @discardableResult
  func take(_ request: Request) throws -> Agent {
    let epoch = try request.args["epoch"].int()
    return try queue.sync {
      let agent = try joined(request.client)
      try request.check()
      let outcome = lock.take(agent.client, epoch: epoch, idleReleaseMs: agent.rules.idleReleaseMs)
      if outcome == .cancelled { throw Failure(.cancelled, "the agent was stopped or released since this call began") }
      if holder?.client != lock.holder || !fence.isWatching { update() }
      if outcome == .busy { throw Failure(.busy, "\(holder?.label ?? "another agent") has control") }
      guard fence.isWatching else {
        _ = lock.take(agent.client, epoch: epoch, idleReleaseMs: 0)
        update()
        try parts.permissions.demand(.accessibility)
        throw Failure(.permissionDenied, "the system lets no keys be watched, so the person could not stop the agent")
      }
      return agent
    }
  }

  func release(_ client: Client) throws -> Int {
    try queue.sync {
      let epoch = lock.release(try joined(client).client)
      client.cancelActions("the agent gave up control")
      update()
      return epoch
    }
  }

  func whileInControl(_ client: Client, _ work: () -> Void) {
    queue.sync { if holder?.client == client { work() } }
  }

  func interrupt(_ reason: Reason) -> Int {
    queue.sync { stop(reason) }
  }

  func asking<Answer>(_ ask: () throws -> Answer) rethrows -> Answer {
    countCard(1)
    defer { countCard(-1) }
    return try ask()
  }

  func verdict(_ pid: Int, for agent: Agent) -> (verdict: Fence.Verdict, waitMs: Double) {
    queue.sync {
      if parts.watcher.keysAreHidden() && (pid == Fence.anywhere || parts.desktop.frontmost() == pid) {
        fence.suspect(pid, .keyboard, idleMs: parts.watcher.idleMs().keyboard)
      }
      return fence.verdict(pid, fenceMs: agent.rules.fenceMs)
    }
  }

  /// When the person last used each of these processes. All others are forgotten.
  func touches(of pids: Set<Int>) -> [Int: Double] {
    queue.sync {
      fence.keep(pids)
      return pids.reduce(into: [:]) { $0[$1] = fence.touchedAt($1) }
    }
  }

  private func joined(_ client: Client) throws -> Agent {
    guard let agent = agents[client] else { throw Failure(.protocolError, "this operation needs `join` first") }
    return agent
  }

  private func countCard(_ change: Int) {
    queue.sync {
      cards += change
      update()
    }
  }

  @discardableResult
  private func stop(_ reason: Reason) -> Int {
    let clients = lock.interrupt(reason)
    for client in clients {
      client.notify(record(["event": "interrupted", "reason": reason.rawValue, "epoch": lock.epochs[client]]))
      client.cancelActions(reason == .pause ? "the person paused the agent" : "the person stopped the agent")
    }
    update()
    return clients.count
  }

  private func swallowsEscape(down: Bool) -> Bool {
    let front = parts.desktop.frontmost()
    let effect = Effect.ofEscape(
      controlled: down && holder != nil, escapeStops: holder?.rules.escapeStops ?? false,
      focusInHost: host != nil && front == host)
    let swallows = heldEscape != nil || effect == .stopAndSwallow
    if down && !swallows { fence.touch(front ?? Fence.anywhere) }
    heldEscape = down && swallows ? Alarm(ms: 2000, on: queue) { _ = self.swallowsEscape(down: false) } : nil
    if effect == .pass { update() } else { stop(.escape) }
    return swallows
  }

  private func note(_ gesture: Gesture) {
    switch gesture {
    case .key(let command):
      if command { commandKeyAt = nowMs() }
      fence.touch(parts.desktop.frontmost() ?? Fence.anywhere)
    case .press(let spot):
      fence.hold(pid(at: spot) ?? Fence.anywhere)
      shake?.button(down: true)
    case .lift:
      fence.lift()
      shake?.button(down: false)
    case .wheel(let spot):
      fence.touch(pid(at: spot) ?? Fence.anywhere)
    case .move(let spot):
      fence.touch(Fence.anywhere)
      if shake?.move(to: spot) == true { stop(.shake) }
    case .stopKey:
      stop(.stopKey)
    case .escape:
      break
    }
  }

  private func pid(at spot: Spot) -> Int? {
    parts.desktop.surfaceId(at: spot).flatMap(parts.desktop.surface)?.pid ?? parts.desktop.frontmost()
  }

  /// Makes the desktop agree with the lock.
  private func update() {
    let before = holder?.client
    holder = lock.holder.flatMap { agents[$0] }
    if before != holder?.client {
      if before != nil {
        marks.clear()
        controlEnded()
      }
      shake = holder.map { Shake(clock: nowMs, rules: $0.rules.shake) }
      host = holder.flatMap(host(of:))
    }
    watch(holder != nil || cards > 0 || heldEscape != nil)
    let key = Effect.ofStopKey(agents: agents.count) == .stopAndSwallow ? stopKey : nil
    if key != claimedStopKey { parts.watcher.claimStopKey(key) }
    claimedStopKey = key
    lapse = holder.map { _ in Alarm(ms: lock.remainingMs + 1, on: queue) { self.update() } }
  }

  private func host(of agent: Agent) -> Int? {
    let withWindows = Set(parts.desktop.surfaces(onScreenOnly: false).filter { $0.layer == 0 }.map { $0.pid })
    return agent.ancestors.first(where: withWindows.contains)
  }

  private func watch(_ wanted: Bool) {
    guard wanted != fence.isWatching, parts.watcher.watch(wanted) else { return }
    guard wanted else { return fence.unwatch() }
    fence.watch()
    let idle = parts.watcher.idleMs()
    let front = parts.desktop.frontmost()
    fence.suspect(front ?? Fence.anywhere, .keyboard, idleMs: idle.keyboard)
    for used in [front, pid(at: parts.input.pointer())] {
      fence.suspect(used ?? Fence.anywhere, .pointer, idleMs: idle.pointer)
    }
  }
}
