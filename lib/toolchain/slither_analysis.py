"""Runs all of Slither's detectors on a finished compilation, without touching any file.

The answer has the form that lib/engines/engine.h describes.
"""

import logging
import operator
from typing import Any

import slither_gaps
import slither_names
import slither_repairs
import slither_syntax
import slither_tuning
from crytic_compile import CompilationUnit, CryticCompile
from crytic_compile.compiler.compiler import CompilerVersion
from crytic_compile.platform.solc import Solc
from crytic_compile.utils.naming import Filename
from slither import Slither
from slither.detectors import all_detectors
from slither.detectors.abstract_detector import AbstractDetector
from slither_ast import Json
from slither_gaps import describe, file_of
from slither_names import as_written

DETECTORS: list[type[AbstractDetector]] = sorted(
    {
        item
        for item in vars(all_detectors).values()
        if isinstance(item, type) and issubclass(item, AbstractDetector)
    },
    key=operator.attrgetter("ARGUMENT"),
)

slither_tuning.before_parsing()
slither_repairs.install()
slither_gaps.install()
logging.disable(logging.CRITICAL)


def mend(files: list[Json]) -> None:
    """The AST of Solidity before 0.4.12 has another form, and is left as it is."""
    if all("nodeType" in file for file in files):
        for file in files:
            slither_syntax.simplify(file)
        slither_names.disambiguate(files)


def restore_contract_names(unit: Any) -> None:
    """Some detectors look for contracts such as Initializable by name."""
    for scope in unit.scopes.values():
        for name, contract in list(scope.contracts.items()):
            scope.contracts.setdefault(as_written(name), contract)
    for contract in unit.contracts:
        contract.name = as_written(contract.name)


def load(version: str, sources: dict[str, str], compiled: Json) -> CryticCompile:
    mend([compiled["sources"][name]["ast"] for name in sources])
    project = CryticCompile(Solc("."), crytic_defer_compilation="true")
    project.src_content = sources
    unit = CompilationUnit(project, "auditai")
    unit.compiler_version = CompilerVersion("solc", version, optimized=False)
    # In the compiler's order, by which the oldest ASTs refer to their files.
    for name in sorted(sources, key=lambda name: compiled["sources"][name]["id"]):
        source = unit.create_source_unit(Filename(name, name, name, name))
        source.ast = compiled["sources"][name]["ast"]
    return project


def place(element: Json) -> Json:
    mapping = element["source_mapping"]
    role = element.get("additional_fields", {}).get("underlying_type")
    kind = "statement" if element["type"] == "node" else "declaration"
    return {
        "kind": "payment" if role == "external_calls_sending_eth" else kind,
        "file": mapping.get("filename_absolute", ""),
        "start": mapping["start"],
        "length": mapping["length"],
    }


def results_of(detector: AbstractDetector) -> list[Json]:
    """Not by way of detect(), which lets comments in the audited code hide results."""
    if not detector._is_applicable_detector():
        return []
    return [
        {
            "check": detector.ARGUMENT,
            "impact": output.data["impact"],
            "description": as_written(output.data["description"]),
            "places": [place(element) for element in output.data["elements"]],
        }
        for output in detector._detect()
    ]


def analyse(version: str, sources: dict[str, str], audited: set[str], compiled: Json) -> Json:
    try:
        slither = Slither(load(version, sources, compiled))
    except Exception as error:
        return {"error": as_written(f"failed with {describe(error)}")}

    slither_tuning.remember_declarations()
    unit = slither.compilation_units[0]
    restore_contract_names(unit)
    results: list[Json] = []
    problems = slither_gaps.problems(unit, audited)
    for detector in DETECTORS:
        try:
            results += results_of(detector(unit, slither, logging.getLogger()))
        except Exception as error:
            problems.append(f"failed in its check {detector.ARGUMENT} ({describe(error)})")

    bases = {base for contract in unit.contracts for base in contract.inheritance}
    inherited = sorted(f"{file_of(base)}:{base.name}" for base in bases)
    return {"results": results, "problems": list(map(as_written, problems)), "inherited": inherited}
