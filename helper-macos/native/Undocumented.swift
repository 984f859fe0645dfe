import ApplicationServices
import Foundation

/// The calls that Apple does not document and offers no substitute for. Each is looked up by name, so a system that
/// lacks one loses what it does, and the helper still starts.
enum Undocumented {
  typealias WindowOfElement = @convention(c) (AXUIElement, UnsafeMutablePointer<CGWindowID>) -> Int32
  typealias SetWindowLocation = @convention(c) (CGEvent, CGPoint) -> Void
  typealias Connection = @convention(c) () -> Int32
  typealias SpacesOfWindows = @convention(c) (Int32, Int32, CFArray) -> Unmanaged<CFArray>?
  typealias SpacesOfDisplays = @convention(c) (Int32) -> Unmanaged<CFArray>?
  typealias Responsible = @convention(c) (pid_t) -> pid_t

  static let windowOfElement: WindowOfElement? = find("_AXUIElementGetWindow")
  static let setWindowLocation: SetWindowLocation? = find("CGEventSetWindowLocation")
  static let connection: Connection? = find("CGSMainConnectionID")
  static let spacesOfWindows: SpacesOfWindows? = find("CGSCopySpacesForWindows")
  static let spacesOfDisplays: SpacesOfDisplays? = find("CGSCopyManagedDisplaySpaces")
  static let responsible: Responsible? = find("responsibility_get_pid_responsible_for_pid")

  /// The event field from which AppKit takes an event's window.
  static let windowNumberField = CGEventField(rawValue: 51)

  private static func find<Function>(_ name: String) -> Function? {
    // RTLD_DEFAULT, a macro that Swift does not import.
    guard let symbol = dlsym(UnsafeMutableRawPointer(bitPattern: -2), name) else {
      report("this system has no \(name)")
      return nil
    }
    return unsafeBitCast(symbol, to: Function.self)
  }
}
