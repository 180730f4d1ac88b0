"""Find the steps in files and folders. What is wrong with one file never hides another."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from fnmatch import fnmatch
from pathlib import Path
from typing import TypeVar

from ..kernel.errors import BernsteinError
from ..syntax.errors import ReadError
from .claim_files import holds_claims, read_claims
from .entries import DOCUMENTS, Collection, Entry, Remark, shown_path
from .modules import LIBRARY, derivations_among, forget_modules, import_failure, read_module
from .settings import Settings

Named = TypeVar("Named")
SUFFIXES = (".py", ".jsonl", *DOCUMENTS)
_BUILT = ("build", "dist", "_build")
_NOT_THE_AUTHORS = ("__pycache__", "node_modules", "site-packages", *_BUILT)


def collect(paths: Sequence[Path], settings: Settings) -> Collection:
    """The steps at these paths, or with none, those of the shipped library."""
    found = Collection()
    forget_modules()
    offered = {path: files_in(path, settings, found) if path.is_dir() else [path] for path in paths or [LIBRARY]}
    files = list({file.resolve(): file for files in offered.values() for file in files}.values())
    inputs = _inputs_among([file for file in files if file.suffix.lower() == ".tex" and file.is_file()])
    blank = {file.resolve() for file in files if file not in inputs and not read_file(file, found)}
    for path, members in offered.items():
        has_errors = any(Path(error.file).resolve().is_relative_to(path.resolve()) for error in found.errors)
        if not has_errors and all(file.resolve() in blank for file in members):
            is_document = path.suffix.lower() in DOCUMENTS
            remedy = ": give names values with a `bernstein: let` comment, or ask for a `prove`" if is_document else ""
            found.empty.append(Remark(shown_path(path), 0, f"there is nothing to check here{remedy}"))
    return found


def _inputs_among(files: list[Path]) -> set[Path]:
    """The LaTeX files that another one inputs. They are read through it, with its macros."""
    if len(files) < 2:
        return set()
    from ..documents.reading import roots

    return set(files) - set(roots(files))


def read_file(file: Path, found: Collection) -> bool:
    """Add what the file holds, and say whether that was anything."""
    before = len(found.entries) + len(found.errors)
    suffix = file.suffix.lower()
    try:
        file.stat()
        if suffix not in SUFFIXES or not file.is_file():
            raise ReadError(f"only folders and {', '.join(SUFFIXES)} files can be checked")
        (read_module if suffix == ".py" else read_claims if suffix == ".jsonl" else _read_document)(file, found)
    except OSError as error:
        found.errors.append(Remark(shown_path(file), 0, error.strerror or str(error)))
    except UnicodeDecodeError:
        found.errors.append(Remark(shown_path(file), 0, "this is not UTF-8 text: save it as UTF-8"))
    except BernsteinError as error:
        found.errors.append(Remark(shown_path(file), 0, str(error)))
    return len(found.entries) + len(found.errors) > before


def _read_document(file: Path, found: Collection) -> None:
    from ..documents.reading import read_document

    document = read_document(file)
    found.entries += [Entry(name, step) for name, step in document.steps.items()]
    found.errors += [Remark(shown_path(note.file), note.line, note.message) for note in document.errors]
    found.skipped += [Remark(shown_path(note.file), note.line, note.message) for note in document.skipped]


def files_in(folder: Path, settings: Settings, found: Collection) -> list[Path]:
    """The files to read. Programs and data that are none of our business are noted as skipped."""
    files = list(_walk(folder, settings, found))
    derivations = derivations_among([file for file in files if file.suffix.lower() == ".py"])
    return [file for file in files if file in derivations or _is_ours(file, found)]


def _is_ours(file: Path, found: Collection) -> bool:
    suffix = file.suffix.lower()
    try:
        if suffix in DOCUMENTS or (suffix == ".jsonl" and holds_claims(file)):
            return True
        if suffix == ".py":
            compile(file.read_bytes(), file, "exec")  # what cannot be parsed may be a damaged derivation
    except (OSError, SyntaxError, ValueError) as error:
        found.errors.append(import_failure(file, error))
        return False
    if file.stem != "__init__":
        why = "it does not import bernstein_sym" if suffix == ".py" else "it has no claims"
        found.skipped.append(Remark(shown_path(file), 0, why))
    return False


def _walk(top: Path, settings: Settings, found: Collection) -> Iterator[Path]:
    def is_wanted(path: Path) -> bool:
        relative = Path(os.path.relpath(path, settings.root)).as_posix() if settings.exclude else ""
        patterns = (pattern.removeprefix("./").rstrip("/") for pattern in settings.exclude)
        return path.name[0] != "." and not any(fnmatch(relative, p) or fnmatch(path.name, p) for p in patterns)

    def is_ours(folder: Path) -> bool:
        if folder.name in _BUILT:  # an author may keep distributions in dist/
            found.skipped.append(Remark(shown_path(folder), 0, "it is taken for build output: name it to check it"))
        is_environment = (folder / "pyvenv.cfg").exists() or (folder / "conda-meta").exists()
        return folder.name not in _NOT_THE_AUTHORS and not is_environment and folder.resolve() not in seen

    def report(error: OSError) -> None:
        found.errors.append(Remark(shown_path(error.filename), 0, error.strerror or str(error)))

    seen: set[Path] = set()
    for parent, folders, names in os.walk(top, onerror=report, followlinks=True):
        seen.add(Path(parent).resolve())
        folders[:] = [name for name in sorted(folders) if is_wanted(path := Path(parent, name)) and is_ours(path)]
        files = (Path(parent, name) for name in sorted(names) if name not in ("setup.py", "conftest.py"))
        yield from (file for file in files if file.suffix.lower() in SUFFIXES and is_wanted(file))


def lookup(name: str, named: Sequence[tuple[str, Named]], lister: str = "list") -> Named:
    """What has this name. The module may be left out where that is unambiguous."""
    matches = [pair for pair in named if pair[0] == name] or [p for p in named if p[0].partition(".")[2] == name]
    if len(matches) == 1:
        return matches[0][1]
    if matches:
        raise ReadError(f"{name} could be {' or '.join(full for full, _ in matches)}")
    names = [full if "." in name else full.partition(".")[2] or full for full, _ in named]
    nearest = get_close_matches(name, dict.fromkeys(names))
    hint = f"did you mean {' or '.join(nearest)}?" if nearest else f"`bernstein-sym {lister}` shows the names"
    raise ReadError(f"nothing is called {name}: {hint}")
