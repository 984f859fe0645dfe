import Foundation

/// What an app says of one of its windows or sheets.
struct Account {
  let id: Int
  let node: Node
  let title: String
  let isDialog: Bool
  let isModal: Bool
  let isMinimized: Bool
  let isFullScreen: Bool
  var owner: Int?
  var isFocused = false
}

/// Asks all apps about their windows at once. For one that is slow to answer, its last word stands.
final class Census {
  private struct Entry {
    var accounts: [Account]?
    var questions = 0
    var isSlow = false
    var askedAt = 0.0
  }

  private static let patienceMs = 150.0
  private static let facts = ["AXRole", "AXSubrole", "AXTitle", "AXModal", "AXMinimized", "AXFullScreen", "AXChildren"]

  private let accessibility: Accessibility
  private let entries = Guarded<[Int: Entry]>([:])

  init(_ accessibility: Accessibility) {
    self.accessibility = accessibility
  }

  /// Nil for an app that has never answered.
  func accounts(of pid: Int) -> [Account]? {
    entries.with { $0[pid]?.accounts }
  }

  /// Every other app is forgotten.
  func ask(_ pids: Set<Int>) {
    let answers = DispatchGroup()
    let before: [Int: Entry] = entries.with { entries in
      entries = entries.filter { pids.contains($0.key) }
      return entries
    }
    for pid in pids {
      let isSlow = before[pid]?.isSlow == true
      if isSlow && before[pid]?.questions != 0 { continue }
      if !isSlow { answers.enter() }
      onNewThread {
        // `refresh` has noted a hung app as slow, and one that has gone has no windows to list.
        _ = try? self.refresh(pid)
        if !isSlow { answers.leave() }
      }
    }
    guard answers.wait(timeout: .after(ms: Self.patienceMs)) == .timedOut else { return }
    entries.with { entries in
      for (pid, entry) in entries where entry.questions > 0 { entries[pid]?.isSlow = true }
    }
  }

  /// Waits for the app.
  func refresh(_ pid: Int) throws {
    let askedAt = nowMs()
    entries.with { $0[pid, default: Entry()].questions += 1 }
    let answer = Result { try question(accessibility.application(pid)) }
    entries.with { entries in
      guard var entry = entries[pid] else { return }
      entry.questions = max(0, entry.questions - 1)
      entry.isSlow = nowMs() - askedAt > Self.patienceMs
      if case .success(let accounts) = answer, askedAt > entry.askedAt {
        (entry.accounts, entry.askedAt, entry.isSlow) = (accounts, askedAt, false)
      }
      entries[pid] = entry
    }
    _ = try answer.get()
  }

  private func question(_ app: Node) throws -> [Account]? {
    let facts = try app.read(["AXWindows", "AXChildren", "AXFocusedWindow", "AXMainWindow"])
    if facts.isEmpty { return nil }
    let (focused, main) = (facts["AXFocusedWindow"]?.node, facts["AXMainWindow"]?.node)
    var seen = Set<AnyHashable>()
    // Each of these lists lacks some windows in some apps.
    let nodes = facts["AXWindows"].nodes + facts["AXChildren"].nodes + [focused, main].compactMap { $0 }
    var accounts: [Account] = []
    for node in nodes {
      try tolerating(.elementNotFound) { try add(node, owner: nil, to: &accounts, seen: &seen) }
    }
    return accounts.map { account in
      var account = account
      account.isFocused = account.node.identity == focused?.identity
      if account.isModal && account.owner == nil, let id = main?.windowId, id != account.id { account.owner = id }
      return account
    }
  }

  private func add(_ node: Node, owner: Int?, to accounts: inout [Account], seen: inout Set<AnyHashable>) throws {
    guard !seen.contains(node.identity) else { return }
    let facts = try node.read(Self.facts)
    let isSheet = facts["AXRole"]?.text == "AXSheet"
    guard isSheet || facts["AXRole"]?.text == "AXWindow", let id = node.windowId else { return }
    seen.insert(node.identity)
    let isModal = isSheet || facts["AXModal"]?.flag == true
    let isMinimized = facts["AXMinimized"]?.flag == true
    // A minimized window calls itself a dialog.
    let isDialog = isModal || (!isMinimized && facts["AXSubrole"]?.text?.hasSuffix("Dialog") == true)
    accounts.append(
      Account(
        id: id, node: node, title: facts["AXTitle"]?.text ?? "", isDialog: isDialog, isModal: isModal,
        isMinimized: isMinimized, isFullScreen: facts["AXFullScreen"]?.flag == true, owner: owner))
    // A sheet is a child of its window, and comes after the window's own content.
    for child in facts["AXChildren"].nodes.suffix(3) where try child.value("AXRole")?.text == "AXSheet" {
      try add(child, owner: id, to: &accounts, seen: &seen)
    }
  }
}
