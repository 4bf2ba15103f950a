"""Runs the real command in a process whose memory, processor time and disk are capped."""

import ctypes
import json
import subprocess
import sys

import pytest

resource = pytest.importorskip("resource")

MEMORY_BYTES = 500_000_000
PROCESSOR_SECONDS = 30  # several times what any test needs, so that only a runaway meets it
PR_CAPBSET_DROP, CAP_DAC_OVERRIDE = 24, 1
PRCTL = ctypes.CDLL(None).prctl if sys.platform == "linux" else None  # found now, since that is unsafe after a fork
KILLED_AT_THE_LAST_STEP = """
import os, signal
os.replace = os.rename = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
"""


def whichway(*words, stdin=b"", file_bytes=resource.RLIM_INFINITY, before=""):
    """No file may grow past `file_bytes`, as on a full disk. `before` is Python to run first."""

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (PROCESSOR_SECONDS, PROCESSOR_SECONDS))
        resource.setrlimit(resource.RLIMIT_FSIZE, (file_bytes, file_bytes))
        if PRCTL:  # so that a read-only folder is read-only to root too
            PRCTL(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE)

    program = f"{before}\nfrom assistant.interfaces.cli import main\nraise SystemExit(main())"
    command = [sys.executable, "-B", "-c", program, *map(str, words)]
    done = subprocess.run(command, input=stdin, capture_output=True, preexec_fn=cap)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr and "fault of mine" not in done.stdout + done.stderr
    return done


def is_one_line_about(done, name):
    return done.returncode == 2 and name in done.stderr.splitlines()[-1] and not done.stdout


def replies(kb_path, texts, *options, **caps):
    """Each text is the first of a conversation."""
    lines = "".join(json.dumps({"text": text, "session": str(at)}) + "\n" for at, text in enumerate(texts))
    done = whichway("chat", "--json", "--kb", kb_path, *options, stdin=lines.encode(), **caps)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]
