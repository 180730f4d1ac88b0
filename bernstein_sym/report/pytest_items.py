"""Steps as pytest's tests. A file that cannot be read is a failing test, so that the others still run."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from ..kernel.errors import BernsteinError
from ..running.checker import Checker
from ..running.collect import collect
from ..running.entries import Collection, Entry, Remark
from ..running.judging import judge, unlisted_assumptions
from ..running.settings import settings_for
from . import terminal


class Steps:
    """The plugin proper. Unless `always`, naming other tests on the command line leaves the steps out."""

    def __init__(self, paths: Sequence[Path], always: bool) -> None:
        self.paths, self.always = paths, always
        self.cleanup = ExitStack()
        try:
            self.settings = settings_for(paths)
        except BernsteinError as error:
            raise pytest.UsageError(str(error)) from None

    @cached_property
    def found(self) -> Collection:
        return collect(self.paths, self.settings)

    @cached_property
    def files(self) -> dict[Path, list[Entry | Remark]]:
        found = self.found
        files: dict[Path, list[Entry | Remark]] = defaultdict(list)
        findings: list[Entry | Remark] = [*found.entries, *found.errors, *found.empty]
        for finding in findings:
            files[Path(finding.file).absolute()].append(finding)
        return files

    @cached_property
    def checker(self) -> Checker:
        names = {item.step: item.name for items in self.files.values() for item in items if isinstance(item, Entry)}
        return self.cleanup.enter_context(Checker(names, self.settings, names=names, with_proofs=False))

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> StepFile | None:
        """A file that is named on the command line, so that `file::step` selects a step."""
        if parent.session.isinitpath(file_path) and file_path in self.files:
            return StepFile.from_parent(parent, path=file_path, steps=self)
        return None

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if isinstance(collector, pytest.Session):
            everywhere = self.always or collector.config.args_source is not pytest.Config.ArgsSource.ARGS
            for file in self.files:
                is_named = collector.isinitpath(file) and file.is_file()
                if not is_named and (everywhere or any(map(collector.isinitpath, (file, *file.parents)))):
                    nodeid = None if file.is_relative_to(collector.config.rootpath) else file.as_posix()
                    report.result.append(StepFile.from_parent(collector, path=file, nodeid=nodeid, steps=self))
        return report

    def pytest_report_collectionfinish(self) -> list[str]:
        skipped = len(self.found.skipped)
        return [f"bernstein: {skipped:,} skipped (`bernstein-sym check --verbose` says why)"] if skipped else []

    def pytest_sessionfinish(self) -> None:
        self.cleanup.close()


class StepFile(pytest.File):
    def __init__(self, *, steps: Steps, **node: Any) -> None:
        super().__init__(**node)
        self.steps = steps

    def collect(self) -> Iterator[StepTest]:
        seen: Counter[str] = Counter()
        for finding in self.steps.files[self.path]:
            name = finding.name if isinstance(finding, Entry) else f"reading:{finding.line}"
            seen[name] += 1
            name += f"#{seen[name]}" if seen[name] > 1 else ""
            yield StepTest.from_parent(self, name=name, steps=self.steps, finding=finding)


class StepTest(pytest.Item):
    def __init__(self, *, steps: Steps, finding: Entry | Remark, **node: Any) -> None:
        super().__init__(**node)
        self.steps, self.finding = steps, finding

    def runtest(self) -> None:
        if isinstance(self.finding, Remark):
            pytest.fail(str(self.finding), pytrace=False)
        checked = judge(self.finding, self.steps.checker)
        failures = [checked] if not checked.ok else unlisted_assumptions(self.finding, self.steps.checker)
        if failures:
            pytest.fail("\n".join(terminal.message(failure, where=True) for failure in failures), pytrace=False)
        for warning in checked.warnings:
            self.warn(pytest.PytestWarning(warning))

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, max(self.finding.line - 1, 0), self.name
