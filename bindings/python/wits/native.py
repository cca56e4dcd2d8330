"""The C library, and the ways that texts and errors cross into it."""
import sys
from pathlib import Path
from typing import Any, Callable

from ._ffi import ffi as ffi

lib: Any = ffi.dlopen(str(Path(__file__).with_name("libwits.dll" if sys.platform == "win32" else "libwits.so")))


class WitsError(Exception):
    """A call that failed and changed nothing. `code` is one of the WITS_ERROR_* in wits.constants."""

    def __init__(self, code: int, message: str) -> None:
        super().__init__(code, message)
        self.code = code

    def __str__(self) -> str:
        return str(self.args[1])


def encode(text: str) -> bytes:
    if "\0" in text:
        raise ValueError("a text for wits cannot hold a zero character")
    return text.encode()


def decode(text: Any) -> str:
    return str(ffi.string(text).decode(errors="replace")) if text else ""


def new_desc(name: str, defaults: Callable[[Any, int], None]) -> Any:
    desc = ffi.new(name + "*")
    defaults(desc, ffi.sizeof(name))
    return desc


def writer(sink: bytearray) -> Any:
    """A wits_write_fn that appends to `sink`."""
    def write(user: Any, data: Any, size: int) -> bool:
        sink.extend(ffi.buffer(data, size))
        return True

    return ffi.callback("wits_write_fn", write, False)
