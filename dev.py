"""Run a command in this checkout's own environment, .venv, which is set up on first use.

python3 dev.py bernstein-sym check
python3 dev.py pytest
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
PROGRAMS = HOME / ("Scripts" if os.name == "nt" else "bin")
EXTRAS = ["", "[test]", "[dev]"]  # each holds those before it


def set_up(program: str) -> None:
    needed = {"bernstein-sym": 0, "pytest": 1}.get(program, 2)
    stamp, project = HOME / "installed.txt", f"{ROOT}\n{(ROOT / 'pyproject.toml').read_text('utf-8')}"
    if stamp.exists() and stamp.read_text("utf-8") in [extra + project for extra in EXTRAS[needed:]]:
        return
    print(f"Setting up {HOME} ...", file=sys.stderr)
    venv.create(HOME, with_pip=True, symlinks=os.name != "nt")
    python = str(PROGRAMS / "python")
    pip = [python, "-m", "pip", "--disable-pip-version-check", "--quiet"]
    subprocess.run([*pip, "install", "--editable", "." + EXTRAS[needed]], cwd=ROOT, stdout=sys.stderr, check=True)
    subprocess.run([python, "-m", "compileall", "-q", "bernstein_sym"], cwd=ROOT, stdout=sys.stderr, check=True)
    stamp.write_text(EXTRAS[needed] + project, "utf-8")


def main() -> "int | str | None":
    if sys.version_info < (3, 11):  # noqa: UP036
        return f"This needs Python 3.11 or later, and {sys.executable} is {sys.version.split()[0]}."
    if len(sys.argv) < 2 or sys.argv[1].startswith("-"):
        return __doc__
    try:
        set_up(sys.argv[1])
        os.environ["PATH"] = f"{PROGRAMS}{os.pathsep}{os.environ.get('PATH', '')}"
        return subprocess.run(sys.argv[1:]).returncode
    except (OSError, subprocess.CalledProcessError) as error:
        return str(error)
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
