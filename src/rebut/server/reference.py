"""The OpenAPI description as a page, with no script and nothing from another site."""

from __future__ import annotations

import json
from typing import Any

from rebut.rendering.html.pages import render


def reference_page(description: dict[str, Any]) -> str:
    return render(__package__, "reference.html", api=description, kind=_kind, as_json=json.dumps)


def _kind(schema: dict[str, Any]) -> str:
    if "$ref" in schema:
        return str(schema["$ref"].rpartition("/")[2])
    if "anyOf" in schema:
        return " | ".join(map(_kind, schema["anyOf"]))
    if "enum" in schema or "const" in schema:
        return " | ".join(map(json.dumps, schema.get("enum") or [schema["const"]]))
    if schema.get("type") == "array":
        return f"[{', '.join(map(_kind, schema.get('prefixItems') or [schema.get('items', {})]))}]"
    return str(schema.get("type", "any"))
