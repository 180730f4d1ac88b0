"""Lines of a derivation that look checked and are not."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator
from typing import Any

_MAKERS = {"lemma", "chain", "derive", "printed", "assume"}
_SUSPECT = re.compile(rb"__main__|^[ \t]*(?:\w+\.)?prove\(", re.MULTILINE)
_DROPPED = "nothing looks at the result of this `prove`: write `lemma(...)` to have the claim checked"
_GUARDED = 'this step is never made, since a check imports the file: move it out of `if __name__ == "__main__"`'


def unreached(source: bytes, namespace: dict[str, Any]) -> Iterator[tuple[int, str]]:
    """Each such line and its remedy, for a module that has been imported."""
    if not _SUSPECT.search(source):
        return
    body = ast.parse(source).body
    functions = {node.name: node for node in body if isinstance(node, ast.FunctionDef)}
    guards = [node for node in body if isinstance(node, ast.If) and "__name__ == '__main__'" in ast.unparse(node.test)]
    imported = [node for node in body if node not in guards and not isinstance(node, ast.FunctionDef | ast.ClassDef)]
    for node in _within(imported):
        if isinstance(node, ast.Expr) and "prove" in _ours_called(node.value, namespace):
            yield node.lineno, _DROPPED
    scripted = [node for guard in guards for node in guard.body]
    only_scripted = _names(scripted) - _names(imported)
    for node in _within([*scripted, *(function for name, function in functions.items() if name in only_scripted)]):
        if isinstance(node, ast.Expr | ast.Assign) and _ours_called(node.value, namespace) & _MAKERS:
            yield node.lineno, _GUARDED


def _within(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    return (part for node in nodes for part in ast.walk(node))


def _names(nodes: Iterable[ast.AST]) -> set[str]:
    return {part.id for part in _within(nodes) if isinstance(part, ast.Name)}


def _ours_called(node: ast.expr, namespace: dict[str, Any]) -> set[str]:
    """The parts of the called name, if it is this package's: `chain` may be from itertools."""
    if not isinstance(node, ast.Call):
        return set()
    parts = ast.unparse(node.func).split(".")
    first = namespace.get(parts[0])
    home = getattr(first, "__module__", None) or getattr(first, "__name__", "")
    return set(parts) if parts == ["lemma"] or str(home).startswith("bernstein_sym") else set()
