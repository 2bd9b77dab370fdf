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
import time

ROOT = os.path.dirname(os.path.realpath(__file__))
RECIPE = os.path.join(ROOT, "pyproject.toml"), os.path.join(ROOT, "constraints.txt")
WINDOWS = sys.platform == "win32"
# An unzipped download is too deep for Windows' path limit. Not AppData: the Store's Python moves that deeper still.
INSTALL = os.environ.get("REFEREE_INSTALL") or os.path.join(os.path.expanduser("~"), ".sens-dessus-dessous")
VENV = os.path.join(os.path.abspath(INSTALL), "venv") if WINDOWS else os.path.join(ROOT, ".venv")
PYTHON = os.path.join(VENV, "Scripts", "python.exe") if WINDOWS else os.path.join(VENV, "bin", "python")
DOWNLOADS = os.path.join(VENV, "downloads")  # kept only until the set-up has gone to its end
LOG = VENV + ".log"

OLDEST_PYTHON, NEWEST_PYTHON = (3, 11), (3, 14)
# The oldest glibc or macOS for which torch, OpenVINO and OpenCV all publish wheels.
OLDEST_SYSTEM = {"linux x86_64": (2, 28), "linux aarch64": (2, 35), "macos arm64": (15,), "windows amd64": ()}
NEEDED_GIGABYTES = 3
LONGEST_WINDOWS_VENV = 259 - len("/Lib/site-packages/") - 167  # the limit, less the longest path in torch's wheel
# How pip, uv and venv word each cause. The first that fits is told.
CAUSES = (
    ("space", r"No space left|Errno 28|Disk quota|not enough space|WinError 112"),
    ("deep", r"Long Path|WinError 206"),
    ("certificate", r"CERTIFICATE_VERIFY_FAILED|invalid peer certificate"),
    ("damaged", r"DO NOT MATCH THE HASHES|BadZipFile|Wheel .* is invalid|incomplete-download"),
    ("locked", r"Permission denied|WinError (5|32|225)\b"),
    ("network", r"Retrying \(Retry\(total=0|Max retries|timed out|Connection ?(broken|reset|Error)|HTTP error"),
    ("unavailable", r"No matching distribution|ResolutionImpossible"),
)

SENTENCES = {
    "python": (
        "This is {0}. The referee needs standard Python 3.11 to 3.14. Start it with {1}, which downloads one.",
        "Ceci est {0}. Il faut à l'arbitre un Python standard, de 3.11 à 3.14. Lancez {1}, qui en télécharge un.",
    ),
    "system": (
        "This Python runs on {0}. The referee needs a 64-bit Python on Windows (x64), macOS 15 or later (Apple "
        "silicon), or Linux with glibc 2.28 or later (2.35 on Arm).",
        "Ce Python tourne sur {0}. Il faut à l'arbitre un Python 64 bits sous Windows (x64), macOS 15 ou plus (puce "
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
        "A library (see above) is not offered in the version that constraints.txt names. Check pip's settings, or "
        "get a newer copy of the referee.",
        "Une bibliothèque (voir plus haut) n'est pas proposée dans la version que demande constraints.txt. Vérifiez "
        "les réglages de pip, ou prenez une version plus récente de l'arbitre.",
    ),
    "waiting": ("Waiting for another set-up to end…", "Attente de la fin d'une autre installation…"),
    "installing": (
        "Installing the referee's libraries in {0}. This happens once, downloads 0.5 GB, and takes a few minutes…",
        "Installation des bibliothèques de l'arbitre dans {0} : une seule fois, 0,5 Go à télécharger, en quelques "
        "minutes…",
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
    try:  # OpenVINO and torch need these, and ship neither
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


def wait_for_turn(lock):  # type: (int) -> None
    """The system frees the lock when its holders end, however they do."""
    told = False
    while True:
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(lock, msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return
        except (BlockingIOError, PermissionError):
            if not told:
                tell("waiting")
            told = True
            time.sleep(0.2)


def succeeds(command, lock, silent=False):  # type: (list[str], int, bool) -> bool
    """Its errors go to the log. It shares the lock, since it goes on writing if this process is killed."""
    import subprocess

    output = subprocess.DEVNULL if silent else 2  # standard output is kept for the referee's JSON
    shared = () if WINDOWS else (lock,)
    environment = dict(os.environ, PIP_USER="0", PIP_DISABLE_PIP_VERSION_CHECK="1", PIP_NO_INPUT="1")
    with open(LOG, "wb") as log:
        return not subprocess.call(command, stdout=output, stderr=log, cwd=ROOT, env=environment, pass_fds=shared)


def give_up():  # type: () -> None
    """Shows how the last command ended, and names the cause."""
    import shutil

    errors = read(LOG)
    sys.stderr.write("".join(errors.splitlines(True)[-12:]))
    cause = next((cause for cause, words in CAUSES if re.search(words, errors)), "failed")
    if cause == "damaged":
        shutil.rmtree(DOWNLOADS, ignore_errors=True)
    sys.exit(say(cause, VENV, NEEDED_GIGABYTES))


def pip_install(arguments, lock, silent=False):  # type: (list[str], int, bool) -> bool
    options = ["--only-binary=:all:", "--constraint", "constraints.txt", "--cache-dir", DOWNLOADS]
    options += ["--no-warn-script-location"] + ([] if sys.stderr.isatty() else ["--quiet"])
    if not sys.dont_write_bytecode:  # Python then compiles the few modules that are used, which saves a minute
        options.append("--no-compile")
    return succeeds([PYTHON, "-I", "-X", "utf8", "-m", "pip", "install"] + options + arguments, lock, silent)


def installed(pattern):  # type: (str) -> list[str]
    libraries = "Lib" if WINDOWS else os.path.join("lib", "python*")
    return glob.glob(os.path.join(glob.escape(VENV), libraries, "site-packages", pattern))


def is_whole(dist_info):  # type: (str) -> bool
    import csv

    try:
        with open(os.path.join(dist_info, "RECORD"), encoding="utf-8", newline="") as file:
            sizes = {os.path.join(dist_info, "..", name): int(size) for name, _, size in csv.reader(file) if size}
        finished = os.path.exists(os.path.join(dist_info, "INSTALLER"))
        return finished and bool(sizes) and all(os.path.getsize(path) == size for path, size in sizes.items())
    except (OSError, ValueError, csv.Error):
        return False


def make_environment(lock):  # type: (int) -> None
    """Keeps what an earlier attempt finished. Half-written packages are forgotten, so that pip installs them again."""
    import shutil

    for dist_info in installed("*.dist-info"):
        if not is_whole(dist_info):
            shutil.rmtree(dist_info)
    probe = "import sys, importlib.metadata as m; m.version('pip'); assert {0} <= sys.version_info[:2] <= {1}"
    if fingerprint() and succeeds([PYTHON, "-I", "-c", probe.format(OLDEST_PYTHON, NEWEST_PYTHON)], lock, silent=True):
        return
    refuse_without_venv()
    if shutil.disk_usage(os.path.dirname(VENV)).free < NEEDED_GIGABYTES * 1e9:
        sys.exit(say("space", VENV, NEEDED_GIGABYTES))
    base_python = getattr(sys, "_base_executable", sys.executable)  # this process may come from the old environment
    if not succeeds([base_python, "-I", "-m", "venv", "--clear", VENV], lock):
        give_up()


def install_small_torch(lock):  # type: (int) -> None
    """On Linux the standard torch brings gigabytes of CUDA, of no use for converting a model once."""
    [version] = re.findall(r"^torch==([\d.]+)", read(RECIPE[1]), re.MULTILINE)
    if installed("torch-{0}*.dist-info".format(version)):
        return
    if pip_install(["--no-deps", "torch=={0}+cpu".format(version)], lock, silent=True):
        return  # pip's own sources had it
    if not pip_install(["uv"], lock):  # uv knows where PyTorch publishes its CPU builds
        give_up()
    options = ["--python", PYTHON, "--no-deps", "--no-cache", "--torch-backend=cpu", "torch==" + version]
    if not succeeds([PYTHON, "-I", "-m", "uv", "pip", "install"] + options, lock):
        tell("large")


def link_code():  # type: () -> None
    """Makes the environment import this very folder, even after a move or a copy. The line is ASCII, since older
    Pythons read it in the system's code page."""
    for link in installed("*sens_dessus_dessous*.pth"):
        if WINDOWS:
            line = "import sys; sys.path.append({0!a})\n".format(ROOT)
        else:
            line = os.path.relpath(ROOT, os.path.dirname(link)) + "\n"
        if read(link) != line:
            with open(link, "w") as file:
                file.write(line)


def install(purpose, lock):  # type: (str, int) -> None
    import shutil

    for path in glob.glob(os.path.join(glob.escape(VENV), "ready-*")):
        if path != stamp("app"):  # the app still works if the tests' tools cannot be had
            os.remove(path)
    make_environment(lock)
    tell("installing", VENV)
    if sys.platform == "linux":
        install_small_torch(lock)
    if not pip_install(["--editable", ".[dev]" if purpose == "test" else "."], lock):
        give_up()
    link_code()
    if sys.dont_write_bytecode:  # or else every start would compile our code again
        succeeds([PYTHON, "-m", "compileall", "api", "engine", "models", "verifier"], lock, silent=True)
    shutil.rmtree(DOWNLOADS, ignore_errors=True)
    for done in {"app", purpose}:
        open(stamp(done), "w").close()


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
        os.makedirs(os.path.dirname(VENV), exist_ok=True)
        with open(VENV + ".lock", "ab") as lock:
            wait_for_turn(lock.fileno())
            if not os.path.exists(stamp(purpose)):
                install(purpose, lock.fileno())
    except OSError as error:
        if error.errno == errno.ENOSPC:
            sys.exit(say("space", VENV, NEEDED_GIGABYTES))
        sys.exit(say("locked", VENV) if WINDOWS else say("folder", ROOT, error.strerror))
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
