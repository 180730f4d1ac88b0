"""Whether a checked step passes, and what there is to say about it. Green means checked."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from ..authoring.steps import Kind, Step
from .checker import Checker
from .entries import Checked, Entry
from .settings import Settings


def check(
    entries: Sequence[Entry],
    settings: Settings,
    *,
    with_proofs: bool = True,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Iterator[Checked]:
    """The entries in their order, each as soon as it is known; then any step that fails among those they use."""
    names = {entry.step: entry.name for entry in entries}
    with Checker(names, settings, names=names, with_proofs=with_proofs) as checker:
        shown = 0
        for _ in checker.run(checker.steps):
            while shown < len(entries) and entries[shown].step in checker.results:
                yield judge(entries[shown], checker)
                shown += 1
            progress(len(checker.results), len(checker.steps))
        yield from (judge(entry, checker) for entry in entries[shown:])  # so that none can go unreported
        others = (judge(Entry(checker.name(step), step), checker) for step in checker.steps if step not in names)
        yield from (checked for checked in others if not checked.ok)


def judge(entry: Entry, checker: Checker) -> Checked:
    step, result = entry.step, checker.result(entry.step)
    objection = result.reason if result.verdict is step.expect else ""
    if not result:
        if not all(checker.results[lemma] for lemma in step.using):
            return Checked(entry, result, is_blocked=True)
        return Checked(entry, result, objection, blocks=tuple(map(checker.name, _resting_on(step, checker))))
    warnings = [f"Its proof does not use {checker.name(step.using[place])}." for place in result.unused_lemmas]
    if result.example is None:
        warnings.append("No point that meets its givens was found, so they may contradict each other.")
    if step.kind is Kind.ASSUMED and not _is_listed(entry.name, checker):
        objection = f'It is assumed, not proved. To allow that, put "{entry.name}" in the setting `assumptions`.'
    return Checked(entry, result, objection, tuple(warnings))


def unlisted_assumptions(entry: Entry, checker: Checker) -> list[Checked]:
    """For a step that is checked by itself: the assumptions behind it that fail."""
    judged = (judge(Entry(checker.name(step), step), checker) for step in entry.step.rests_on)
    return [checked for checked in judged if not checked.ok]


def _is_listed(name: str, checker: Checker) -> bool:
    """The settings may leave out the module where only one assumption has that name."""
    listed, short = checker.settings.assumptions, name.partition(".")[2]
    assumed = (checker.name(step) for step in checker.steps if step.kind is Kind.ASSUMED)
    return name in listed or (short in listed and sum(other.partition(".")[2] == short for other in assumed) == 1)


def _resting_on(step: Step, checker: Checker) -> list[Step]:
    found, seen = [step], {step}
    for lemma in found:
        users = [user for user in dict.fromkeys(checker.users.get(lemma, ())) if user not in seen]
        found += users
        seen.update(users)
    return found[1:]
