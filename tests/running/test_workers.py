import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from flint import fmpz

from bernstein_sym.running.workers import WorkerFailed, call

SLOW = "from flint import fmpz; fmpz((2**521 - 1) * (2**607 - 1)).factor()"  # one call that no signal interrupts
posix = pytest.mark.skipif(os.name == "nt", reason="sends signals")


def test_one_worker_serves_many_calls():
    assert call(os.getpid, timeout=30) == call(os.getpid, timeout=30) != os.getpid()


def test_the_time_limit_holds_inside_flint_and_from_threads():
    with ThreadPoolExecutor(2) as threads:
        stuck = threads.submit(call, exec, SLOW, {}, timeout=0.3)
        assert threads.submit(call, fmpz, 7, timeout=30).result() == 7
        with pytest.raises(WorkerFailed, match="time ran out"):
            stuck.result(60)


def test_a_worker_that_dies_is_replaced():
    with pytest.raises(WorkerFailed, match=r"died \(exit code 3\)"):
        call(os._exit, 3, timeout=30)
    assert call(abs, -1, timeout=30) == 1


@posix
def test_a_worker_that_died_while_idle_is_not_used():
    pid = call(os.getpid, timeout=30)
    os.kill(pid, signal.SIGKILL)
    os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT) if hasattr(os, "waitid") else time.sleep(1)
    assert call(os.getpid, timeout=30) != pid


def test_an_error_comes_back_and_the_worker_stays():
    pid = call(os.getpid, timeout=30)
    with pytest.raises(ValueError, match="invalid literal"):
        call(int, "x", timeout=30)
    assert call(os.getpid, timeout=30) == pid


@pytest.mark.skipif(sys.platform != "linux", reason="memory is capped on Linux")
def test_memory_is_capped():
    with pytest.raises(WorkerFailed, match="memory"):
        call(bytes, 5 << 30, timeout=30)


@posix
def test_a_fork_of_the_users_program_gets_its_own_worker(python):
    run = python(
        "-c",
        "import os; from bernstein_sym.running.workers import call\n"
        "worker = call(os.getpid, timeout=30)\n"
        "if not os.fork(): raise SystemExit(call(os.getpid, timeout=30) == worker)\n"
        "print(os.wait()[1], call(os.getpid, timeout=30) == worker)",
    )
    assert (run.stdout, run.stderr) == ("0 True\n", "")


@posix
@pytest.mark.parametrize("in_thread", [False, True])
def test_ctrl_c_ends_a_call_into_flint(in_thread):
    task = f"call(exec, {'import os; print(os.getpid(), flush=True); ' + SLOW!r}, {{}}, timeout=100)"
    script = "from threading import Thread; from bernstein_sym.running.workers import call\n"
    script += f"thread = Thread(target=lambda: {task}); thread.start(); thread.join()" if in_thread else task
    options = {"start_new_session": True, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE, text=True, **options) as process:
        process.stderr.readline()
        (os.killpg if in_thread else os.kill)(process.pid, signal.SIGINT)
        assert "KeyboardInterrupt" in process.communicate(timeout=30)[1]  # the pipe closes when the worker has gone
