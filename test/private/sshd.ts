// An sshd to run as a plain program. Installing its package would start a service, so that is only unpacked.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { execa } from "execa";
import { checkout } from "../rig/index.ts";

const folder = join(checkout, ".tools/openssh-server");

// Arch has it in the client's package, and starts nothing.
const unpacking = `
if command -v apt-get; then
  apt-get download openssh-server $(apt-cache depends openssh-server | sed -nE 's/^ *Depends: (libwrap0|libwtmpdb0)$/\\1/p')
  for each in *.deb; do dpkg-deb --extract "$each" .; done
else
  dnf download openssh-server
  for each in *.rpm; do rpm2archive - <"$each" | tar xz; done
fi`;

async function unpack() {
  mkdirSync(dirname(folder), { recursive: true });
  const draft = mkdtempSync(`${folder}.draft-`);
  try {
    await execa("sh", ["-ec", unpacking], { cwd: draft });
    renameSync(draft, folder);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

/** The system's own where it has one. */
export async function findSshd() {
  if (existsSync("/usr/sbin/sshd")) return { program: "/usr/sbin/sshd", config: [], env: {} };
  if (!existsSync(folder)) await unpack();
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  const named = (name: RegExp) => files.filter((file) => name.test(basename(file)));
  return {
    program: files.find((file) => file.endsWith("bin/sshd")),
    // Later versions are several programs.
    config: [
      ...named(/^sshd-session$/).map((file) => `SshdSessionPath "${file}"`),
      ...named(/^sshd-auth$/).map((file) => `SshdAuthPath "${file}"`),
    ],
    env: {
      LD_LIBRARY_PATH: named(/^lib.*\.so/)
        .map(dirname)
        .join(":"),
    },
  };
}
