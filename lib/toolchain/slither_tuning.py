"""Changes that make the pinned Slither repeatable and quicker."""

import abc
import bisect
import functools
import itertools
import operator
import sys
import types
from collections.abc import Callable
from typing import Any


def wrap(owner: Any, name: str, wrapper: Callable[..., Any]) -> None:
    """Replaces a function or method with `wrapper`, whose first argument is the original."""
    original = getattr(owner, name)
    setattr(owner, name, lambda *arguments, **options: wrapper(original, *arguments, **options))


def skip_the_downloader() -> None:
    """solc-select is never called, yet importing it and its HTTP client is half of the start-up."""
    stand_in = types.ModuleType("solc_select.solc_select")
    vars(stand_in).update(artifact_path=None, install_artifacts=None, installed_versions=None)
    sys.modules[stand_in.__name__] = stand_in


def hash_by_age() -> None:
    """Slither walks sets of objects that hash by address, so its wording and, rarely, its results
    change from run to run. This fixes one order, scattered as addresses are."""
    from slither.core.context.context import Context

    ages = itertools.count()

    def create(cls: type, *_arguments: Any, **_keywords: Any) -> Any:
        instance: Any = object.__new__(cls)
        instance._age = hash((next(ages),)).__index__
        return instance

    Context.__new__ = staticmethod(create)
    Context.__hash__ = property(operator.attrgetter("_age"))  # runs no Python code


def check_types_plainly() -> None:
    """A third of all calls are isinstance, which is slow on abstract classes."""

    class Plain(abc.ABCMeta):
        __instancecheck__ = type.__instancecheck__

    for name, module in list(sys.modules.items()):
        if name.startswith("slither."):
            for item in vars(module).values():
                if type(item) is abc.ABCMeta and item.__module__ == name:
                    item.__class__ = Plain


def find_lines_by_bisection() -> None:
    """In place of a dictionary with an entry for every byte of the source."""
    from crytic_compile import CryticCompile

    @functools.cache
    def line_starts(text: str) -> list[int]:
        return [0, *itertools.accumulate(map(len, text.encode().splitlines(keepends=True)))]

    def line_and_column(project: Any, file: Any, offset: int) -> tuple[int, int]:
        starts = line_starts(project.src_content[getattr(file, "absolute", file)])
        line = bisect.bisect_right(starts, offset)
        return line, offset - starts[line - 1] + 1 if line < len(starts) else 0

    CryticCompile.get_line_from_offset = line_and_column


def remember_declarations() -> None:
    """Once a contract is parsed its members stay as they are, but detectors filter them anew in
    their innermost loops."""
    from slither.core.declarations import Contract

    def remember(name: str) -> None:
        remembered = functools.cache(getattr(Contract, name).fget)
        setattr(Contract, name, property(lambda contract: list(remembered(contract))))

    for members in "functions", "modifiers", "events", "state_variables":
        remember(f"{members}_declared")


def explore_on_copies() -> None:
    """To list what a function and its callees do, Slither appends to the function's own list. Its
    callers then append that, so the lists double with each level of calls."""
    from slither.core.declarations import Function

    def explore(original: Callable[..., Any], function: Any, own: Callable[..., Any]) -> Any:
        return original(function, lambda callee: list(own(callee)))

    wrap(Function, "_explore_functions", explore)


def before_parsing() -> None:
    explore_on_copies()
    hash_by_age()
    check_types_plainly()
    find_lines_by_bisection()
