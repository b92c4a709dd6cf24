#!/usr/bin/env python3
"""Write the table of HTML's named references, or --check that it is current.

Python's html.entities.html5 is the HTML Standard's list.
"""

import argparse
import html.entities
import sys
from collections.abc import Iterator

from writing import write_or_check


def entity_rows() -> Iterator[str]:
    html4 = {name + ";": chr(value) for name, value in html.entities.name2codepoint.items()}
    html4["apos;"] = "'"
    for name, text in sorted(html.entities.html5.items()):
        literal = "".join(f"\\x{byte:02X}" for byte in text.encode())
        classic = "true" if html4.get(name) == text else "false"
        yield f'{{{{"{name}"}}, {len(name)}, {classic}, ShortText::of("{literal}")}},'


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    return write_or_check({"filters/html/entities.inc": entity_rows()}, parser.parse_args().check)


if __name__ == "__main__":
    sys.exit(main())
