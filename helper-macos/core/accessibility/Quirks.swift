import Foundation

/// What particular apps and system services need.
extension Program {
  /// A terminal takes a set text and drops it.
  var isTerminal: Bool {
    let known = ["com.apple.Terminal", "com.googlecode.iterm2", "com.mitchellh.ghostty", "net.kovidgoyal.kitty"]
    return known.contains(bundleId) || bundle?.categories.contains("TerminalEmulator") == true
  }

  /// It runs the Open and Save panels that show in other apps' windows, and takes their keys.
  var isFilePanel: Bool { isSystems && app?.executable?.contains("openAndSavePanelService") == true }

  /// Whether its content in a window of `host` is that app's own. Anything else could be a password prompt.
  func serves(_ host: Program) -> Bool {
    guard let executable = app?.executable else { return false }
    if let home = host.bundle?.path, executable.hasPrefix("\(home)/") { return true }
    let services = ["com.apple.WebKit.", "QuickLookUIService", "/PrintingPrivate.framework/", "/PrintCore.framework/"]
    return isFilePanel || (isSystems && services.contains { executable.contains($0) })
  }

  private var isSystems: Bool { app?.executable?.hasPrefix("/System/") == true }
}

/// The submenu that runs other apps. It has no mark but its name.
let servicesMenuNames: Set = [
  "Services", "Dienste", "Servicios", "Servizi", "Serviços", "Voorzieningen", "Tjänster", "Tjenester", "Palvelut",
  "Usługi", "Služby", "Servisler", "Службы", "サービス", "服务", "服務", "서비스",
]
