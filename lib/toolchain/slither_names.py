"""Slither finds declarations by name, in one scope for a file and all that it imports. It fails,
hangs or takes the wrong one when two files declare one name, or when an import changes a name.

So each declaration that is ambiguous or imported under another name gets a name of its own, and
each reference that the compiler resolved to it is spelled with that name.
"""

import collections
import re

from slither_ast import Json, nodes_under, number_at, replace, type_of

# Stands between the declared name and the declaration's id, and breaks no naming convention.
MARK = "0homonym"

DECLARED_TYPE = re.compile(r"t_(?:struct|contract|super|enum|userDefinedValueType)\$_.+?_\$(\d+)")
REFERENCES = {"Identifier", "IdentifierPath", "UserDefinedTypeName", "MemberAccess"}


def as_written(text: str) -> str:
    """Takes the names that were made here back to the declared ones."""
    return re.sub(MARK + r"\d+", "", text)


def is_module(node: Json) -> bool:
    return type_of(node).startswith("module ")


class Names:
    def __init__(self, files: list[Json]) -> None:
        self.top_level: dict[int, Json] = {}
        self.members: dict[int, tuple[Json, Json]] = {}
        self.homes: dict[str, set[int]] = collections.defaultdict(set)
        for file in files:
            for declaration in (node for node in file["nodes"] if "name" in node):
                self.top_level[declaration["id"]] = declaration
                self.homes[declaration["name"]].add(file["id"])
                for member in (node for node in declaration.get("nodes", []) if "name" in node):
                    self.members[member["id"]] = declaration, member

    def target(self, node: Json) -> Json | None:
        """The top-level declaration that a node names. A member does so only after a module."""
        if node["nodeType"] not in REFERENCES:
            return None
        if node["nodeType"] == "MemberAccess" and not is_module(node["expression"]):
            return None
        return self.top_level.get(node.get("referencedDeclaration", -1))

    def make_unique(self, nodes: list[Json]) -> None:
        unclear = {id_ for id_, node in self.top_level.items() if len(self.homes[node["name"]]) > 1}
        for node in nodes:
            target = self.target(node)
            if target and node.get("pathNode", node).get("name") != target["name"]:
                unclear.add(target["id"])
        for id_ in unclear:
            self.top_level[id_]["name"] += f"{MARK}{id_}"

    def qualified(self, id_: int) -> str:
        if id_ in self.members:
            return ".".join(node["name"] for node in self.members[id_])
        return str(self.top_level[id_]["name"]) if id_ in self.top_level else ""

    def respell_type(self, description: Json) -> None:
        """The identifier of a type has the ids of what its string names, in the same order."""
        done, rest = "", description.get("typeString") or ""
        for id_ in DECLARED_TYPE.findall(description.get("typeIdentifier") or ""):
            name = self.qualified(int(id_))
            found = re.search(rf"(?<![\w$.]){re.escape(as_written(name))}(?![\w$.])", rest)
            if name and found:
                done, rest = done + rest[: found.start()] + name, rest[found.end() :]
        if done:
            description["typeString"] = done + rest

    def respell_assembly(self, block: Json) -> None:
        targets = {use["src"]: use["declaration"] for use in block["externalReferences"]}
        for node in nodes_under(block["AST"]):
            if node["nodeType"] == "YulIdentifier" and targets.get(node["src"]) in self.top_level:
                node["name"] = self.qualified(targets[node["src"]])

    def respell(self, node: Json) -> None:
        kind, target = node["nodeType"], self.target(node)
        if kind == "ImportDirective":
            node.update(symbolAliases=[], unitAlias="")
        elif kind == "InlineAssembly" and "AST" in node:
            self.respell_assembly(node)
        elif target:
            node["name"] = target["name"]
            if kind == "MemberAccess":
                node.update(nodeType="Identifier", expression=None)
        elif kind == "IdentifierPath" and "." in node["name"]:
            node["name"] = self.qualified(node["referencedDeclaration"]) or node["name"]
        elif "canonicalName" in node:
            node["canonicalName"] = self.qualified(node["id"])
        if "typeDescriptions" in node:
            self.respell_type(node["typeDescriptions"])


def disambiguate(files: list[Json]) -> None:
    names = Names(files)
    nodes = [node for file in files for node in nodes_under(file)]
    names.make_unique(nodes)
    for node in nodes:
        names.respell(node)
    for node in filter(is_module, nodes):  # alone, as in the statement `Module;`
        replace(node, number_at(node, 0))
