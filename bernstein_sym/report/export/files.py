"""An exported file: its format, the seal by which export knows its own work, and how it differs from a fresh one."""

from __future__ import annotations

import difflib
import hashlib
import re
from collections.abc import Callable
from pathlib import Path

from ...kernel.errors import BernsteinError
from ...running.entries import shown_path
from .catalogue import Catalogue
from .latex import as_latex
from .markdown import as_markdown
from .python import as_python

# For each extension, the writer and the form of a comment.
_FORMATS: dict[str, tuple[Callable[[Catalogue], str], str]] = {
    ".tex": (as_latex, "% {}"),
    ".md": (as_markdown, "<!-- {} -->"),
    ".py": (as_python, "# {}"),
}
_NOTICE = "Written by `bernstein-sym export`: change the derivation, not this file. Seal "
_SEAL = re.compile(re.escape(_NOTICE) + "([0-9a-f]{12})")


def check_extension(file: Path) -> None:
    if file.suffix.lower() not in _FORMATS:
        raise BernsteinError(f"{shown_path(file)}: export writes {', '.join(_FORMATS)} files")


def _seal(body: str) -> str:
    return hashlib.sha256(body.encode()).hexdigest()[:12]


def exported(catalogue: Catalogue, file: Path) -> str:
    write, comment = _FORMATS[file.suffix.lower()]
    body = write(catalogue)
    return f"{comment.format(_NOTICE + _seal(body))}\n{body}"


def existing(file: Path) -> str | None:
    """The file's text, whichever line ends a checkout has given it."""
    try:
        return file.read_text(encoding="utf-8-sig", errors="replace")
    except FileNotFoundError:
        return None
    except OSError as error:
        raise BernsteinError(f"{shown_path(file)}: {error.strerror}") from None


def check_replaceable(file: Path, text: str | None) -> None:
    """Refuse to overwrite anyone's work."""
    if not text:
        return
    first, _, body = text.partition("\n")
    seal = _SEAL.search(first)
    if seal is None or seal[1] != _seal(body):
        problem = "has been edited since export wrote it" if seal else "was not written by export"
        raise BernsteinError(f"{shown_path(file)} {problem}: choose another file, or overwrite it with --force")


def difference(file: Path, old: str, new: str) -> str:
    name = shown_path(file)
    lines = difflib.unified_diff(old.splitlines(), new.splitlines(), name, f"{name} (fresh)", n=0, lineterm="")
    return "\n".join(lines)
