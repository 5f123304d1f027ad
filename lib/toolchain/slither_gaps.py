"""Confines a failure in reading code to the statement or function concerned, and tells of it."""

from collections.abc import Callable
from typing import Any

from slither.core.cfg.node import Node
from slither.solc_parsing.declarations.function import FunctionSolc
from slither.solc_parsing.declarations.modifier import ModifierSolc
from slither_tuning import wrap

# The function, the statement or function in it that was left out, and why.
gaps: list[tuple[Any, Any, str]] = []


def describe(error: Exception) -> str:
    if isinstance(error, MemoryError):
        raise error
    return f"{type(error).__name__}: {error}"[:300].removesuffix(": ")


def read_body(original: Callable[[Any], None], parser: Any) -> None:
    try:
        original(parser)
    except Exception as error:
        function = parser.underlying_function
        gaps.append((function, function, describe(error)))
        function.nodes, function.entry_point, function.is_implemented = [], None, False


def lower_statement(original: Callable[[Any], None], node: Any) -> None:
    try:
        original(node)
    except Exception as error:
        gaps.append((node.function, node, describe(error)))
        node._irs = []


def install() -> None:
    wrap(FunctionSolc, "analyze_content", read_body)
    wrap(ModifierSolc, "analyze_content", read_body)
    wrap(Node, "slithir_generation", lower_statement)


def file_of(code: Any) -> str:
    return str(code.source_mapping.filename.used)


def functions_that_matter(unit: Any, audited: set[str]) -> set[Any]:
    """Those that audited code declares, inherits or calls internally."""
    functions = {function for function in unit.functions_top_level if file_of(function) in audited}
    for contract in unit.contracts:
        if file_of(contract) in audited:
            functions.update(contract.functions_and_modifiers)
    calls = (call for f in functions for call in f.all_internal_calls() + f.all_library_calls())
    return functions | {call.function for call in calls}


def problems(unit: Any, audited: set[str]) -> list[str]:
    relevant = functions_that_matter(unit, audited) if gaps else set()
    told = [
        f"could not read {function.name} at {file_of(code)}:{code.source_mapping.lines[0]} ({why})"
        for function, code, why in gaps
        if function in relevant
    ]
    told += [
        f"could not read all of the contract {contract.name}"
        for contract in unit.contracts
        if contract.is_incorrectly_constructed
    ]
    return list(dict.fromkeys(told))
