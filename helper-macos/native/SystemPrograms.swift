import AppKit

final class SystemPrograms: Programs {
  func peer(of socket: Int32) -> (pid: Int, uid: uid_t)? {
    var (pid, uid, gid): (pid_t, uid_t, gid_t) = (0, 0, 0)
    var size = socklen_t(MemoryLayout<pid_t>.size)
    guard getpeereid(socket, &uid, &gid) == 0, getsockopt(socket, SOL_LOCAL, LOCAL_PEERPID, &pid, &size) == 0 else {
      return nil
    }
    return (Int(pid), uid)
  }

  /// Unlike libproc, sysctl also tells of root's processes, such as the `login` under every terminal.
  func state(_ pid: Int) -> ProcessState? {
    var name: [Int32] = [CTL_KERN, KERN_PROC, KERN_PROC_PID, Int32(clamping: pid)]
    var info = kinfo_proc()
    var size = MemoryLayout<kinfo_proc>.stride
    guard sysctl(&name, 4, &info, &size, nil, 0) == 0, size > 0 else { return nil }
    let start = info.kp_proc.p_un.__p_starttime
    return ProcessState(
      start: "\(start.tv_sec).\(start.tv_usec)", parent: Int(info.kp_eproc.e_ppid),
      isStopped: Int32(info.kp_proc.p_stat) == SSTOP)
  }

  func isWorking(_ pid: Int) -> Bool {
    var info = proc_taskinfo()
    let size = Int32(MemoryLayout<proc_taskinfo>.size)
    return proc_pidinfo(Int32(clamping: pid), PROC_PIDTASKINFO, 0, &info, size) == size && info.pti_numrunning > 0
  }

  func app(_ pid: Int) -> RunningApp? {
    var path = [UInt8](repeating: 0, count: 4096)
    let length = Int(proc_pidpath(Int32(clamping: pid), &path, 4096))
    let app = NSRunningApplication(processIdentifier: pid_t(clamping: pid))
    return RunningApp(
      name: app?.localizedName ?? "", bundlePath: app?.bundleURL?.path, bundleId: app?.bundleIdentifier,
      executable: length > 0 ? String(decoding: path.prefix(length), as: UTF8.self) : nil,
      isRegular: app?.activationPolicy == .regular)
  }

  func commandLine(_ pid: Int) -> [UInt8] {
    var name: [Int32] = [CTL_KERN, KERN_PROCARGS2, Int32(clamping: pid)]
    var size = 0
    guard sysctl(&name, 3, nil, &size, nil, 0) == 0 else { return [] }
    var bytes = [UInt8](repeating: 0, count: size)
    return sysctl(&name, 3, &bytes, &size, nil, 0) == 0 ? Array(bytes.prefix(size)) : []
  }

  func responsible(for pid: Int) -> Int? {
    guard let found = Undocumented.responsible?(pid_t(clamping: pid)), found > 1 else { return nil }
    return Int(found)
  }

  func folders() -> [String] {
    [
      "/Applications", "\(NSHomeDirectory())/Applications", "/System/Applications",
      "/System/Library/CoreServices/Finder.app",
    ]
  }

  func open(_ bundlePath: String, file: String?, environment: [String: String], background: Bool) throws {
    let app = URL(fileURLWithPath: bundlePath)
    let configuration = NSWorkspace.OpenConfiguration()
    configuration.activates = !background
    configuration.environment = environment
    configuration.promptsUserIfNeeded = false
    // An app that is slow to start has not failed, and the server goes on to wait for its window.
    let error: Error? = awaiting(ms: 5000) { (finish: @escaping (Error?) -> Void) in
      if let file {
        NSWorkspace.shared.open([URL(fileURLWithPath: file)], withApplicationAt: app, configuration: configuration) {
          finish($1)
        }
      } else {
        NSWorkspace.shared.openApplication(at: app, configuration: configuration) { finish($1) }
      }
    }
    if let error { throw Failure(.activationFailed, "the system did not open the app: \(error.localizedDescription)") }
  }
}
