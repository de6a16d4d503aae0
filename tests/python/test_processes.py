"""Threads, pickles, signals and fork()."""

import os
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import softlock
from support import outcome

FORKING_WITH_THREADS = "ignore:.*fork.*"


def test_threads_share_a_validator(validator, levels):
    batches = [np.tile(levels[i::7], (1 + 9 * i, 1, 1)) for i in range(7)] * 6
    alone = [outcome(validator.replace(threads=1).check(batch)) for batch in batches]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda batch: outcome(validator.check(batch)), batches)) == alone


def test_a_pickle_carries_its_legend(tmp_path):
    path = tmp_path / "legend.toml"
    path.write_text('[ids]\n0 = "start"\n1 = "goal"\n')
    pickled = pickle.dumps(softlock.Validator(path, rules="goal", budget=9))
    path.unlink()
    restored = pickle.loads(pickled)
    assert (restored.rules, restored.budget) == (("goal",), 9)
    assert restored.check([[[0, 1]], [[0, 0]]]).passed.tolist() == [True, False]


# The other thread can only print once the call, which would take many minutes, has released the GIL.
ENDLESS = """
import signal, sys, threading, numpy as np, softlock
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job inherits it as ignored.
validator = softlock.Validator(threads={threads})
level = np.random.default_rng(0).choice(list(b"#...~>aA"), (512, 512)).astype("u1")
level[0, :2] = list(b"SG")
levels = np.broadcast_to(level, (500_000, 512, 512))
yes, no = (np.broadcast_to(value, levels.shape) for value in (True, False))
sys.setswitchinterval(1000)
calling = threading.Event()
threading.Thread(target=lambda: calling.wait() and print("released", flush=True)).start()
try:
    calling.set()
    validator.{call}
except KeyboardInterrupt:
    print("interrupted", validator.check("SG").passed)
"""


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("call", ["check(levels)", "check_layers(yes, no, no, no, direction=no)"])
def test_a_long_call_releases_the_gil_and_answers_ctrl_c(call, threads):
    with subprocess.Popen(
        [sys.executable, "-c", ENDLESS.format(call=call, threads=threads)],
        stdout=subprocess.PIPE,
        text=True,
    ) as child:
        watchdog = threading.Timer(60, child.kill)
        watchdog.start()
        first = child.stdout.readline()
        child.send_signal(signal.SIGINT)
        rest = child.stdout.read()
        watchdog.cancel()
    assert (first, rest) == ("released\n", "interrupted [ True]\n")


@pytest.mark.filterwarnings(FORKING_WITH_THREADS)
def test_forking_while_other_threads_are_in_a_call(levels):
    validator = softlock.Validator(threads=2)
    batch = np.tile(levels, (20, 1, 1))
    expected = validator.check(batch).passed.tolist()
    stop = threading.Event()

    def keep_busy():
        while not stop.is_set():
            validator.check(batch)

    def check_in_a_child():
        if (child := os.fork()) == 0:
            signal.alarm(60)
            try:
                os._exit(validator.check(batch).passed.tolist() != expected)
            finally:
                os._exit(2)
        return os.waitpid(child, 0)[1]

    busy = threading.Thread(target=keep_busy)
    busy.start()
    statuses = [check_in_a_child() for _ in range(10)]
    stop.set()
    busy.join()
    assert statuses == [0] * 10


@pytest.mark.filterwarnings(FORKING_WITH_THREADS)
@pytest.mark.parametrize("start_method", ["fork", "spawn"])
def test_data_loader_workers(levels, start_method):
    torch = pytest.importorskip("torch")
    validator = softlock.Validator(threads=2)
    batch = torch.tensor(levels).repeat(20, 1, 1)
    expected = validator.check(batch).summary()
    loader = torch.utils.data.DataLoader(
        [batch] * 4,
        batch_size=None,
        collate_fn=validator.check,
        num_workers=2,
        multiprocessing_context=start_method,
        timeout=300,
    )
    assert [result.summary() for result in loader] == [expected] * 4
