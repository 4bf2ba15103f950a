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


def whichway(*words, stdin=b"", file_bytes=resource.RLIM_INFINITY, before=""):
    """No file may grow past `file_bytes`, as on a full disk. `before` is Python to run first."""

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (PROCESSOR_SECONDS, PROCESSOR_SECONDS))
        resource.setrlimit(resource.RLIMIT_FSIZE, (file_bytes, file_bytes))
        if sys.platform == "linux":  # so that a read-only folder is read-only to root too
            ctypes.CDLL(None).prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE)

    program = f"{before}\nfrom assistant.interfaces.cli import main\nraise SystemExit(main())"
    command = [sys.executable, "-B", "-c", program, *map(str, words)]
    done = subprocess.run(command, input=stdin, capture_output=True, preexec_fn=cap)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr and "fault of mine" not in done.stdout + done.stderr
    return done


def replies(kb_path, texts, *options, **caps):
    """Each text is the first of a conversation, unless it is a whole request."""
    requests = [{"text": text, "session": str(at)} if isinstance(text, str) else text for at, text in enumerate(texts)]
    lines = "".join(f"{json.dumps(request)}\n" for request in requests)
    done = whichway("chat", "--json", "--kb", kb_path, *options, stdin=lines.encode(), **caps)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]
