// The seams between the portable core and the system. Each is about one system call wide, so that what cannot run on
// Linux decides nothing. All are called from any thread but the main one, and the main thread never waits for the core.
import Foundation

struct Parts {
  let accessibility: Accessibility
  let desktop: Desktop
  let programs: Programs
  let input: Input
  let pasteboard: Pasteboard
  let camera: Camera
  let watcher: Watcher
  let overlay: Overlay
  let permissions: Permissions
}

enum Attribute {
  case flag(Bool)
  case number(Double)
  case text(String)
  case spot(Spot)
  case size(width: Double, height: Double)
  /// In UTF-16 units.
  case range(start: Int, length: Int)
  case node(Node)
  case list([Attribute])
  /// A dictionary, or the attributes at the start of a styled string.
  case fields([String: Attribute])
}

/// An accessibility element. A call fails with `gone` or `hung`, and leaves out what the element does not have.
protocol Node {
  var identity: AnyHashable { get }
  var pid: Int { get }
  var windowId: Int? { get }
  /// In one round trip.
  func read(_ names: [String]) throws -> [String: Attribute]
  func read(_ name: String, of parameter: Attribute) throws -> Attribute?
  func count(_ name: String) throws -> Int
  func items(_ name: String, from start: Int, count: Int) throws -> [Node]
  func actions() throws -> [String]
  func isSettable(_ name: String) throws -> Bool
  func set(_ name: String, to value: Attribute) throws
  func perform(_ action: String, patienceMs: Double) throws
}

protocol Accessibility: AnyObject {
  func setPatience(ms: Double)
  func application(_ pid: Int) -> Node
  /// Tells of the app's announcements for as long as the result is kept.
  func observe(_ pid: Int, _ notifications: [String], announced: @escaping () -> Void) -> AnyObject?
}

/// What the window server calls a window: menus, tooltips and invisible leftovers too.
struct Surface {
  var id: Int
  var pid: Int
  var frame: Box
  var layer: Int
  var isOnScreen: Bool
  /// Known only with Screen Recording.
  var title: String?
}

protocol Desktop: AnyObject {
  /// Those on screen go from front to back.
  func surfaces(onScreenOnly: Bool) -> [Surface]
  func surface(_ id: Int) -> Surface?
  /// The surface that a real click there would hit, if that can be told at once.
  func surfaceId(at spot: Spot) -> Int?
  func isOnOtherSpace(_ id: Int) -> Bool
  /// The one with the menu bar comes first.
  func displays() -> [Box]
  /// Each display, without the menu bar and the Dock.
  func workAreas() -> [Box]
  /// The process that has the person's keyboard.
  func frontmost() -> Int?
  func isLocked() -> Bool
  func activate(_ pid: Int)
}

struct ProcessState {
  var start: String
  var parent: Int
  var isStopped: Bool
}

struct RunningApp {
  var name: String
  var bundlePath: String?
  var bundleId: String?
  var executable: String?
  /// It has a place in the Dock.
  var isRegular: Bool
}

protocol Programs: AnyObject {
  func peer(of socket: Int32) -> (pid: Int, uid: uid_t)?
  func state(_ pid: Int) -> ProcessState?
  /// Whether one of its threads is running just now.
  func isWorking(_ pid: Int) -> Bool
  func app(_ pid: Int) -> RunningApp?
  /// The kernel's `KERN_PROCARGS2` record.
  func commandLine(_ pid: Int) -> [UInt8]
  /// The app that the system holds responsible for the process, even when it is no longer its ancestor.
  func responsible(for pid: Int) -> Int?
  /// Where apps are installed.
  func folders() -> [String]
  func open(_ bundlePath: String, file: String?, environment: [String: String], background: Bool) throws
}

struct KeyEvent: Equatable {
  var code: Int
  var modifiers: Set<Modifier>
  /// Replaces what the layout would make of the key.
  var text: String?
}

struct PointerEvent {
  enum Kind {
    case move, down, drag, up
    /// Positive is right and down.
    case wheel(dx: Int, dy: Int)
  }

  var kind: Kind
  var at: Spot
  var button = Button.left
  var clicks = 0
  var modifiers: Set<Modifier> = []
}

protocol Input: AnyObject {
  func layout() -> Layout
  /// Down and up again.
  func press(_ key: KeyEvent, in pid: Int) throws
  /// Straight to that surface, wherever the pointer is. With none, through the person's pointer.
  func post(_ event: PointerEvent, to surface: Surface?) throws
  /// Tells an app that it is active, or no longer is, while the person's front app stays what it is.
  func tell(_ pid: Int, isActive: Bool, window: Int)
  func pointer() -> Spot
  func warpPointer(to spot: Spot)
}

/// One item of the clipboard, in each of its formats, best first.
typealias Clipping = [(type: String, data: Data)]

protocol Pasteboard: AnyObject {
  func changeCount() -> Int
  func types() -> [String]
  /// Nil if it cannot be read.
  func read() -> [Clipping]?
  /// On this Mac alone. Returns the change count.
  func write(_ items: [Clipping]) -> Int
  /// As `write`, and tells when someone takes the content. `markers` are empty formats.
  func offer(_ items: [Clipping], markers: [String], fetched: @escaping () -> Void) -> Int
}

enum ImageFormat: String, CaseIterable {
  case jpeg, png
}

protocol Photo {
  /// Pixels per point.
  var scale: Double { get }
  func encode(_ area: Box, width: Int, height: Int, format: ImageFormat, quality: Double) throws -> [UInt8]
}

protocol Camera: AnyObject {
  /// These surfaces alone, from back to front, whatever covers them.
  func photograph(_ surfaces: [Surface]) throws -> Photo
}

/// What the person did. Of a key, no more is told than whether it was Esc, or was pressed with Command.
enum Gesture {
  case key(command: Bool)
  case escape(down: Bool)
  case stopKey
  case press(Spot)
  case lift
  case wheel(Spot)
  case move(Spot)
}

protocol Watcher: AnyObject {
  /// `swallows` is told of each gesture, and answers whether to keep it from the apps.
  func report(to swallows: @escaping (Gesture) -> Bool)
  /// False if the system does not allow it.
  func watch(_ wanted: Bool) -> Bool
  func claimStopKey(_ key: KeyEvent?)
  func idleMs() -> (keyboard: Double, pointer: Double)
  /// While a password field or a terminal has asked for secure input, no key can be watched.
  func keysAreHidden() -> Bool
}

struct Card {
  var heading: String
  var identity: String
  var body: String
  /// From the default to the refusal.
  var buttons: [String]
}

/// What halohand draws. Only `show` waits.
protocol Overlay: AnyObject {
  func halo(around surface: Surface?, faint: Bool)
  func pointer(_ label: String, at spot: Spot?)
  /// Below the cards that are up. Returns its surface's id, or nil where there is no display.
  func show(_ card: Card, pressed: @escaping (Int) -> Void) -> Int?
  func removeCard(_ id: Int)
}

enum Permission: CaseIterable {
  case accessibility, screenRecording, clipboard
}

protocol Permissions: AnyObject {
  /// Raises no prompt.
  func has(_ permission: Permission) -> Bool
  /// Whether a newly started helper would have it, since the system can keep a refusal for the life of a process.
  func hasAfterRestart(_ permission: Permission) -> Bool
  /// Raises the system's prompt, and opens that pane of System Settings.
  func ask(for permission: Permission)
}
