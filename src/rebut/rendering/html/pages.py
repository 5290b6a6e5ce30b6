"""Templates that escape all they are given, and the self-contained page around them."""

from __future__ import annotations

from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup


def render(package: str, template: str, **values: object) -> Markup:
    """Fill in a template that lies in `package`. Only values that are `Markup` are taken as HTML."""
    text = _environment(package).get_template(template).render(values)
    # JSON can carry half a surrogate pair, which no file can hold.
    return Markup(text.encode(errors="replace").decode())


def page(title: str, body: Markup) -> str:
    """A whole document, with no script and nothing to fetch."""
    return str(render(__package__, "page.html", title=title, body=body, style=stylesheet()))


@cache
def stylesheet() -> Markup:
    """It styles only what is inside an element of the class `rebut`, so any page can take it."""
    return Markup(files(__package__).joinpath("style.css").read_text("utf-8"))


@cache
def _environment(package: str) -> Environment:
    return Environment(
        loader=PackageLoader(package, ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
