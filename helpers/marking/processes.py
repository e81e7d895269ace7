"""Giving each answer a process of its own, so that a crash or an endless wait costs no other."""

import contextlib
import dataclasses
import json
import os
import queue
import select
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import psutil

from helpers.kernel.threads import THREAD_SETTINGS
from helpers.marking import confinement, probe, worker
from helpers.marking.marks import Mark
from helpers.marking.scripts import Script

MOST_SECONDS = 20.0  # for all of an answer's cases, and what it depends on
MOST_BYTES = 10**9
FORKS = sys.platform == "linux"  # which saves loading NumPy for each answer

_START = "import sys; sys.path.append({!r}); from helpers.marking.worker import main; main()"
# What Python needs to start. The rest of a teacher's environment may hold their passwords.
_PASSED_ON = (
    *("PATH", "PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE", "HOME", "APPDATA", "SYSTEMROOT"),
    *("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"),
)

Ended = Callable[[], bool]  # waits a moment, and says whether the process has ended


class CannotStart(OSError):
    """No student's code has run, so no student should lose a mark."""


class Workers:
    """Runs jobs, from any number of threads, until it is closed."""

    def __init__(self, confined: bool) -> None:
        self.confined = confined
        self.stop = threading.Event()
        self._idle: queue.SimpleQueue[subprocess.Popen[bytes]] = queue.SimpleQueue()

    def close(self) -> None:
        while not self._idle.empty():
            with self._idle.get() as server:
                server.kill()

    def flaw(self) -> str:
        """Return what is wrong with the guard, or "" if it holds."""
        try:
            with probe.targets() as targets:
                mark = self._run({"probe": targets}, {})
        except OSError as error:
            return str(error)
        return "" if mark.state == "right" else mark.detail or mark.state

    def mark(self, script: Script, files: Mapping[str, bytes], **task: Any) -> Mark:
        """Run a script in a folder that holds these files. `mark_script` takes the `task`."""
        mark = self._run({"script": dataclasses.asdict(script), "task": task}, files)
        return dataclasses.replace(mark, code=script.code)

    def _run(self, job: dict[str, Any], files: Mapping[str, bytes]) -> Mark:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            scratch = Path(folder).resolve()
            for name, content in files.items():
                with contextlib.suppress(OSError, ValueError):  # a name that this system refuses
                    if (path := (scratch / name).resolve()).is_relative_to(scratch):
                        path.parent.mkdir(parents=True, exist_ok=True)
                        path.write_bytes(content)
            (scratch / worker.MARK).unlink(missing_ok=True)
            (scratch / worker.JOB).write_text(json.dumps(job | {"confined": self.confined}))
            with (self._forked if FORKS else self._spawned)(scratch) as (pid, ended):
                trouble = self._watch(pid, ended)
            return _left_in(scratch / worker.MARK) or trouble

    def _watch(self, pid: int, ended: Ended) -> Mark:
        """Wait for a process, or kill it. Return the mark to give if it has left none."""
        trouble, deadline = Mark("crashed", "It made Python stop."), time.monotonic() + MOST_SECONDS
        with contextlib.suppress(psutil.Error):  # it has ended
            process = psutil.Process(pid)
            while not ended():
                if time.monotonic() > deadline or self.stop.is_set():
                    trouble = Mark(
                        "timed out", f"It was still running after {MOST_SECONDS:g} seconds."
                    )
                elif process.memory_info().rss > MOST_BYTES:
                    trouble = Mark(
                        "crashed", f"It took more than {MOST_BYTES / 1e9:g} GB of memory."
                    )
                else:
                    continue
                for member in [*process.children(recursive=True), process]:
                    member.kill()
                break
        return trouble

    @contextlib.contextmanager
    def _spawned(self, scratch: Path) -> Iterator[tuple[int, Ended]]:
        with _python(confinement.launcher(scratch) if self.confined else [], scratch) as process:

            def ended() -> bool:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(0.05)
                return process.returncode is not None

            try:
                yield _ready(process), ended
            finally:
                process.kill()

    @contextlib.contextmanager
    def _forked(self, scratch: Path) -> Iterator[tuple[int, Ended]]:
        try:
            server = self._idle.get_nowait()
        except queue.Empty:
            server = _python([], None)
        assert server.stdin and server.stdout
        output, done = server.stdout, b""
        try:
            server.stdin.write(json.dumps(str(scratch)).encode() + b"\n")
            yield _ready(server), lambda: bool(select.select([output], [], [], 0.05)[0])
            done = output.readline()
        finally:
            if done == b"done\n":
                self._idle.put(server)
            else:  # an unconfined answer can kill it
                with server:
                    server.kill()


def _python(launcher: list[str], scratch: Path | None) -> subprocess.Popen[bytes]:
    environment = {name: value for name, value in os.environ.items() if name in _PASSED_ON}
    start = _START.format(str(Path(__file__).resolve().parents[2]))
    return subprocess.Popen(
        [
            *launcher,
            sys.executable,
            "-P",
            "-B",
            "-X",
            "utf8",
            "-c",
            start,
            *filter(None, [scratch]),
        ],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        cwd=scratch,
        env=environment | dict.fromkeys(THREAD_SETTINGS, "1"),
        start_new_session=True,  # Ctrl+C is for this process to answer
    )


def _ready(process: subprocess.Popen[bytes]) -> int:
    assert process.stdout
    said = process.stdout.readline().decode(errors="replace").strip()
    if not said.startswith("ready "):
        raise CannotStart(f"a process for marking could not start: {said or 'see the lines above'}")
    return int(said.split()[1])


def _left_in(path: Path) -> Mark | None:
    with contextlib.suppress(OSError, ValueError, TypeError, RecursionError):
        if path.is_file() and not path.is_symlink() and path.stat().st_size < 2 * 10**7:
            return Mark.from_json(path.read_bytes())
    return None
