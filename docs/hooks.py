"""MkDocs hooks that let links leave docs/, as they can in the repository.

The README becomes the home page. Any other file or folder that a page links to becomes a page
under repository/, and the link is pointed at it.
"""

import os
import re
from pathlib import Path

from mkdocs.structure.files import File

DOCS = Path(__file__).resolve().parent
ROOT = DOCS.parent
README = ROOT / "README.md"
LINK = re.compile(r'(?P<opening>\]\(|src=")(?!https?:)(?P<path>[\w./-]+)')

_origins = {}
"""The path in the repository of each page of the site."""


def on_files(files, config):
    """Add the README, and whatever the pages link to outside docs/."""
    _origins.clear()
    _origins.update({page.src_uri: DOCS / page.src_uri for page in files.documentation_pages()})
    waiting = [README]
    for page in _origins.values():
        waiting += _targets(page)
    while waiting:
        path = waiting.pop()
        if not path.is_relative_to(DOCS) and (address := _address(path)) not in _origins:
            _origins[address] = path
            files.append(File.generated(config, address, content=_as_markdown(path)))
            waiting += _targets(path)
    return files


def on_page_markdown(markdown, page, **_):
    """Point each link at the place that its target has in the site."""
    origin = _origins[page.file.src_uri]

    def repoint(link):
        target = _target(origin, link)
        if not target.exists():  # Left for MkDocs to report.
            return link[0]
        address = os.path.relpath(_address(target), Path(page.file.src_uri).parent)
        return link["opening"] + Path(address).as_posix()

    return LINK.sub(repoint, markdown) if _has_links(origin) else markdown


def _address(path):
    if path == README:
        return "index.md"
    if path.is_relative_to(DOCS):
        return path.relative_to(DOCS).as_posix()
    return f"repository/{path.relative_to(ROOT).as_posix().removesuffix('.md')}.md"


def _as_markdown(path):
    """Show a folder as a list of links, and a source file as a block of code."""
    title = f"# `{path.relative_to(ROOT).as_posix()}`\n\n"
    if path.is_dir():
        names = sorted(child.name for child in path.iterdir() if child.name != "__pycache__")
        return title + "".join(f"- [`{name}`]({path.name}/{name})\n" for name in names)
    text = path.read_text(encoding="utf-8", errors="replace")
    if path.suffix == ".md":
        return text
    return f"{title}````{path.suffix.removeprefix('.')}\n{text}\n````\n"


def _has_links(path):
    return path.is_dir() or path.suffix == ".md"


def _target(origin, link):
    return (origin.parent / link["path"]).resolve()


def _targets(origin):
    links = LINK.finditer(_as_markdown(origin)) if _has_links(origin) else []
    return [target for link in links if (target := _target(origin, link)).exists()]
