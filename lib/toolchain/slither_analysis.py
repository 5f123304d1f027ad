"""Runs all of Slither's detectors on a finished compilation, without touching any file.

The answer has the form that lib/engines/engine.h describes.
"""

import logging
import operator
from typing import Any

import slither_tuning
from crytic_compile import CompilationUnit, CryticCompile
from crytic_compile.compiler.compiler import CompilerVersion
from crytic_compile.platform.solc import Solc
from crytic_compile.utils.naming import Filename
from slither import Slither
from slither.detectors import all_detectors
from slither.detectors.abstract_detector import AbstractDetector

Json = dict[str, Any]

DETECTORS: list[type[AbstractDetector]] = sorted(
    {
        item
        for item in vars(all_detectors).values()
        if isinstance(item, type) and issubclass(item, AbstractDetector)
    },
    key=operator.attrgetter("ARGUMENT"),
)

slither_tuning.before_parsing()
logging.disable(logging.CRITICAL)


def load(version: str, sources: dict[str, str], compiled: Json) -> CryticCompile:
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
    distinct: dict[str, Json] = {}
    for output in detector._detect():
        distinct.setdefault(output.data["id"], output.data)
    return [
        {
            "check": detector.ARGUMENT,
            "impact": result["impact"],
            "description": result["description"],
            "places": [place(element) for element in result["elements"]],
        }
        for result in distinct.values()
    ]


def describe(error: Exception) -> str:
    if isinstance(error, MemoryError):
        raise error
    return f"{type(error).__name__}: {error}"[:300]


def analyse(version: str, sources: dict[str, str], compiled: Json) -> Json:
    try:
        slither = Slither(load(version, sources, compiled))
    except Exception as error:
        return {"error": f"failed with {describe(error)}"}

    slither_tuning.remember_declarations()
    unit = slither.compilation_units[0]
    results: list[Json] = []
    problems = [
        f"could not read all of the contract {contract.name}"
        for contract in unit.contracts
        if contract.is_incorrectly_constructed
    ]
    for detector in DETECTORS:
        try:
            results += results_of(detector(unit, slither, None))
        except Exception as error:
            problems.append(f"failed in its check {detector.ARGUMENT} ({describe(error)})")

    bases = {base for contract in unit.contracts for base in contract.inheritance}
    inherited = sorted(f"{base.source_mapping.filename.used}:{base.name}" for base in bases)
    return {"results": results, "problems": problems, "inherited": inherited}
