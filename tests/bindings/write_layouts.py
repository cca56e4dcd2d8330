"""Prints a C program that prints the compiler's own size of each struct, offset of each field and value of each whole
constant, for the bindings to be compared with."""
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tools"))
import headers  # noqa: E402

api = headers.read(headers.core_headers())
print("#include <stdio.h>")
for path in headers.core_headers():
    print(f'#include "wits/{path.name}"')
print("int main(void)\n{")
for name, fields in api.structs.items():
    print(f'printf("size {name} %zu\\n", sizeof({name}));')
    for field in fields:
        print(f'printf("offset {name}.{field.name} %zu\\n", offsetof({name}, {field.name}));')
for name, value in api.constants.items():
    if isinstance(value, int):
        print(f'printf("constant {name} %.0Lf\\n", (long double){name});')
print("}")
