"""Named closed forms."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from ..kernel.terms import Term
from ..syntax.definitions import Definition
from ..syntax.text import read_definition
from .inputs import term_of, text_of
from .registry import record_definition, visible_definitions
from .steps import Step, StepError


@dataclass(frozen=True)
class Defined(Definition):
    """A definition that Python code can call."""

    origin: Step | None = field(default=None, compare=False, repr=False)  # the step that derived the body

    def __call__(self, /, *arguments: Any, **named: Any) -> Any:
        """A SymPy expression; or, if an argument is text, a term that keeps the form in which it was typed."""
        passed = [*arguments, *named.values()]
        if all(isinstance(item, Term) for item in passed):
            return super().__call__(*arguments, **named)
        if any(isinstance(item, str | Term | Step) or hasattr(item, "term") for item in passed):
            return super().__call__(*map(term_of, arguments), **{key: term_of(item) for key, item in named.items()})
        from ..syntax.sympy_bridge import sympy_function

        rest = self.parameters[len(arguments) :]
        if len(arguments) > len(self.parameters) or set(named) != set(rest):
            raise StepError(f"{self.name} takes the arguments ({', '.join(self.parameters)}), each once")
        return sympy_function(self)(*arguments, *(named[name] for name in rest))

    def _sympy_(self) -> Any:
        """A constant can stand in a SymPy expression."""
        from ..syntax.sympy_bridge import to_sympy

        return to_sympy(self())


def define(head: str, body: Any = None) -> Defined:
    """Name a closed form: `define("h(u) = (1 + u)*log(1 + u) - u")`, or `define("h(u)", derived_step)`.

    The module's text can use the name from here on, and so can a module that imports the result.
    """
    text = text_of("a definition", head)
    read = read_definition(text if body is None else f"{text} = 0", visible_definitions())
    meaning = read.body if body is None else term_of(body)
    if loose := sorted(meaning.variables.difference(read.parameters)):
        remedy = f"{read.name}({', '.join((*read.parameters, *loose))})"
        raise StepError(f"{read.name} depends on {', '.join(loose)}: list every parameter, as in {remedy}")
    defined = Defined(read.name, read.parameters, meaning, body if isinstance(body, Step) else None)
    record_definition(defined)
    return defined
