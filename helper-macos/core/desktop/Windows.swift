import Foundation

struct Window {
  let surface: Surface
  let program: Program
  /// Nil if the app has no accessibility, or the window is on another Space.
  let account: Account?
  let isElsewhere: Bool

  var id: Int { surface.id }
  var pid: Int { surface.pid }
  var frame: Box { surface.frame }
  var isOwn: Bool { pid == Int(getpid()) }
}

/// Joins the window server's surfaces, which know order and place, to the apps' word on which of them are windows.
final class Windows {
  private static let dockLayer = 20
  private static let menuLayer = 101

  private let parts: Parts
  private let processes: Processes
  private let cards: Cards
  private let census: Census

  init(_ parts: Parts, processes: Processes, cards: Cards) {
    self.parts = parts
    self.processes = processes
    self.cards = cards
    census = Census(parts.accessibility)
  }

  /// From front to back.
  func list() -> [Window] {
    let shown = parts.desktop.surfaces(onScreenOnly: true)
    let ids = Set(shown.map { $0.id })
    let rest = parts.desktop.surfaces(onScreenOnly: false).filter { !ids.contains($0.id) && $0.layer == 0 }
    let programs: [Int: Program] = Set((shown + rest).map { $0.pid }).reduce(into: [:]) {
      $0[$1] = processes.program($1)
    }
    // Background services keep many surfaces that never show.
    let surfaces = (shown + rest).filter { surface in
      let isApps = surface.pid == Int(getpid()) || programs[surface.pid]?.app?.isRegular == true
      return isApps || (surface.isOnScreen && (0..<Self.dockLayer).contains(surface.layer))
    }
    // Accessibility would answer a question to our own process on the asking thread, where AppKit must not run.
    let asked = Set(surfaces.map { $0.pid }).subtracting([Int(getpid())])
    census.ask(parts.permissions.has(.accessibility) ? asked : [])
    return surfaces.compactMap { surface in programs[surface.pid].flatMap { window(surface, of: $0) } }
  }

  func described(_ windows: [Window]) -> [Value] {
    let (front, workAreas) = (parts.desktop.frontmost(), parts.desktop.workAreas())
    return windows.map { window in
      let account = window.account
      let isFirst = windows.first { $0.pid == window.pid }?.id == window.id
      return record([
        "id": window.id, "pid": window.pid, "bounds": window.frame, "state": state(of: window, among: workAreas),
        "title": window.isOwn ? "halohand" : account?.title ?? window.surface.title ?? "",
        "kind": window.isOwn || account?.isDialog == true ? "dialog" : "normal",
        "onOtherWorkspace": ifSet(window.isElsewhere), "modal": ifSet(account?.isModal == true),
        "owner": account?.owner,
        "focused": ifSet(window.pid == front && (account?.isFocused ?? isFirst)),
      ])
    }
  }

  /// The window of a request, if it is still the one that passed the server's gates.
  func inScope(_ scope: Arguments) throws -> Window {
    let (pid, start) = (try scope["pid"].int(), try scope["start"].text())
    let window = try find(scope["window"].int())
    guard window.pid == pid, window.program.start == start else {
      throw Failure(.windowNotFound, "the window now belongs to another process")
    }
    return window
  }

  func find(_ id: Int, afresh: Bool = false) throws -> Window {
    if parts.desktop.isLocked() { throw Failure(.unavailable, "the screen is locked") }
    let found = parts.desktop.surface(id) ?? parts.desktop.surfaces(onScreenOnly: false).first { $0.id == id }
    guard let surface = found, let program = processes.program(surface.pid) else { throw Failure.closed }
    if surface.pid == Int(getpid()) { throw Failure(.appBlocked, "the window is halohand's own") }
    // A window that has closed can live on as a surface that does not show.
    let isKnown = surface.isOnScreen && census.accounts(of: surface.pid)?.contains { $0.id == id } == true
    if (afresh || !isKnown) && parts.permissions.has(.accessibility) {
      try processes.requireRunning(surface.pid)
      try tolerating(.elementNotFound) { try census.refresh(surface.pid) }
    }
    guard let window = window(surface, of: program) else { throw Failure.closed }
    return window
  }

  /// The app's menus, popovers and tooltips that belong with this window, from front to back.
  func popups(of window: Window) -> [Surface] {
    guard window.surface.isOnScreen else { return [] }
    let listed = Set(census.accounts(of: window.pid)?.map { $0.id } ?? [])
    return parts.desktop.surfaces(onScreenOnly: true).prefix { $0.id != window.id }.filter { surface in
      let isAttached = !listed.isEmpty && surface.frame.overlap(window.frame) != nil
      return surface.pid == window.pid && !listed.contains(surface.id) && (isMenu(surface) || isAttached)
    }
  }

  /// What is on screen, less what halohand draws.
  func shownIds() -> Set<Int> {
    Set(parts.desktop.surfaces(onScreenOnly: true).filter { $0.pid != Int(getpid()) }.map { $0.id })
  }

  func isMenu(_ surface: Surface) -> Bool {
    surface.layer == Self.menuLayer
  }

  private func window(_ surface: Surface, of program: Program) -> Window? {
    let accounts = census.accounts(of: surface.pid)
    let account = accounts?.first { $0.id == surface.id }
    let isPlain = surface.layer == 0 && min(surface.frame.width, surface.frame.height) >= 60
    let isElsewhere =
      !surface.isOnScreen && isPlain && account?.isMinimized != true && parts.desktop.isOnOtherSpace(surface.id)
    let window = Window(surface: surface, program: program, account: account, isElsewhere: isElsewhere)
    if window.isOwn { return cards.ids.contains(surface.id) ? window : nil }
    let isMute = surface.isOnScreen && isPlain && (accounts ?? []).isEmpty
    return account != nil || isElsewhere || isMute ? window : nil
  }

  private func state(of window: Window, among workAreas: [Box]) -> String {
    // The windows of a hidden app count as minimized.
    if window.account?.isMinimized == true || !(window.surface.isOnScreen || window.isElsewhere) { return "minimized" }
    if window.account?.isFullScreen == true { return "fullscreen" }
    return workAreas.contains(where: window.frame.isNear) ? "maximized" : "normal"
  }
}
