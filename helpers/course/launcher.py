"""What start.py does. It runs before any install, so it uses only the standard library."""

import difflib
import hashlib
import importlib.util
import io
import os
import platform
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "installed.txt"  # written last, so that an interrupted install has none
STATE = VENV / "state"  # what Jupyter and others would otherwise keep in the home folder
REQUIREMENTS = ("pyproject.toml", "requirements.txt", "constraints.txt")
PIP_INSTALL = ("-m", "pip", "install", "--disable-pip-version-check")

HANDED_ON = ("copy", "download", "example", "export", "homework", "slides")  # to course/cli.py
COMMANDS = (*HANDED_ON, "check", "pytorch", "site", "test")
HAVE_THEIR_OWN_HELP = ("check", "copy", "example", "export", "homework", "slides", "test")
HELP = """\
Set up the course inside this folder, and then:

  python start.py [OPTIONS]        open the lessons. Options go to JupyterLab, as in --port 9000
  python start.py check [PATH]     mark your own answers, or those under a path
  python start.py copy DIR         copy the lessons to a folder, keeping any changes there
  python start.py download         fetch the models of lessons 29 and 32, to work offline later
  python start.py example DIR      write a made-up class, to try marking on
  python start.py export DIR       write a solved edition, slides, and an nbgrader course
  python start.py homework PY DIR  write a homework's notebooks, from its .py file
  python start.py pytorch          install PyTorch, which only lesson 31 needs
  python start.py site             build a website of the lessons and docs
  python start.py slides PATH      build slides again, after you edit a deck's Markdown
  python start.py test [OPTIONS]   test the library and every lesson. Options go to pytest

While JupyterLab is open, the last cell of lesson 00 shows your progress.
docs/running.md has more, and --help-all lists JupyterLab's own options."""

LINK = """\
# Written by start.py. It stands for the package in the course's folder.
import importlib.util, os, sys

path = os.path.normpath(os.path.join(os.path.dirname(__file__), {way!a}))
spec = importlib.util.spec_from_file_location("helpers", path)
sys.modules["helpers"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules["helpers"])
"""
# Signs in pip's log, the surest first. With no connection, it also finds no version of anything.
FAILURES = {
    r"No space left|Errno (28|122)\b|WinError 112": "The disk is full. Free about 1 GB.",
    r"Long Path support|WinError 206": "A path is too long. Move this folder somewhere shorter.",
    r"Permission denied|Access is denied|WinError (5|32)\]": (
        "A file could not be written. Close JupyterLab, pause any program that syncs this folder, "
        "and check that you may write to it."
    ),
    r"CERTIFICATE_VERIFY_FAILED": (
        "pip does not trust this network's certificate. Try another network or, with Python from "
        "python.org on a Mac, run its Install Certificates.command."
    ),
    r"(?i)connection error|Max retries exceeded|ProxyError|timed out|incomplete-?download": (
        "pip could not reach the packages. Check the internet connection, and any proxy."
    ),
    r"No matching distribution|ResolutionImpossible": (
        f"A package, named above, has no ready-made version for Python {platform.python_version()} "
        f"on {sysconfig.get_platform()}. Install a 64-bit Python 3.12, 3.13 or 3.14, delete the "
        "folder .venv, and start with that Python."
    ),
}

WINDOWS_PATH_LIMIT = 259
DEEPEST_FILE = 165  # characters that the longest installed path adds to this folder's


def main(arguments: list[str]) -> int:
    """Set up the course, run the command that the arguments name, and return its exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace", line_buffering=True)
    command = arguments[0] if arguments else ""
    asks_for_help = "-h" in arguments or "--help" in arguments
    if command == "help" or (asks_for_help and command not in HAVE_THEIR_OWN_HELP):
        print(HELP)
        return 0
    if arguments and (problem := unknown(command)):
        sys.exit(problem)
    try:
        set_up()
        if command == "test":
            return run_tests(arguments[1:])
        if command == "pytorch":
            return install_pytorch()
        if command == "site":
            return build_site()
        if command == "check":
            return check(arguments[1:])
        if command in HANDED_ON:
            return hand_over(["-P", "-m", "helpers.course", *arguments], Path.cwd())
        if failed := python("-m", "helpers.course", "copy", "work"):
            return failed
    except KeyboardInterrupt:
        sys.exit("\nStopped. Run the same command again to carry on.")
    except OSError as error:
        sys.exit(f"Could not set up the course: {error}\nIt needs a folder that you can write to.")
    first_lesson = "--LabApp.default_url=/lab/tree/00_start_here.ipynb"
    return hand_over(["-m", "jupyterlab", first_lesson, *arguments], ROOT / "work")


def unknown(first: str) -> str | None:
    """Say why a first argument is neither a command, nor an option or a file for JupyterLab."""
    is_file = any((ROOT / folder / first).exists() for folder in ("work", "notebooks"))
    is_option = first.startswith("-") and first.strip("-") not in COMMANDS
    if first in COMMANDS or is_file or is_option:
        return None
    near = difflib.get_close_matches(first.lower().strip("-"), COMMANDS, n=1)
    cure = f"Did you mean: python start.py {near[0]}" if near else f"\n{HELP}"
    return f"There is no command {first!r}, and no such file in work/.\n{cure}"


def run_tests(options: list[str]) -> int:
    """Run pytest on the library and the lessons, in parallel."""
    nbval = ["--nbval", "--nbval-current-env"]
    parallel = ["-n", "auto", "--maxprocesses", "4", "--dist", "loadfile"]
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # each worker has one core
    # On Linux, keep freed memory. In a virtual machine, new pages can cost more than the lessons.
    os.environ.setdefault("MALLOC_TRIM_THRESHOLD_", str(10**9))
    os.environ.setdefault("MALLOC_MMAP_THRESHOLD_", str(2**25))
    return hand_over(["-m", "pytest", *nbval, *parallel, *options], ROOT)


def check(arguments: list[str]) -> int:
    """Mark the student's own copies, unless the arguments begin with another path."""
    if not arguments or arguments[0].startswith("-"):
        if not (ROOT / "work").exists():
            sys.exit("There is nothing to check yet. Begin the lessons with: python start.py")
        arguments = [str(ROOT / "work"), *arguments]
    # With -P, no file in the current folder can be taken for a module that marking imports.
    return hand_over(["-P", "-m", "helpers.course", "check", *arguments], Path.cwd())


def install_pytorch() -> int:
    """Install PyTorch's build for processors. On Linux, pip's would bring gigabytes for GPUs."""
    pinned = ("--only-binary", ":all:", "-c", "constraints.txt")
    by_uv = ("-m", "uv", "pip", "install", "--no-cache", "--torch-backend", "cpu")
    if python(*PIP_INSTALL, "--no-cache-dir", *pinned, "uv") or python(*by_uv, *pinned, "torch"):
        sys.exit(
            "\nPyTorch was not installed, and the lines above say why. It needs the internet and "
            "about 1 GB.\nIf it has no version for this computer, do lesson 31 in Colab."
        )
    print("PyTorch is installed. If lesson 31 is open, restart its kernel.")
    return 0


def build_site() -> int:
    """Install Sphinx unless it is there, and build the website in site/."""
    stamp = VENV / "site-installed.txt"
    if not stamp.exists() or stamp.read_text(encoding="ascii") != fingerprint():
        failed = python(*PIP_INSTALL, "--no-cache-dir", "-c", "constraints.txt", "-e", ".[site]")
        if failed:
            return failed
        link_project()
        stamp.write_text(fingerprint(), encoding="ascii")
    options = ["-W", "-q", "-E", "-c", "docs/site", "-d", str(STATE / "sphinx" / "doctrees")]
    failed = python("-m", "sphinx", *options, ".", "site")
    if not failed:
        print(f"Open {ROOT / 'site' / 'index.html'}")
    return failed


def set_up() -> None:
    """Make the virtual environment and install the project, unless that is already done."""
    wanted = fingerprint()
    usable = has_usable_python()
    if usable and STAMP.exists() and STAMP.read_text(encoding="ascii") == wanted:
        return
    if problem := obstacle(ROOT, short_paths_only()):
        sys.exit(problem)
    print(f"Installing the course in {VENV}. This takes a few minutes, once.")
    if not usable:
        import venv

        venv.create(VENV, clear=True, symlinks=os.name != "nt")
    STAMP.unlink(missing_ok=True)
    forget_half_installed()
    log = VENV / "install.log"
    log.write_bytes(b"")
    wheels = ("--only-binary", ":all:", "--log", str(log), "-r", "requirements.txt")
    if python("-m", "ensurepip", quiet=True) or python(*PIP_INSTALL, *wheels):
        why = why_pip_failed(log.read_text(encoding="utf-8", errors="replace"))
        sys.exit(f"\nThe install did not finish. {why}\nThen run the same command again.")
    log.unlink()
    # numba makes training several times faster, but some systems have no ready-made version.
    if python(*PIP_INSTALL, "--only-binary", ":all:", "-c", "constraints.txt", "numba"):
        print("numba was not installed. The course works without it, and trains more slowly.")
    link_project()
    configure_jupyter()
    shutil.rmtree(STATE / "pip", ignore_errors=True)
    STAMP.write_text(wanted, encoding="ascii")


def configure_jupyter() -> None:
    """Write the course's settings for JupyterLab and IPython."""
    # JupyterLab's invitation to its news would cover a corner of the figures.
    overrides = VENV / "share" / "jupyter" / "lab" / "settings" / "overrides.json"
    overrides.parent.mkdir(parents=True, exist_ok=True)
    overrides.write_bytes(
        b'{"@jupyterlab/apputils-extension:notification": {"fetchNews": "false"}}'
    )
    # After a restart, a cell that is run before the imports should be explained too.
    startup = STATE / "ipython" / "profile_default" / "startup" / "course.py"
    startup.parent.mkdir(parents=True, exist_ok=True)
    startup.write_bytes(b'__import__("helpers.exercises")\n')


def link_project() -> None:
    """Make `helpers` importable through a small module, in the place of pip's .pth file.

    Python skips a .pth file that macOS has hidden, and before 3.13 on Windows it misreads accents.
    """
    for link in site_packages().glob("*word2vec_course*.pth"):
        link.unlink()
    way = os.path.relpath(ROOT / "helpers" / "__init__.py", site_packages())
    (site_packages() / "helpers.py").write_text(LINK.format(way=way), encoding="ascii")


def why_pip_failed(log: str) -> str:
    """Return advice that fits the log of a failed install."""
    for signs, cure in FAILURES.items():
        if re.search(signs, log):
            return cure
    return "The lines above say why."


def fingerprint() -> str:
    """Return a digest that changes when the requirements do, or when this folder moves."""
    parts = [os.fsencode(ROOT), *((ROOT / name).read_bytes() for name in REQUIREMENTS)]
    return hashlib.sha256(b"\0".join(parts)).hexdigest()


def has_usable_python() -> bool:
    """Say whether the virtual environment has a Python that runs and is new enough."""
    probe = "import sys; sys.exit(sys.version_info < (3, 11) or sys.prefix == sys.base_prefix)"
    return PYTHON.exists() and python("-I", "-c", probe, quiet=True) == 0


def obstacle(root: Path, short_paths: bool) -> str | None:
    """Say why an install here would fail, before it starts."""
    if not all(map(importlib.util.find_spec, ("venv", "ensurepip"))):
        return (
            "This Python lacks its venv module, which the course needs. On Debian or Ubuntu, run\n"
            f"    sudo apt install python3.{sys.version_info.minor}-venv\n"
            "Elsewhere, install Python from https://www.python.org/downloads/. Then start again."
        )
    room = WINDOWS_PATH_LIMIT - DEEPEST_FILE
    if short_paths and len(str(root)) > room:
        return (
            f"The path of this folder has {len(str(root))} characters, and Windows leaves room for "
            f"{room}:\n    {root}\nMove it somewhere shorter, such as C:\\word2vec-course, and "
            "start again."
        )
    return None


def short_paths_only() -> bool:
    """Say whether this is Windows with its limit on a path's length switched on."""
    if sys.platform == "win32":
        import winreg

        settings = r"SYSTEM\CurrentControlSet\Control\FileSystem"
        try:
            with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, settings) as key:
                return not winreg.QueryValueEx(key, "LongPathsEnabled")[0]
        except OSError:
            return True
    return False


def site_packages() -> Path:
    """Return the virtual environment's folder of installed packages."""
    return next(VENV.glob("Lib/site-packages" if os.name == "nt" else "lib/*/site-packages"))


def forget_half_installed() -> None:
    """Delete pip's record of any package whose install was interrupted, so that it tries again.

    pip writes the file INSTALLER last, so a record without one is unfinished.
    """
    for record in site_packages().glob("*.dist-info"):
        if not (record / "INSTALLER").exists():
            shutil.rmtree(record)


def environment() -> dict[str, str]:
    """Return the variables that keep every install, setting and cache inside this folder.

    Only downloads go elsewhere, if the reader has named a folder for them.
    """
    leads_outside = ("PYTHONHOME", "PYTHONPATH", "PIP_TARGET", "PIP_PREFIX", "PIP_ROOT")
    folders = {
        "HF_HOME": "huggingface",
        "IPYTHONDIR": "ipython",
        "JUPYTER_CONFIG_DIR": "jupyter/config",
        "JUPYTER_DATA_DIR": "jupyter/data",
        "JUPYTER_RUNTIME_DIR": "jupyter/runtime",
        "MPLCONFIGDIR": "matplotlib",
        "NPM_CONFIG_CACHE": "npm",  # JupyterLab asks npm, if there is one, and npm keeps a log
        "PIP_CACHE_DIR": "pip",
    }
    downloads = os.environ.get("WORD2VEC_COURSE_CACHE") or STATE / "downloads"
    return {
        **{name: value for name, value in os.environ.items() if name not in leads_outside},
        **{name: str(STATE / folder) for name, folder in folders.items()},
        "JUPYTER_PREFER_ENV_PATH": "1",
        "PATH": f"{PYTHON.parent}{os.pathsep}{os.environ.get('PATH', '')}",
        "PIP_USER": "0",
        "PYTHONUTF8": "1",
        "VIRTUAL_ENV": str(VENV),
        "WORD2VEC_COURSE_CACHE": str(Path(downloads).expanduser().absolute()),
    }


def python(*arguments: str, quiet: bool = False) -> int:
    """Run the virtual environment's Python, and return its exit status."""
    output = subprocess.DEVNULL if quiet else None
    return subprocess.call([PYTHON, *arguments], cwd=ROOT, env=environment(), stdout=output)


def hand_over(arguments: list[str], folder: Path) -> int:
    """Run the last program, and let it be the one that answers Ctrl+C."""
    command = [str(PYTHON), *arguments]
    if os.name == "posix":
        os.chdir(folder)
        os.execve(PYTHON, command, environment())
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command, cwd=folder, env=environment())


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
