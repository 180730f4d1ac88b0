"""Certificates that a release wrote replay in every later one. Add to these files; never regenerate them."""

import json
from pathlib import Path

import pytest

from bernstein_sym import replay

FILES = sorted((Path(__file__).parent / "stored").glob("*.jsonl"))
STORED = [json.loads(line) for path in FILES for line in path.read_text("utf-8").splitlines()]


def test_every_verdict_is_stored():
    assert {certificate["verdict"] for certificate in STORED} == {"proved", "refuted", "undefined", "vacuous"}


@pytest.mark.parametrize("certificate", STORED, ids=lambda certificate: certificate["claim"][:60])
def test_replays(certificate):
    verdict = replay(certificate["claim"], certificate, given=certificate["given"], integers=certificate["integers"])
    assert verdict == certificate["verdict"]
