// A real Flatpak, built on the spot with no remote.
import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { checkout, python, type Desktop } from "../../scripts/desktop/desktop.ts";

const runtime = "org.example.Host";

/**
 * Installs the GTK 3 form under each id, for the desktop's user. The runtime is only links to this system's own
 * programs and libraries, which Flatpak shows under /run/host.
 */
export async function installFlatpaks(desktop: Pick<Desktop, "home" | "run" | "write">, names: Record<string, string>) {
  const flatpak = (...args: string[]) => desktop.run("flatpak", args);
  const arch = (await flatpak("--default-arch")).trim();
  const repository = join(desktop.home, "flatpak/repository");
  const folder = (id: string, ...inside: string[]) => join(desktop.home, "flatpak", id, ...inside);

  desktop.write(`flatpak/${runtime}/metadata`, `[Runtime]\nname=${runtime}\n`);
  for (const part of ["files", "usr"]) mkdirSync(folder(runtime, part));
  for (const part of ["bin", "lib", "lib64", "libexec", "share"]) {
    symlinkSync(`/run/host/usr/${part}`, folder(runtime, "usr", part));
  }
  desktop.write(`flatpak/${runtime}/usr/etc/fonts/fonts.conf`, "<fontconfig><dir>/run/host/fonts</dir></fontconfig>");
  await flatpak("build-export", "--runtime", "--disable-fsync", repository, folder(runtime));

  for (const [id, name] of Object.entries(names)) {
    desktop.write(
      `flatpak/${id}/metadata`,
      `[Application]\nname=${id}\nruntime=${runtime}/${arch}/master\ncommand=${python}\n` +
        "[Context]\nshared=ipc;\nsockets=fallback-x11;wayland;\nfilesystems=host-os:ro;\n",
    );
    desktop.write(
      `flatpak/${id}/export/share/applications/${id}.desktop`,
      `[Desktop Entry]\nType=Application\nName=${name}\nExec=${python} -B /app/gtk3.py --title ${name}\n`,
    );
    for (const file of ["gtk3.py", "gtk_form.py", "witness.py"]) {
      cpSync(join(checkout, "test/fixtures", file), folder(id, "files", file));
    }
    await flatpak("build-export", "--disable-fsync", repository, folder(id));
  }
  await flatpak("remote-add", "--user", "--no-gpg-verify", "here", repository);
  await flatpak("install", "--user", "--noninteractive", "here", ...Object.keys(names));
}
