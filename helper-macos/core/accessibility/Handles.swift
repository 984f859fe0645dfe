import Foundation

/// Names the elements of each window, and remembers which of them were ever password fields.
final class Handles {
  private struct Key: Hashable {
    let window: Int
    let start: String
    let identity: AnyHashable
  }

  private struct Entry {
    let handle: String
    let key: Key
    let node: Node
    var usedAt: Int
    var wasPassword = false
  }

  private struct Table {
    var entries: [Key: Entry] = [:]
    var keys: [String: Key] = [:]
    var uses = 0
  }

  private let most: Int
  private let run = String(UInt64.random(in: 0..<(1 << 48)), radix: 36)
  private let table = Guarded(Table())

  init(most: Int = 60_000) {
    self.most = most
  }

  /// `isPassword` stays true once it has been, so that "Show password" reveals nothing.
  func note(_ node: Node, in window: Window, isPassword: Bool) -> (handle: String, isPassword: Bool) {
    let key = Key(window: window.id, start: window.program.start, identity: node.identity)
    return table.with { table in
      table.uses += 1
      var entry = table.entries[key] ?? Entry(handle: "\(run).\(table.uses)", key: key, node: node, usedAt: 0)
      entry.usedAt = table.uses
      entry.wasPassword = entry.wasPassword || isPassword
      table.entries[key] = entry
      table.keys[entry.handle] = key
      if table.entries.count > most {
        let middle = table.entries.values.map { $0.usedAt }.sorted()[most / 2]
        Self.keep(in: &table) { $0.usedAt >= middle || $0.wasPassword }
      }
      return (entry.handle, entry.wasPassword)
    }
  }

  func node(_ handle: String, in window: Window) throws -> Node {
    let entry: Entry? = table.with { table in table.keys[handle].flatMap { table.entries[$0] } }
    guard let entry, entry.key.window == window.id, entry.key.start == window.program.start else { throw Failure.gone }
    return entry.node
  }

  func forget(windows: Set<Int>) {
    if !windows.isEmpty { table.with { Self.keep(in: &$0) { !windows.contains($0.key.window) } } }
  }

  private static func keep(in table: inout Table, _ stays: (Entry) -> Bool) {
    for entry in table.entries.values where !stays(entry) {
      table.entries[entry.key] = nil
      table.keys[entry.handle] = nil
    }
  }
}
