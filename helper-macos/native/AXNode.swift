import ApplicationServices
import Foundation

struct AXNode: Node, Hashable {
  let element: AXUIElement

  static func == (one: AXNode, other: AXNode) -> Bool { CFEqual(one.element, other.element) }

  func hash(into hasher: inout Hasher) {
    hasher.combine(CFHash(element))
  }

  var identity: AnyHashable { AnyHashable(self) }

  var pid: Int {
    var pid: pid_t = 0
    return AXUIElementGetPid(element, &pid) == .success ? Int(pid) : 0
  }

  var windowId: Int? {
    var id: CGWindowID = 0
    return Undocumented.windowOfElement?(element, &id) == 0 && id != 0 ? Int(id) : nil
  }

  func read(_ names: [String]) throws -> [String: Attribute] {
    var facts: [String: Attribute] = [:]
    var values: CFArray?
    if names.count > 1, try ask({ AXUIElementCopyMultipleAttributeValues(element, names as CFArray, [], &values) }) {
      for (name, value) in zip(names, objects(in: values)) { facts[name] = attribute(from: value) }
      return facts
    }
    // Some apps fail a whole batch over one attribute.
    for name in names {
      var value: CFTypeRef?
      if try ask({ AXUIElementCopyAttributeValue(element, name as CFString, &value) }) {
        facts[name] = value.flatMap(attribute(from:))
      }
    }
    return facts
  }

  func read(_ name: String, of parameter: Attribute) throws -> Attribute? {
    let given = try native(parameter)
    var value: CFTypeRef?
    try ask { AXUIElementCopyParameterizedAttributeValue(element, name as CFString, given, &value) }
    return value.flatMap(attribute(from:))
  }

  func count(_ name: String) throws -> Int {
    var count: CFIndex = 0
    return try ask({ AXUIElementGetAttributeValueCount(element, name as CFString, &count) }) ? count : 0
  }

  func items(_ name: String, from start: Int, count: Int) throws -> [Node] {
    var values: CFArray?
    try ask { AXUIElementCopyAttributeValues(element, name as CFString, start, count, &values) }
    return objects(in: values).compactMap { attribute(from: $0)?.node }
  }

  func actions() throws -> [String] {
    var names: CFArray?
    try ask { AXUIElementCopyActionNames(element, &names) }
    return objects(in: names).compactMap { $0 as? String }
  }

  func isSettable(_ name: String) throws -> Bool {
    var settable: DarwinBoolean = false
    try ask { AXUIElementIsAttributeSettable(element, name as CFString, &settable) }
    return settable.boolValue
  }

  func set(_ name: String, to value: Attribute) throws {
    let given = try native(value)
    guard try ask({ AXUIElementSetAttributeValue(element, name as CFString, given) }) else {
      throw Failure(.valueNotSettable, "the app refused to set \(name)")
    }
  }

  func perform(_ action: String, patienceMs: Double) throws {
    _ = AXUIElementSetMessagingTimeout(element, Float(patienceMs / 1000))
    defer { _ = AXUIElementSetMessagingTimeout(element, 0) }
    let outcome = AXUIElementPerformAction(element, action as CFString)
    // Many apps report one of these for an action that they did run.
    if outcome == .attributeUnsupported || outcome == .failure { return }
    guard try ask({ outcome }) else { throw Failure(.actionNotSupported, "the app refused the action") }
  }

  /// False where the element has no such thing.
  @discardableResult
  private func ask(_ call: () -> AXError) throws -> Bool {
    let began = nowMs()
    switch call() {
    case .success: return true
    case .invalidUIElement: throw Failure.gone
    // An app that has quit, is still starting or has no accessibility gives this at once.
    case .cannotComplete: throw nowMs() - began < 100 ? Failure.gone : Failure.hung
    case .apiDisabled: throw Failure.revoked
    default: return false
    }
  }
}

private func objects(in array: CFArray?) -> [AnyObject] {
  array.map { $0 as [AnyObject] } ?? []
}

/// In a batch, a missing attribute arrives as a null or as an AXValue that holds an error.
private func attribute(from value: AnyObject) -> Attribute? {
  let type = CFGetTypeID(value)
  if type == AXUIElementGetTypeID() { return .node(AXNode(element: unsafeDowncast(value, to: AXUIElement.self))) }
  if type == AXValueGetTypeID() { return attribute(in: unsafeDowncast(value, to: AXValue.self)) }
  if let text = value as? String { return .text(text) }
  if let number = value as? NSNumber { return .number(number.doubleValue) }
  if let date = value as? Date { return .text(ISO8601DateFormatter().string(from: date)) }
  if let items = value as? [AnyObject] { return .list(items.compactMap(attribute(from:))) }
  if let fields = value as? [String: AnyObject] { return .fields(fields.compactMapValues(attribute(from:))) }
  guard let styled = value as? NSAttributedString, styled.length > 0 else { return nil }
  var fields: [String: Attribute] = [:]
  for (key, style) in styled.attributes(at: 0, effectiveRange: nil) {
    fields[key.rawValue] = attribute(from: style as AnyObject)
  }
  return .fields(fields)
}

private func attribute(in value: AXValue) -> Attribute? {
  var (point, size, range) = (CGPoint.zero, CGSize.zero, CFRange(location: 0, length: 0))
  switch AXValueGetType(value) {
  case .cgPoint where AXValueGetValue(value, .cgPoint, &point):
    return .spot(Spot(point))
  case .cgSize where AXValueGetValue(value, .cgSize, &size):
    return .size(width: Double(size.width), height: Double(size.height))
  case .cfRange where AXValueGetValue(value, .cfRange, &range):
    return .range(start: range.location, length: range.length)
  default:
    return nil
  }
}

private func native(_ attribute: Attribute) throws -> AnyObject {
  var made: AnyObject?
  switch attribute {
  case .flag(let flag): made = NSNumber(value: flag)
  case .number(let number): made = NSNumber(value: number)
  case .text(let text): made = text as CFString
  case .node(let node): made = (node as? AXNode)?.element
  case .list(let items): made = try items.map(native) as CFArray
  case .spot(let spot):
    var point = spot.point
    made = AXValueCreate(.cgPoint, &point)
  case .size(let width, let height):
    var size = CGSize(width: width, height: height)
    made = AXValueCreate(.cgSize, &size)
  case .range(let start, let length):
    var range = CFRange(location: start, length: length)
    made = AXValueCreate(.cfRange, &range)
  case .fields: break
  }
  guard let made else { throw Failure(.accessibilityError, "the value cannot be passed to the app") }
  return made
}
