"""Run a command, and learn what it took.

As a script this is the small parent that starts and measures it: Linux counts a parent's memory in its child's peak.
"""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple


class Usage(NamedTuple):
    """Seconds by the clock, seconds of CPU, and the peak of resident bytes."""

    seconds: float
    cpu: float
    peak: int


class Process:
    """A running command. Leaving a with block stops it."""

    def __init__(self, *command: object, out: Path = Path(os.devnull)) -> None:
        self.command, self.report = list(map(str, command)), tempfile.TemporaryFile()  # noqa: SIM115
        with out.open("wb") as output:
            parent = [sys.executable, "-S", __file__, str(self.report.fileno()), *self.command]
            self.parent = subprocess.Popen(parent, stdout=output, pass_fds=[self.report.fileno()])

    def wait(self) -> Usage:
        if status := self.parent.wait():
            raise subprocess.CalledProcessError(status, self.command)
        self.report.seek(0)
        return Usage(*json.load(self.report))

    def stop(self) -> Usage:
        self.parent.terminate()
        return self.wait()

    def __enter__(self) -> Process:
        return self

    def __exit__(self, *_: object) -> None:
        self.parent.terminate()
        self.parent.wait()


def main(report: int, command: list[str]) -> int:
    start, child = time.perf_counter(), os.posix_spawn(command[0], command, os.environ)
    signal.signal(signal.SIGTERM, lambda *_: os.kill(child, signal.SIGTERM))
    _, status, used = os.wait4(child, 0)
    peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    os.write(report, json.dumps([time.perf_counter() - start, used.ru_utime + used.ru_stime, peak]).encode())
    return os.waitstatus_to_exitcode(status)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), sys.argv[2:]))
