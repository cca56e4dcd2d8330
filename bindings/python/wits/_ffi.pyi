# The module is generated from the C headers.
from typing import Any

ffi: Any
