import Foundation

/// What an app's Info.plist says of it.
struct AppBundle {
  /// These run scripts, and the script is the program that the person approves.
  private static let interpreters = [
    "org.python.", "com.apple.python", "com.github.Electron", "net.java.openjdk.", "com.oracle.java.", "com.tcltk.",
  ]

  /// Reading anything in these raises a system prompt.
  private static let guardedFolders: [String] =
    ["/Volumes/"]
    + ["Desktop", "Documents", "Downloads", "Library/CloudStorage", "Library/Containers", "Library/Mobile Documents"]
    .map { (name: String) -> String in "\(NSHomeDirectory())/\(name)/" }

  let path: String
  private let info: [String: Any]

  /// Of an app in a guarded folder, no more is known than its path and its id.
  init?(running app: RunningApp) {
    guard let path = app.bundlePath else { return nil }
    guard Self.isGuarded(path) else {
      self.init(path)
      return
    }
    self.init(path: path, info: app.bundleId.map { ["CFBundleIdentifier": $0] } ?? [:])
  }

  private init(path: String, info: [String: Any]) {
    self.path = path
    self.info = info
  }

  private init?(_ path: String) {
    guard let data = FileManager.default.contents(atPath: "\(path)/Contents/Info.plist"),
      let info = try? PropertyListSerialization.propertyList(from: data, options: [], format: nil) as? [String: Any]
    else { return nil }
    self.init(path: path, info: info)
  }

  private static func isGuarded(_ path: String) -> Bool {
    let isInside = { (path: String) -> Bool in guardedFolders.contains { "\(path)/".hasPrefix($0) } }
    return isInside(path) || isInside(URL(fileURLWithPath: path, isDirectory: true).resolvingSymlinksInPath().path)
  }

  /// The apps in these folders and in their plain subfolders, such as Utilities, each once.
  static func installed(in folders: [String]) -> [AppBundle] {
    func apps(at path: String, depth: Int) -> [AppBundle] {
      if isGuarded(path) { return [] }
      if path.hasSuffix(".app") { return AppBundle(path).map { [$0] } ?? [] }
      // A plain file, or a folder that is missing, holds no apps.
      let names = depth > 0 ? (try? FileManager.default.contentsOfDirectory(atPath: path)) ?? [] : []
      return names.sorted().flatMap { apps(at: "\(path)/\($0)", depth: depth - 1) }
    }
    var seen = Set<String>()
    return folders.flatMap { apps(at: $0, depth: 2) }.filter { seen.insert($0.entry).inserted }
  }

  var id: String? { info["CFBundleIdentifier"] as? String }
  var entry: String { id ?? path }
  var name: String { URL(fileURLWithPath: path, isDirectory: true).deletingPathExtension().lastPathComponent }
  var packageId: String? { id.flatMap { id in Self.interpreters.contains { id.hasPrefix($0) } ? nil : id } }
  var aliases: [String] { [name] + [id, info["CFBundleName"] as? String].compactMap { $0 } }
  var isElectron: Bool {
    FileManager.default.fileExists(atPath: "\(path)/Contents/Frameworks/Electron Framework.framework")
  }

  /// By the Linux desktop's names, so that a browser or a terminal that no list names is still known as one.
  var categories: [String] {
    let documents = info["CFBundleDocumentTypes"] as? [[String: Any]] ?? []
    let links = info["CFBundleURLTypes"] as? [[String: Any]] ?? []
    let opensPages = documents.contains { kinds(of: $0).contains("html") || kinds(of: $0).contains("public.html") }
    let opensLinks = links.contains { ($0["CFBundleURLSchemes"] as? [String] ?? []).contains("https") }
    let runsScripts = documents.contains { document in
      let isScript = !kinds(of: document).isDisjoint(with: [
        "command", "com.apple.terminal.shell-script", "public.unix-executable",
      ])
      return isScript && document["CFBundleTypeRole"] as? String == "Shell"
    }
    return (opensPages && opensLinks ? ["WebBrowser"] : []) + (runsScripts ? ["TerminalEmulator"] : [])
  }

  var installedApp: Value {
    let executable = (info["CFBundleExecutable"] as? String).map { "\(path)/Contents/MacOS/\($0)" }
    return record([
      "entry": entry, "name": name, "executable": executable, "argv": [executable ?? path], "packageId": packageId,
      "aliases": aliases, "categories": categories,
    ])
  }

  private func kinds(of document: [String: Any]) -> Set<String> {
    Set(["CFBundleTypeExtensions", "LSItemContentTypes"].flatMap { document[$0] as? [String] ?? [] })
  }
}
