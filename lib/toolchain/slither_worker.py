"""python slither_worker.py SOCKET: a worker (see worker.h) that runs Slither.

A request is a line {"version", "sources": {NAME: TEXT}, "audited": [NAME], "megabytes"}, then
solc's standard JSON output. The reply is an answer (see lib/engines/engine.h), or, past those
megabytes, {"out_of_memory": true}. Each request is analysed in a fork, so that none sees what an
earlier one left in Slither's globals.
"""

import ctypes
import gc
import json
import os
import resource
import select
import signal
import socket
import sys
import time
from collections.abc import Callable
from typing import Any, NoReturn

import slither_tuning

IDLE_SECONDS = 60

Analyse = Callable[[str, dict[str, str], set[str], dict[str, Any]], dict[str, Any]]


def within_limit(request: dict[str, Any], compiled: bytes, analyse: Analyse) -> bytes:
    limit = int(request["megabytes"]) << 20
    inherited = [resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_DATA, resource.RLIMIT_AS)]
    is_tightest = limit > 0 and not any(0 <= other <= limit for other in inherited)
    if is_tightest:
        resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))
    try:
        audited = set(request["audited"])
        reply = analyse(request["version"], request["sources"], audited, json.loads(compiled))
        return json.dumps(reply).encode() + b"\n"
    except MemoryError:
        if not is_tightest:
            raise
        return b'{"out_of_memory": true}\n'


def answer(connection: socket.socket, analyse: Analyse) -> NoReturn:
    try:
        with connection.makefile("rb") as stream:
            header, compiled = stream.readline(), stream.read()
        if compiled:
            connection.sendall(within_limit(json.loads(header), compiled, analyse))
    except ConnectionError:
        pass
    except BaseException as error:
        print("out of memory" if isinstance(error, MemoryError) else repr(error), file=sys.stderr)
        os._exit(1)
    os._exit(0)


def die_with_parent() -> None:
    pr_set_pdeathsig = 1
    ctypes.CDLL(None).prctl(pr_set_pdeathsig, signal.SIGKILL)


def die_like(wait_status: int) -> NoReturn:
    """Passes a fork's fate on to whoever waits for the worker."""
    if os.WIFSIGNALED(wait_status):
        signal.raise_signal(os.WTERMSIG(wait_status))
    os._exit(1)


def serve(socket_path: str, analyse: Analyse) -> None:
    listener = socket.socket(fileno=0)
    last_work = time.monotonic()
    while os.path.exists(socket_path) and time.monotonic() - last_work < IDLE_SECONDS:
        if not select.select([listener], [], [], 0.1)[0]:
            continue
        with listener.accept()[0] as connection:
            child = os.fork()
            if child == 0:
                die_with_parent()
                answer(connection, analyse)
            wait_status = os.waitpid(child, 0)[1]
            if wait_status != 0:
                die_like(wait_status)
        last_work = time.monotonic()


def main() -> NoReturn:
    # Slither keeps nearly all that it allocates, so collecting would only cost time.
    gc.disable()
    sys.setrecursionlimit(20_000)
    slither_tuning.skip_the_downloader()

    from slither_analysis import analyse

    serve(sys.argv[1], analyse)
    os._exit(0)


main()
