"""What all Python tests share. scripts/run-pytest.sh puts the build's package and command on their paths."""

import contextlib
import json
import os
import re
import select
import signal
import subprocess
import time
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def checkout():
    return Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def build():
    return Path(os.environ["BUILD"])


@pytest.fixture(scope="session", autouse=True)
def shared_cache(build):
    os.environ["XDG_CACHE_HOME"] = str(build / "tests/cache")


@pytest.fixture(scope="session")
def gpu():
    listing = json.loads(subprocess.check_output(["speedlab", "list", "matadd", "--json"]))
    if not any(variant["available"] for variant in listing["variants"] if variant["name"] == "cuda/naive"):
        (pytest.fail if os.environ.get("SPEEDLAB_REQUIRE_GPU") else pytest.skip)("there is no GPU")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def descendants(process_id):
    """The CPU time that each has had, in clock ticks, by its number."""
    rows = []
    for path in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            fields = path.read_bytes().rpartition(b")")[2].split()
            rows += [(int(fields[1]), int(path.parent.name), int(fields[11]))] if fields else []
    found = {process_id: 0}
    while more := {child: ticks for parent, child, ticks in rows if parent in found and child not in found}:
        found.update(more)
    del found[process_id]
    return found


@pytest.fixture
def interrupt(tmp_path):
    """Interrupts a program once a worker is computing. It must then print "back", and wait for a line."""

    def check(command):
        scratch = tmp_path / "scratch"
        scratch.mkdir()
        with subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
            env={**os.environ, "TMPDIR": str(scratch)},
            # A test that a shell runs in the background starts with this signal ignored.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            try:
                while max((started := descendants(process.pid)).values(), default=0) < 25:
                    assert process.poll() is None
                    time.sleep(0.1)
                process.send_signal(signal.SIGINT)
                assert select.select([process.stdout], [], [], 120)[0], "the interrupt went unheard"
                assert process.stdout.readline() == "back\n"
                assert not [child for child in started if Path(f"/proc/{child}").exists()]
                assert not descendants(process.pid) and not list(scratch.iterdir())
            finally:
                os.killpg(process.pid, signal.SIGKILL)

    return check


def pytest_terminal_summary(terminalreporter):
    """A line for each test as cmocka prints it, so that scripts/run-tests.sh counts both kinds."""
    marks = {"passed": "      OK", "skipped": " SKIPPED", "failed": " FAILED ", "error": " FAILED "}
    for outcome, mark in marks.items():
        for report in terminalreporter.stats.get(outcome, []):
            name = re.sub(r"\W", "_", report.nodeid.rpartition("::")[2], flags=re.ASCII)
            terminalreporter.write_line(f"[ {mark} ] {name}")
