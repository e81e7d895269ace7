"""Sphinx's settings for the website. `python start.py site` builds it from the saved outputs."""

import json
import pkgutil
import re
import shutil
from pathlib import Path
from typing import Any

from docutils import nodes

import helpers.maths
from helpers.lessons.catalogue import PARTS, in_part

project = html_title = "word2vec-course"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.viewcode", "sphinx-mathjax-offline"]
root_doc = "README"
include_patterns = ["README.md", "CHANGELOG.md", "data/README.md", "docs/**", "notebooks/*.ipynb"]
include_patterns += ["benchmarks/answers/README.md", "notebooks/glossary.md"]
exclude_patterns = ["**/.ipynb_checkpoints"]
default_role = "code"
autodoc_member_order = "bysource"
autodoc_typehints = "none"
viewcode_follow_imported_members = True

nb_execution_mode = "off"
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3

html_theme = "furo"
html_theme_options = {"announcement": "To answer exercises and move sliders, run the lessons."}
html_static_path = ["static"]
html_css_files = ["course.css"]
html_js_files = ["course.js"]
html_copy_source = html_show_copyright = False

_CONTENTS = {
    **{name: [f"notebooks/{one.stem}" for one in in_part(part)] for part, name in PARTS.items()},
    "Manual": [
        "docs/students",
        "notebooks/glossary",
        "docs/tutorial",
        "docs/running",
        "docs/teaching",
        "docs/slides",
        "docs/homework",
        "docs/gradescope",
        "docs/marking",
        "docs/*",
        "Data <data/README>",
        "The checker's test answers <benchmarks/answers/README>",
        "CHANGELOG",
        "docs/site/*",
    ],
}


def _add_generated_text(app: Any, name: str, source: list[str]) -> None:
    """Add what would be clutter on GitHub: the contents, and the list of maths modules."""
    if name == root_doc:
        for caption, pages in _CONTENTS.items():
            lines = ["```{toctree}", ":hidden:", ":glob:", f":caption: {caption}", *pages, "```"]
            source[0] += "\n" + "\n".join(lines) + "\n"
    elif name == "docs/site/maths":
        for module in pkgutil.iter_modules(helpers.maths.__path__):
            source[0] += f"\n{module.name}\n{'-' * len(module.name)}\n\n"
            source[0] += f".. automodule:: helpers.maths.{module.name}\n   :members:\n"


def _describe_pictures(app: Any, doctree: nodes.document) -> None:
    """myst-nb drops a picture's description, which is its output's plain text."""
    for bundle in doctree.findall(lambda node: _has(node, "nb_element", "mime_bundle")):
        for image in bundle.findall(nodes.image):
            text = next(bundle.findall(lambda node: _has(node, "mime_type", "text/plain")))
            image["alt"] = text.astext()


def _has(node: nodes.Node, attribute: str, value: str) -> bool:
    return isinstance(node, nodes.Element) and node.get(attribute) == value


def _finish(app: Any, error: Exception | None) -> None:
    """Add the front page, and remove the copy of the lessons that myst-nb puts beside the site."""
    shutil.rmtree(app.env.mystnb_config.output_folder, ignore_errors=True)
    if error is None:
        _write_pages_as_scripts(app)
        shutil.copy(Path(app.outdir, "README.html"), Path(app.outdir, "index.html"))


def _write_pages_as_scripts(app: Any) -> None:
    """Search fetches pages for its excerpts. From disk, a browser will load only a script."""
    for name in app.env.found_docs:
        page = Path(app.outdir, f"{name}.html").read_text(encoding="utf-8")
        article = re.search(r"<article.*</article>", page, re.DOTALL)
        assert article, name
        script = f"document.currentScript.page = {json.dumps(article[0])};"
        Path(app.outdir, f"{name}.html.js").write_text(script, encoding="utf-8")


def setup(app: Any) -> None:
    app.connect("source-read", _add_generated_text)
    app.connect("doctree-read", _describe_pictures)
    app.connect("build-finished", _finish)
