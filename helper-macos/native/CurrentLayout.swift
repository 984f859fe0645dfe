import Carbon
import Foundation

/// The text input sources end the process if they are asked on another thread.
@MainActor
func currentLayout() -> Layout? {
  guard let keys = TISCopyCurrentKeyboardLayoutInputSource()?.takeRetainedValue(),
    let table = TISGetInputSourceProperty(keys, kTISPropertyUnicodeKeyLayoutData),
    let source = TISCopyCurrentKeyboardInputSource()?.takeRetainedValue(),
    let kind = TISGetInputSourceProperty(source, kTISPropertyInputSourceType)
  else { return nil }
  // The properties belong to their sources.
  return withExtendedLifetime((keys, source)) { () -> Layout in
    let data = Unmanaged<CFData>.fromOpaque(table).takeUnretainedValue()
    let isLayout = CFEqual(Unmanaged<CFString>.fromOpaque(kind).takeUnretainedValue(), kTISTypeKeyboardLayout)
    return Layout(
      plain: layer(of: data, holding: 0), shifted: layer(of: data, holding: shiftKey),
      option: layer(of: data, holding: optionKey), command: layer(of: data, holding: cmdKey), isComposing: !isLayout)
  }
}

private func layer(of data: CFData, holding modifiers: Int) -> Layout.Layer {
  guard let bytes = CFDataGetBytePtr(data) else { return [:] }
  let table = UnsafeRawPointer(bytes).assumingMemoryBound(to: UCKeyboardLayout.self)
  let keyboard = UInt32(LMGetKbdType())
  var layer = Layout.Layer()
  for code in 0..<128 {
    var deadKeys: UInt32 = 0
    var length = 0
    var units = [UniChar](repeating: 0, count: 4)
    let status = UCKeyTranslate(
      table, UInt16(code), UInt16(kUCKeyActionDown), UInt32(modifiers >> 8), keyboard, 0, &deadKeys, 4, &length, &units)
    if status == 0 && length > 0 { layer[code] = String(decoding: units.prefix(length), as: UTF16.self) }
  }
  return layer
}
