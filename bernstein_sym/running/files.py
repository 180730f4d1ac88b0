"""Read a saved certificate, and write a file whole or not at all."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..kernel.errors import BernsteinError
from ..syntax.errors import ReadError

MAX_CERTIFICATE_BYTES = 100_000_000


def read_certificate(file: Path) -> dict[str, Any]:
    try:
        with file.open("rb") as stream:
            if os.fstat(stream.fileno()).st_size > MAX_CERTIFICATE_BYTES:
                raise ReadError(f"{file}: a certificate may have {MAX_CERTIFICATE_BYTES:,} bytes")
            certificate = json.load(stream)
    except OSError as error:
        raise ReadError(f"{file}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise ReadError(f"{file}: cannot be read as JSON: {error}") from None
    if not isinstance(certificate, dict):
        raise ReadError(f"{file}: a certificate is a JSON object")
    return certificate


def write_whole(file: Path, text: str) -> None:
    """Readers see the old text or the new, even while another process writes the same file."""
    target = Path(os.path.realpath(file))
    draft = target.with_name(f".{target.name}.{os.urandom(6).hex()}")
    try:
        if file.exists() and not file.is_file():  # /dev/stdout is written to, not replaced
            file.write_bytes(text.encode())
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(text.encode())
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    except OSError as error:
        raise BernsteinError(f"{file}: cannot be written: {error.strerror}") from None
    finally:
        with suppress(OSError):
            draft.unlink()
