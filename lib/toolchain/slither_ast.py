"""Walking and editing solc's compact AST."""

from collections.abc import Iterator
from typing import Any

Json = dict[str, Any]


def nodes_under(root: Json) -> Iterator[Json]:
    """Each node before its parts, so that the parts of a node that was just edited are seen."""
    stack: list[Any] = [root]
    while stack:
        item = stack.pop()
        if type(item) is list:
            stack += item
        elif type(item) is dict and "nodeType" in item:
            yield item
            stack += item.values()
        elif type(item) is dict and ("function" in item or "definition" in item):
            stack += item.values()  # an entry of `using {...} for`


def type_of(node: Json) -> str:
    return node.get("typeDescriptions", {}).get("typeString") or ""


def replace(node: Json, other: Json) -> None:
    node.clear()
    node.update(other)


def number_at(node: Json, value: int) -> Json:
    return {
        "nodeType": "Literal",
        "kind": "number",
        "value": str(value),
        "src": node["src"],
        "typeDescriptions": {"typeString": f"int_const {value}"},
    }
