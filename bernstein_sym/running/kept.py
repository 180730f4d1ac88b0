"""A folder of certificates from earlier runs. They are replayed, never believed."""

from __future__ import annotations

import json
import os
from hashlib import sha256
from pathlib import Path
from typing import Any

from ..authoring.steps import Step
from ..kernel.statement import Theorem
from ..results import Result, replayed, statement_text
from .files import read_certificate, write_whole


def place_of(step: Step, folder: Path) -> Path:
    """A new statement, argument or list of lemmas gets a new file, so an old proof cannot hide a wrong argument."""
    described = [statement_text(step.statement_for()), repr(step.by), [statement_text(s.statement) for s in step.using]]
    return folder / f"{sha256(json.dumps(described).encode()).hexdigest()[:24]}.json"


def recall(step: Step, file: Path) -> tuple[Theorem | None, dict[str, Any]]:
    """The theorem that the file establishes about this step, if it does, and the file's content."""
    if not os.path.isfile(file):
        return None, {}
    try:
        certificate = read_certificate(file)
        return replayed(step.statement_for(certificate.get("verdict", "")), certificate), certificate
    except Exception:  # whatever is wrong with it, a new search mends it
        return None, {}


def keep(result: Result, example: object, file: Path) -> None:
    content = (result.certificate or {}) | ({"example": example} if example else {})
    write_whole(file, json.dumps(content, separators=(",", ":")) + "\n")
