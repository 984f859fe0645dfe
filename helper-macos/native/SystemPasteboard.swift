import AppKit

/// Gives an item's content when someone asks for it, which is how a paste shows.
private final class Provider: NSObject, NSPasteboardItemDataProvider {
  private let clipping: Clipping
  private let fetched: () -> Void

  init(_ clipping: Clipping, fetched: @escaping () -> Void) {
    self.clipping = clipping
    self.fetched = fetched
    super.init()
  }

  func pasteboard(
    _ pasteboard: NSPasteboard?, item: NSPasteboardItem, provideDataForType type: NSPasteboard.PasteboardType
  ) {
    if let format = clipping.first(where: { $0.type == type.rawValue }) { _ = item.setData(format.data, forType: type) }
    fetched()
  }
}

/// On the main thread alone, which the system's check of pasteboard privacy insists on.
final class SystemPasteboard: Pasteboard {
  private let providers = Guarded<[Provider]>([])

  func changeCount() -> Int {
    fromMain { NSPasteboard.general.changeCount } ?? 0
  }

  func types() -> [String] {
    fromMain { NSPasteboard.general.types?.map { $0.rawValue } } ?? []
  }

  func read() -> [Clipping]? {
    fromMain { () -> [Clipping]? in
      guard let items = NSPasteboard.general.pasteboardItems else { return nil }
      let clippings = items.map { (item: NSPasteboardItem) -> Clipping in
        item.types.compactMap { type in item.data(forType: type).map { (type: type.rawValue, data: $0) } }
      }
      return clippings.contains { $0.isEmpty } ? nil : clippings
    }
  }

  func write(_ items: [Clipping]) -> Int {
    fromMain { () -> Int? in
      // Nothing tells whether the person's copy was meant for this Mac alone, so none is sent to their other devices.
      _ = NSPasteboard.general.prepareForNewContents(with: .currentHostOnly)
      return put(items.map(pasteboardItem))
    } ?? 0
  }

  func offer(_ items: [Clipping], markers: [String], fetched: @escaping () -> Void) -> Int {
    let providers = self.providers
    return fromMain { () -> Int? in
      _ = NSPasteboard.general.prepareForNewContents(with: .currentHostOnly)
      providers.value = items.map { Provider($0, fetched: fetched) }
      let made = zip(items, providers.value).map { (clipping: Clipping, provider: Provider) -> NSPasteboardItem in
        let item = pasteboardItem(markers.map { (type: $0, data: Data()) })
        _ = item.setDataProvider(provider, forTypes: clipping.map { NSPasteboard.PasteboardType($0.type) })
        return item
      }
      return put(made)
    } ?? 0
  }
}

private func pasteboardItem(_ clipping: Clipping) -> NSPasteboardItem {
  let item = NSPasteboardItem()
  for format in clipping { _ = item.setData(format.data, forType: NSPasteboard.PasteboardType(format.type)) }
  return item
}

private func put(_ items: [NSPasteboardItem]) -> Int {
  if !items.isEmpty && !NSPasteboard.general.writeObjects(items) { report("cannot write to the clipboard") }
  return NSPasteboard.general.changeCount
}
