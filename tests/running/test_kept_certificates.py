import json
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from bernstein_sym import prove
from bernstein_sym.cli.checking import settings_of

SOURCE = """from bernstein_sym import *
line = lemma("exp(x) >= 1 + x", given=["x >= 0"], by=monotone("x", start=0))
slip = lemma("exp(x) <= 1 + x", expect="refuted")
"""
KEEP = ("check", "a.py", "--certificates", "kept")


def contents():
    return {file: (file.read_text(), file.stat().st_ino) for file in Path("kept").iterdir()}


@pytest.fixture
def kept(project, command):
    project({"a.py": SOURCE})
    assert command(*KEEP).status == 0
    return contents()


def test_a_second_run_only_replays(kept, command):
    assert len(kept) == 2
    assert command(*KEEP).status == 0
    assert contents() == kept
    assert all(command("replay", file).status == 0 for file in kept)


@pytest.mark.parametrize("damage", ["", "[]", '{"version": 1, "verdict": "proved", "proof": {}}', "swap"])
def test_a_damaged_certificate_means_a_new_search(kept, command, damage):
    for file, other in zip(kept, reversed(kept), strict=True):
        file.write_text(kept[other][0] if damage == "swap" else damage)
    assert command(*KEEP).status == 0
    assert {file: file.read_text() for file in kept} == {file: text for file, (text, _) in kept.items()}


@pytest.mark.parametrize(("old", "new"), [(">= 1 + x", ">= 2 + x"), ("start=0", "start=1")])
def test_an_old_proof_hides_neither_a_changed_claim_nor_a_wrong_argument(kept, project, command, old, new):
    project({"a.py": SOURCE.replace(old, new)})
    assert command(*KEEP, "--timeout", "2").status == 1


def test_a_planted_proof_does_not_hide_contradictory_givens(project, command):
    row = {"claim": "x**2 >= 0", "given": ["x > 1", "x < 0"]}
    project({"c.jsonl": json.dumps({**row, "expect": "vacuous"})})
    command("check", "c.jsonl", "--certificates", "kept")
    (file,) = contents()
    project({"c.jsonl": json.dumps(row), file: json.dumps(prove("x**2 >= 0").certificate)})
    assert "is vacuous" in command("check", "c.jsonl", "--certificates", "kept").out


def test_two_runs_at_once_leave_a_sound_folder(project, python, command):
    project({"c.jsonl": "\n".join(json.dumps({"claim": f"x**2 + {n % 20} >= 0"}) for n in range(60))})
    with ThreadPoolExecutor() as threads:
        runs = [
            threads.submit(python, "-m", "bernstein_sym", "check", "c.jsonl", "--certificates", "kept") for _ in "12"
        ]
    assert [run.result().returncode for run in runs] == [0, 0]
    assert [command("replay", file).status for file in contents()] == [0] * 20


def test_a_folder_that_cannot_be_written_fails_the_run_and_leaves_the_verdicts(project, command):
    project({"a.py": SOURCE, "kept": "a file"})
    run = command(*KEEP)
    assert (run.status, run.out.count("Its certificate was not kept")) == (1, 2)
    assert "1 proved, 1 refuted" in run.out


def test_a_kept_model_of_the_givens_is_confirmed_or_found_again(project, command):
    project({"c.jsonl": json.dumps({"claim": "E[X] >= 0", "given": "random(X), 0 <= X <= 1"})})
    check = ("check", "c.jsonl", "--certificates", "kept")
    assert command(*check).status == 0
    ((file, (text, _)),) = contents().items()
    assert json.loads(text)["example"]["witness"].keys() == {"X"}
    for example in (json.loads(text)["example"], {"terms": 1}):
        file.write_text(json.dumps({**json.loads(text), "example": example}))
        run = command(*check)
        assert (run.status, "warning" in run.out) == (0, False)


def test_the_library_keeps_nothing_in_a_projects_folder(project):
    project({"pyproject.toml": '[tool.bernstein-sym]\ncertificates = "kept"\n', "a.py": SOURCE})
    assert settings_of(Namespace(paths=[])).certificates is None
    assert settings_of(Namespace(paths=[Path("a.py")])).certificates.name == "kept"
