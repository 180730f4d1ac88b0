"""A newcomer's path: the built wheel, a new environment, and the files of docs/ci.md."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/ci.md").read_text("utf-8")
FILES = dict(re.findall(r"^`([\w./]+\.\w+)` [^`]*(?:`\w+`[^`]*)*```\w+\n(.*?)```", PAGE, re.MULTILINE | re.DOTALL))
WORKFLOW = ".github/workflows/proofs.yml"


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Runs a command in an environment that has the wheel, and borrows only its dependencies from ours."""
    home = tmp_path_factory.mktemp("environment")
    venv.create(home, symlinks=os.name != "nt")
    places = sysconfig.get_paths("venv", {"base": home, "platbase": home})
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", "--outdir", home / "dist", ROOT], check=True)
    pip = [sys.executable, "-m", "pip", "--python", Path(places["scripts"], "python")]
    subprocess.run([*pip, "install", "--no-deps", "--no-index", *home.glob("dist/*.whl")], check=True)
    Path(places["purelib"], "dependencies.pth").write_text(sysconfig.get_path("purelib"))

    def run(line):
        program, *arguments = shlex.split(line)
        command = [Path(places["scripts"], program), *arguments]
        return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=200)

    return run


def test_the_check_goes_red_on_a_changed_constant_and_green_when_it_is_mended(installed, project):
    project(FILES)
    check = re.findall(r"run: (.*)", FILES[WORKFLOW])[-1]
    assert installed(check).returncode == 0
    assert len(list(Path("certificates").iterdir())) == 4
    for file, old, new, line in [("derivations/bounds.py", 'x <= 1"', 'x <= 2"', 5), ("paper.tex", "0429", "0492", 3)]:
        project({file: FILES[file].replace(old, new)})
        red = installed(check)
        assert (red.returncode, f"\n{file}:{line}: " in red.stdout) == (1, True)
        project(FILES)
        assert installed(check).returncode == 0
    assert "4 passed" in installed("python -m " + re.search(r"\$ (pytest .*)", PAGE)[1]).stdout


def test_the_wheel_ships_the_library_beside_a_users_own_derivations(installed, project):
    project(FILES)
    listing = installed("bernstein-sym list")
    assert listing.returncode == 0
    assert "k_nonnegative" in listing.stdout
    assert str(ROOT) not in listing.stdout


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_the_workflow_passes_actionlint(project):
    project(FILES)
    assert subprocess.run(["actionlint", WORKFLOW]).returncode == 0
