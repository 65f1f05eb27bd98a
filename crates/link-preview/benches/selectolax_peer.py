"""Prints the pages per second at which selectolax finds a title, a description and an image.

It is given the easier job: no encodings, no fallbacks and no URLs to resolve.
"""

import sys
import time
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser


def seconds(page: bytes) -> float:
    started = time.perf_counter()
    tree = LexborHTMLParser(page)
    for key in ("og:title", "og:description", "og:image"):
        tree.css_first(f'meta[property="{key}"]')
    return time.perf_counter() - started


pages = [path.read_bytes() for path in Path(sys.argv[1]).iterdir()]
rounds = [[seconds(page) for page in pages] for _ in range(int(sys.argv[2]))]
print(len(pages) / sum(map(min, zip(*rounds))))
