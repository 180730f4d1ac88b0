"""The commands `prove` and `replay`."""

from __future__ import annotations

import json
from argparse import Namespace
from pathlib import Path

from ..authoring.steps import Step
from ..kernel.errors import InvalidCertificate
from ..report import machine, terminal
from ..results import Result, replayed
from ..running.entries import Checked, Entry, shown_path
from ..running.files import read_certificate, write_whole
from ..running.proving import prove_statement
from ..running.settings import DEFAULT_TIMEOUT
from ..running.workers import WorkerFailed, call
from ..syntax.errors import ReadError
from ..syntax.pretty import to_unicode
from ..syntax.reading import statement_of
from .console import GREEN, RED, complain, say
from .main import AS_EXPECTED, UNEXPECTED


def show(checked: Checked) -> None:
    lines = terminal.details(checked, to_unicode)
    say("".join(f"\n  {line}" for line in lines), lead=checked.result.verdict, colour=GREEN if checked.ok else RED)


def prove_command(options: Namespace) -> int:
    statement = statement_of(options.claim, options.given, options.integer)
    result = prove_statement(statement, options.timeout or DEFAULT_TIMEOUT)
    checked = Checked(Entry("claim", Step(statement)), result)
    if options.json:
        print(machine.json_line(checked))
    else:
        show(checked)
    if options.certificate and result.certificate:
        write_whole(options.certificate, json.dumps(result.certificate, separators=(",", ":")) + "\n")
    elif options.certificate:
        complain(f"an open claim has no certificate, so {options.certificate} was not written")
    return AS_EXPECTED if result else UNEXPECTED


def replay_command(options: Namespace) -> int:
    try:
        result = call(_replay, options.file.absolute(), timeout=options.timeout or DEFAULT_TIMEOUT)
    except (InvalidCertificate, WorkerFailed) as error:
        complain(f"{options.file} establishes nothing: {error}")
        return UNEXPECTED
    show(Checked(Entry("claim", Step(result.statement, expect=result.verdict)), result))
    return AS_EXPECTED


def _replay(file: Path) -> Result:
    certificate = read_certificate(file)
    claim, given, integers = (certificate.get(field) for field in ("claim", "given", "integers"))
    if not (isinstance(given, list) and isinstance(integers, list)) or {*map(type, [claim, *given, *integers])} != {
        str
    }:
        raise ReadError(
            f"{shown_path(file)}: a certificate has its statement as text, in `claim`, `given` and `integers`"
        )
    theorem = replayed(statement_of(claim, given, integers), certificate)
    return Result(theorem.statement, theorem.verdict, point=theorem.witness)
