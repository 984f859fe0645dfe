import { DebianRoot } from "./debian-root.ts";

export const swiftRoot = () =>
  DebianRoot.with("swift", ["swiftlang", "swiftlang-dev", "libc6-dev", "libstdc++-14-dev"]);
