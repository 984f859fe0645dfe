"""What turns each toolkit's accessibility on as an app starts, and what an app that has none is lacking."""

import os
import re
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

_JAVA_WRAPPER = Path("/usr/share/java/java-atk-wrapper.jar")
_JAVA_OPTIONS = (
    f"-Xbootclasspath/a:{_JAVA_WRAPPER} -Djavax.accessibility.assistive_technologies=org.GNOME.Accessibility.AtkWrapper"
)
_SYSTEM_JAVA = re.compile(rb"(?m)^\s*(exec\s+)?(run_java|java|/usr/bin/java)\s")
_GTK2_MODULES = ("gail", "atk-bridge")
_RESTART = "once the person has closed it and activate_app has started it"


def switched_on(env: Mapping[str, str], command: Sequence[str]) -> dict[str, str]:
    """The environment for a program that is about to be started with this command line."""
    modules = dict.fromkeys([*filter(None, env.get("GTK_MODULES", "").split(":")), *_GTK2_MODULES])
    found = {name: value for name, value in env.items() if name != "NO_AT_BRIDGE"}
    found |= {"QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1", "GNOME_ACCESSIBILITY": "1", "GTK_MODULES": ":".join(modules)}
    options = env.get("JAVA_TOOL_OPTIONS", "")
    if "assistive_technologies" not in options and _runs_wrapped_java(env, command[0]):
        found["JAVA_TOOL_OPTIONS"] = f"{options} {_JAVA_OPTIONS}".strip()
    return found


def _runs_wrapped_java(env: Mapping[str, str], program: str) -> bool:
    """A runtime that is told to load the wrapper and cannot does not start, as one that comes with an app would not."""

    def resolved(name: str) -> Path:
        return Path(os.path.realpath(shutil.which(name, path=env.get("PATH")) or "/"))

    launcher = resolved(program)
    if launcher.name == "java":
        java = launcher
    elif launcher.is_relative_to("/usr") and _calls_system_java(launcher):
        java = resolved(f"{env['JAVA_HOME']}/bin/java" if env.get("JAVA_HOME") else "java")
    else:
        return False
    return _JAVA_WRAPPER.exists() and (java.parent.parent / "lib/libatk-wrapper.so").exists()


def _calls_system_java(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(16_384)
    return start.startswith(b"#!") and _SYSTEM_JAVA.search(start) is not None


def why_treeless(files: set[str] | None) -> str | None:
    """From the names of the files that an app has loaded. None if it has what it takes, and may yet show a tree."""
    if files is None:
        return "It runs on another machine, or keeps to itself."

    def loaded(*starts: str) -> bool:
        return any(name.startswith(starts) for name in files)

    if loaded("libawt_xawt.") and not loaded("libatk-wrapper."):
        return f"A Java app has one {_RESTART}, on the system's Java with the package libatk-wrapper-java-jni."
    if loaded("libgtk-x11-2.") and not (loaded("libgail.") and loaded("libatk-bridge.")):
        return f"A GTK 2 app has one {_RESTART}, with the packages libgail-common and libatk-adaptor."
    if loaded("libtk8.", "libtk9.0", "libtcl9tk9.0"):
        return "No Tk app has one."
    if not loaded("libatk-bridge", "libatk-wrapper.", "libgtk-4.", "libQt5Gui.", "libQt6Gui."):
        return "Its toolkit has no accessibility."
    return None
