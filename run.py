#!/usr/bin/env python3
# -*- coding: utf-8 -*-
"""Sets the referee up in an environment of its own, and runs it.

    python3 run.py                  start the app
    python3 run.py ARGS             run `referee ARGS`
    python3 run.py test [ARGS]      run `pytest ARGS` in this folder
    python3 run.py --check-python   end with status 0 if this Python will do, for the launchers

Even Python 2 must be able to parse this file, to be told that it is too old: hence the type comments and no f-strings.
"""

import errno
import glob
import hashlib
import locale
import os
import re
import sys

ROOT = os.path.dirname(os.path.realpath(__file__))
RECIPE = os.path.join(ROOT, "pyproject.toml"), os.path.join(ROOT, "constraints.txt")
WINDOWS = sys.platform == "win32"
# Not AppData on Windows: the Store's Python moves that to a long path.
INSTALL = os.environ.get("REFEREE_INSTALL") or os.path.join(os.path.expanduser("~"), ".sens-dessus-dessous")
# On Windows an unzipped download lies too deep for the path limit. On a Mac it may lie in iCloud, which would upload
# the environment and mark its .pth file as hidden, so that Python skips it.
IS_OUTSIDE = WINDOWS or sys.platform == "darwin"
VENV = os.path.join(os.path.abspath(INSTALL), "venv") if IS_OUTSIDE else os.path.join(ROOT, ".venv")
PYTHON_INSIDE = os.path.join("Scripts", "python.exe") if WINDOWS else os.path.join("bin", "python")
PYTHON = os.path.join(VENV, PYTHON_INSIDE)
DOWNLOADS = os.path.join(VENV, "downloads")  # uv's cache, kept only until the set-up has gone to its end

OLDEST_PYTHON, NEWEST_PYTHON = (3, 11), (3, 14)
# The oldest glibc or macOS for which every pinned library has a wheel.
OLDEST_SYSTEM = {"linux x86_64": (2, 28), "linux aarch64": (2, 35), "macos arm64": (14,), "windows amd64": ()}
NEEDED_GIGABYTES = 2
LONGEST_WINDOWS_VENV = 259 - len("/Lib/site-packages/") - 167  # the limit, less the longest path in any wheel
# How pip, uv and venv word each cause. The first that fits is told.
CAUSES = (
    ("space", r"No space left|Errno 28|Disk quota|not enough space|(WinError|os error) 112"),
    ("deep", r"Long Path|(WinError|os error) 206"),
    ("certificate", r"CERTIFICATE_VERIFY_FAILED|invalid peer certificate|UnknownIssuer"),
    ("damaged", r"DO NOT MATCH THE HASHES|Hash mismatch|BadZipFile|Wheel .* is invalid|Failed to extract"),
    ("locked", r"Permission denied|(WinError|os error) (5|32|225)\b"),
    ("network", r"Retry\(total=0|Max retries|timed out|Connection ?(broken|reset|Error)|HTTP error|Failed to fetch"),
    ("unavailable", r"No matching distribution|No solution found"),
)

SENTENCES = {
    "python": (
        "This is {0}. The referee needs standard Python 3.11 to 3.14. Start it with {1}, which downloads one.",
        "Ceci est {0}. Il faut à l'arbitre un Python standard, de 3.11 à 3.14. Lancez {1}, qui en télécharge un.",
    ),
    "system": (
        "This Python runs on {0}. The referee needs a 64-bit Python on Windows (x64), macOS 14 or later (Apple "
        "silicon), or Linux with glibc 2.28 or later (2.35 on Arm).",
        "Ce Python tourne sur {0}. Il faut à l'arbitre un Python 64 bits sous Windows (x64), macOS 14 ou plus (puce "
        "Apple), ou Linux avec glibc 2.28 ou plus (2.35 sur Arm).",
    ),
    "incomplete": (
        "{0} is missing. Unzip the whole folder, and start again from there.",
        "Il manque {0}. Décompressez tout le dossier, puis relancez depuis celui-ci.",
    ),
    "runtime": (
        "Microsoft's Visual C++ runtime is missing. Install https://aka.ms/vc14/vc_redist.x64.exe and start again.",
        "Il manque le composant Visual C++ de Microsoft. Installez https://aka.ms/vc14/vc_redist.x64.exe puis "
        "relancez.",
    ),
    "deep": (
        "The path {0} is too long for Windows. Run “setx REFEREE_INSTALL C:\\referee”, and start again in a new "
        "window.",
        "Le chemin {0} est trop long pour Windows. Lancez « setx REFEREE_INSTALL C:\\referee », puis relancez dans "
        "une nouvelle fenêtre.",
    ),
    "venv": (
        "This Python lacks venv or ensurepip. On Debian or Ubuntu, run: sudo apt install python{0}-venv",
        "Il manque venv ou ensurepip à ce Python. Sous Debian ou Ubuntu, lancez : sudo apt install python{0}-venv",
    ),
    "folder": (
        "Cannot set up in {0} ({1}). Move this folder to one of your own, on this computer's disk.",
        "Installation impossible dans {0} ({1}). Déplacez ce dossier chez vous, sur le disque de l'ordinateur.",
    ),
    "space": (
        "The set-up needs {1} GB free for {0}. Make room, and start again.",
        "L'installation demande {1} Go libres pour {0}. Faites de la place, puis relancez.",
    ),
    "certificate": (
        "A secure connection was refused. Check the computer's date, or try another network: schools, offices and "
        "some antivirus programs intercept downloads.",
        "Une connexion sécurisée a été refusée. Vérifiez la date de l'ordinateur, ou changez de réseau : écoles, "
        "entreprises et certains antivirus interceptent les téléchargements.",
    ),
    "damaged": (
        "A download was cut short or damaged. Start again.",
        "Un téléchargement est arrivé incomplet ou abîmé. Relancez.",
    ),
    "locked": (
        "A file in {0} cannot be written. Close the referee's other windows, let any antivirus finish, and start "
        "again.",
        "Impossible d'écrire un fichier dans {0}. Fermez les autres fenêtres de l'arbitre, laissez finir "
        "l'antivirus, puis relancez.",
    ),
    "network": (
        "The libraries could not be downloaded. Check the internet connection, and start again.",
        "Les bibliothèques n'ont pas pu être téléchargées. Vérifiez la connexion à internet, puis relancez.",
    ),
    "unavailable": (
        "A library (see above) is not offered in the version that constraints.txt names. Check the settings of pip "
        "and uv, or get a newer copy of the referee.",
        "Une bibliothèque (voir plus haut) n'est pas proposée dans la version que demande constraints.txt. Vérifiez "
        "les réglages de pip et d'uv, ou prenez une version plus récente de l'arbitre.",
    ),
    "installing": (
        "Installing the referee's libraries in {0}. This happens once, downloads 0.3 GB, and takes a minute or two…",
        "Installation des bibliothèques de l'arbitre dans {0} : une seule fois, 0,3 Go à télécharger, en une ou "
        "deux minutes…",
    ),
    "large": (
        "PyTorch's small build is out of reach. Trying the standard one, a download of about 3 GB…",
        "La version légère de PyTorch est inaccessible. Essai de la version standard, d'environ 3 Go…",
    ),
    "failed": (
        "The set-up failed (see above). Start again. If it fails again, delete {0} first.",
        "L'installation a échoué (voir plus haut). Relancez. Si elle échoue encore, supprimez d'abord {0}.",
    ),
    "interrupted": ("Stopped. Start again to finish the set-up.", "Arrêt. Relancez pour terminer l'installation."),
}


def say(key, *values):  # type: (str, object) -> str
    """In the language of `--language`, or else the system's."""
    asked = " ".join(sys.argv[1:]).replace("--language=", "--language ").partition("--language ")[2]
    names = [asked] + [os.environ.get(name, "") for name in ("LC_ALL", "LC_MESSAGES", "LANG", "LANGUAGE")]
    name = next((name for name in names if name), "") or locale.setlocale(locale.LC_CTYPE)
    return SENTENCES[key][name.lower().startswith("fr")].format(*values)


def tell(key, *values):  # type: (str, object) -> None
    sys.stderr.write(say(key, *values) + "\n")
    sys.stderr.flush()


def refuse_unsupported():  # type: () -> None
    import platform
    import sysconfig

    kind = "free-threaded Python" if sysconfig.get_config_var("Py_GIL_DISABLED") else platform.python_implementation()
    if kind != "CPython" or not OLDEST_PYTHON <= sys.version_info[:2] <= NEWEST_PYTHON:
        launcher = "start-windows.bat" if WINDOWS else "start-macos.command"
        sys.exit(say("python", kind.replace("CPython", "Python") + " " + platform.python_version(), launcher))
    system, machine, release = platform.system().lower(), platform.machine().lower(), ""
    if system == "windows":  # what counts is Python's own build: an x64 one also runs on Arm
        machine = sysconfig.get_platform().replace("win-", "")
    elif system == "darwin":
        system, release = "macos", platform.mac_ver()[0]
    elif system == "linux":
        library, release = platform.libc_ver()
        system, release = ("linux", release) if library == "glibc" else ("linux without glibc", "")
    name = system + " " + machine + ("" if sys.maxsize > 2**32 else " 32-bit")
    version = tuple(int(part) for part in release.split(".") if part.isdigit())
    # To a Python built with old tools, every recent macOS says that it is 10.16.
    if name not in OLDEST_SYSTEM or (version < OLDEST_SYSTEM[name] and release != "10.16"):
        sys.exit(say("system", name + (release and (", glibc " if system == "linux" else ", version ") + release)))


def refuse_without_venv():  # type: () -> None
    import importlib.util

    if not (importlib.util.find_spec("venv") and importlib.util.find_spec("ensurepip")):
        sys.exit(say("venv", "{0}.{1}".format(*sys.version_info)))


def refuse_unready_windows():  # type: () -> None
    import ctypes

    if len(VENV) > LONGEST_WINDOWS_VENV:
        sys.exit(say("deep", VENV))
    try:  # OpenVINO needs these, and ships neither
        ctypes.CDLL("msvcp140.dll")
        ctypes.CDLL("msvcp140_atomic_wait.dll")
    except OSError:
        sys.exit(say("runtime"))


def read(path):  # type: (str) -> str
    with open(path, encoding="utf-8", errors="replace") as file:
        return file.read()


def fingerprint():  # type: () -> str
    """Changes with the recipe and with the Python under the environment, but not with the folder's place."""
    content = "".join(map(read, RECIPE)).encode()
    try:
        with open(os.path.join(VENV, "pyvenv.cfg"), "rb") as file:
            home = next(line for line in file if line.startswith(b"home")).partition(b"=")[2].strip()
    except (OSError, StopIteration):
        return ""
    if not (os.path.isdir(home) and os.path.exists(PYTHON)):
        return ""
    interpreter = os.path.basename(os.path.realpath(PYTHON))  # an upgrade of the system can change a link's target
    return hashlib.sha256(content + os.fsencode(interpreter)).hexdigest()[:16]


def stamp(purpose):  # type: (str) -> str
    """The file whose presence says that the set-up went to its end."""
    return os.path.join(VENV, "ready-{0}-{1}".format(purpose, fingerprint()))


def errors_of(command, shown=True):  # type: (list[str], bool) -> str | None
    """None if it succeeds. All that it prints goes to standard error, which leaves the output to the referee's JSON."""
    import subprocess

    patient = {"UV_HTTP_TIMEOUT": "180"}  # uv's own 30 s is short for a slow line
    environment = dict(patient, **dict(os.environ, PIP_USER="0", PIP_DISABLE_PIP_VERSION_CHECK="1", PIP_NO_INPUT="1"))
    lines = []
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, cwd=ROOT, env=environment) as step:
        for line in step.stdout or ():
            lines.append(line.decode("utf-8", "replace"))
            if shown:
                sys.stderr.write(lines[-1])
    return "".join(lines) if step.returncode else None


def run_step(command):  # type: (list[str]) -> None
    """If it fails, the set-up ends and names the cause."""
    errors = errors_of(command)
    if errors is not None:
        cause = next((cause for cause, words in CAUSES if re.search(words, errors)), "failed")
        sys.exit(say(cause, VENV, NEEDED_GIGABYTES))


def installed(pattern):  # type: (str) -> list[str]
    libraries = "Lib" if WINDOWS else os.path.join("lib", "python*")
    return glob.glob(os.path.join(glob.escape(VENV), libraries, "site-packages", pattern))


def install_small_torch(pip, uv_install):  # type: (list[str], list[str]) -> None
    """The tests compare our networks with torch's. On Linux its standard build brings gigabytes of CUDA."""
    [version] = re.findall(r"^torch==([\d.]+)", read(RECIPE[1]), re.MULTILINE)
    if installed("torch-{0}*.dist-info/INSTALLER".format(version)):
        return
    from_pips_sources = pip + ["--python", PYTHON, "install", "--no-compile", "--no-deps", "torch==" + version + "+cpu"]
    from_pytorch = uv_install + ["--no-deps", "--torch-backend=cpu", "torch==" + version]
    if errors_of(from_pips_sources, shown=False) is not None and errors_of(from_pytorch) is not None:
        tell("large")


def link_code():  # type: () -> None
    """Makes the environment import this very folder, even after a move or a copy. The line is ASCII, since older
    Pythons read it in the system's code page."""
    for link in installed("*sens_dessus_dessous*.pth"):
        if IS_OUTSIDE:
            line = "import sys; sys.path.append({0!a})\n".format(ROOT)
        else:
            line = os.path.relpath(ROOT, os.path.dirname(link)) + "\n"
        if read(link) != line:
            with open(link, "w") as file:
                file.write(line)


def install(purpose, scratch):  # type: (str, str) -> None
    """pip fetches uv into `scratch`, and uv does the rest. It locks the environment against a second copy of this
    script, and keeps its downloads for the next try."""
    base_python = getattr(sys, "_base_executable", sys.executable)  # this process may come from the old environment
    pip, uv = ([os.path.join(scratch, PYTHON_INSIDE), "-I", "-X", "utf8", "-m", tool] for tool in ("pip", "uv"))
    uv += ["--cache-dir", DOWNLOADS, "--system-certs", "--no-python-downloads"]
    pinned = ["--only-binary=:all:", "--constraint", "constraints.txt"]
    run_step([base_python, "-I", "-m", "venv", scratch])
    run_step(pip + ["install", "--quiet", "--no-cache-dir"] + pinned + ["uv"])

    if not fingerprint():
        run_step(uv + ["venv", "--quiet", "--allow-existing", "--python", base_python, VENV])
    uv_install = uv + ["pip", "install", "--python", PYTHON] + pinned
    for dist_info in installed("*.dist-info"):
        if not os.path.exists(os.path.join(dist_info, "INSTALLER")):  # it is written last, so this one was cut off
            uv_install += ["--reinstall-package", os.path.basename(dist_info).partition("-")[0]]
    if purpose == "test" and sys.platform == "linux":
        install_small_torch(pip, uv_install)
    compiled = ["--compile-bytecode"] if sys.dont_write_bytecode else []  # or else every start would compile again
    # pip is for the commands that the referee's messages suggest.
    run_step(uv_install + compiled + ["pip", "--editable", ".[dev]" if purpose == "test" else "."])
    link_code()
    if compiled:
        errors_of([PYTHON, "-m", "compileall", "api", "engine", "models", "verifier"], shown=False)
    for done in {"app", purpose}:
        open(stamp(done), "w").close()
    errors_of(uv + ["cache", "clean"], shown=False)


def make_room():  # type: () -> None
    """Leaves the environment's folder there, with nothing in it that is out of date."""
    import shutil

    if not fingerprint():
        os.makedirs(os.path.dirname(VENV), exist_ok=True)
        if os.path.exists(os.path.join(VENV, "pyvenv.cfg")):  # its Python is gone
            shutil.rmtree(VENV)
        if shutil.disk_usage(os.path.dirname(VENV)).free < NEEDED_GIGABYTES * 1e9:
            sys.exit(say("space", VENV, NEEDED_GIGABYTES))
    os.makedirs(VENV, exist_ok=True)
    for path in glob.glob(os.path.join(glob.escape(VENV), "ready-*")):
        if path not in (stamp("app"), stamp("test")):
            os.remove(path)


def set_up(purpose):  # type: (str) -> None
    for path in RECIPE:
        if not os.path.isfile(path):
            sys.exit(say("incomplete", path))
    if sys.version_info[:2] < OLDEST_PYTHON:
        refuse_unsupported()
    try:
        link_code()
        if os.path.exists(stamp(purpose)):
            return
        refuse_unsupported()
        if WINDOWS:
            refuse_unready_windows()
        refuse_without_venv()
        import tempfile

        make_room()
        with tempfile.TemporaryDirectory(dir=VENV) as scratch:  # the system's own may forbid running programs
            tell("installing", VENV)
            install(purpose, scratch)
    except OSError as error:
        if error.errno == errno.ENOSPC:
            sys.exit(say("space", VENV, NEEDED_GIGABYTES))
        sys.exit(say("locked", VENV) if IS_OUTSIDE else say("folder", ROOT, error.strerror))
    except KeyboardInterrupt:
        tell("interrupted")
        sys.exit(130)


def become(command):  # type: (list[str]) -> None
    if sys.platform == "win32":  # its exec would give the prompt back at once, and lose the exit status
        import signal
        import subprocess

        signal.signal(signal.SIGINT, lambda number, frame: None)  # Ctrl+C reaches the referee too, which answers it
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


def main(arguments):  # type: (list[str]) -> None
    if arguments == ["--check-python"]:
        refuse_unsupported()
        refuse_without_venv()
    elif arguments[:1] == ["test"]:
        set_up("test")
        os.chdir(ROOT)
        become([PYTHON, "-m", "pytest"] + arguments[1:])
    else:
        set_up("app")
        become([PYTHON, "-P", "-m", "api.cli.main"] + arguments)  # -P: the user's folder may hold an `api` of its own


if __name__ == "__main__":
    main(sys.argv[1:])
