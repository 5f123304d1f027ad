"""Rewrites syntax that Slither cannot read into plainer syntax of the same meaning and place."""

import re
from collections.abc import Callable
from fractions import Fraction

from slither_ast import Json, nodes_under, number_at, replace, type_of

LARGEST_EXPONENT = 77  # that Slither takes in a literal


def is_tuple(node: Json | None) -> bool:
    return node is not None and node["nodeType"] == "TupleExpression" and not node["isInlineArray"]


def fold(node: Json | None) -> None:
    """Slither's own folding lacks some operators."""
    constant = node and re.fullmatch(r"int_const (\d+)", type_of(node))
    if node and constant and node["nodeType"] != "Literal":
        replace(node, number_at(node, int(constant[1])))


def array_type(node: Json) -> None:
    fold(node.get("length"))


def contract(node: Json) -> None:
    """No detector asks where storage begins."""
    node.pop("storageLayout", None)


def conversion(node: Json) -> None:
    """A conversion to an array type, as in `Price[](prices)`, changes nothing."""
    if node["kind"] == "typeConversion" and node["expression"]["nodeType"] == "IndexAccess":
        replace(node, node["arguments"][0])
        simplify_node(node)


def index(node: Json) -> None:
    base = node["baseExpression"]
    simplify_node(base)
    if type_of(base).startswith("type("):
        fold(node.get("indexExpression"))
    elif base.get("isInlineArray") and len(base["components"]) == 1:
        replace(node, base["components"][0])  # Slither takes `[x]` for `(x)`
        simplify_node(node)
    elif base.get("memberName") == "sig" and type_of(base["expression"]) == "msg":
        cast = {"nodeType": "FunctionCall", "kind": "typeConversion", "arguments": [base]}
        node["baseExpression"] = base | cast  # Slither indexes no built-in but msg.data


def literal(node: Json) -> None:
    """As in `1e80 / 1e70`."""
    digits = (node.get("value") or "").replace("_", "")
    exponent = node["kind"] == "number" and re.fullmatch(r"[\d.]+[eE](\d{1,4})", digits)
    if exponent and int(exponent[1]) > LARGEST_EXPONENT:
        node["value"] = str(int(Fraction(digits)))


def member(node: Json) -> None:
    """As in `[a, b].length`."""
    if node["expression"].get("isInlineArray") and node["memberName"] == "length":
        replace(node, number_at(node, len(node["expression"]["components"])))


def negation(node: Json) -> None:
    if node["operator"] == "~":
        fold(node)


def parentheses(node: Json) -> None:
    """Slither loses track of a type, a function or a built-in name in parentheses."""
    kind = node["typeDescriptions"].get("typeIdentifier") or ""
    if is_tuple(node) and kind.startswith(("t_type", "t_function", "t_magic")):
        inner = node["components"][0]
        if len(node["components"]) == 1 and inner["nodeType"] != "Conditional":
            replace(node, inner)
            simplify_node(node)


def statement(node: Json) -> None:
    """Splits `((a, b), c) = (f(), 1)`. Slither assigns the parts of any tuple one by one."""
    assignment = node["expression"]
    left, right = assignment.get("leftHandSide"), assignment.get("rightHandSide")
    if not (is_tuple(left) and is_tuple(right)):
        return
    if any(is_tuple(part) and len(part["components"]) > 1 for part in left["components"]):
        parts = [
            {**assignment, "leftHandSide": target, "rightHandSide": value} if target else value
            for target, value in zip(left["components"], right["components"], strict=False)
        ]
        statements = [{**node, "expression": part} for part in parts]
        replace(node, {"nodeType": "Block", "src": node["src"], "statements": statements})


REWRITES: dict[str, Callable[[Json], None]] = {
    "ArrayTypeName": array_type,
    "ContractDefinition": contract,
    "ExpressionStatement": statement,
    "FunctionCall": conversion,
    "IndexAccess": index,
    "Literal": literal,
    "MemberAccess": member,
    "TupleExpression": parentheses,
    "UnaryOperation": negation,
}


def simplify_node(node: Json) -> None:
    if node["nodeType"] in REWRITES:
        REWRITES[node["nodeType"]](node)


def simplify(file: Json) -> None:
    for node in nodes_under(file):
        simplify_node(node)
