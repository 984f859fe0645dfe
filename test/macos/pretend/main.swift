import Foundation

let system = PretendSystem()
system.link.listen()
live(
  Parts(
    accessibility: system, desktop: system, programs: system, input: system, pasteboard: system, camera: system,
    watcher: system, overlay: system, permissions: system))
while true { sleep(3600) }
