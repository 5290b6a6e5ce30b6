"""A run of saved cases as JUnit XML, which CI systems show."""

from __future__ import annotations

import re
from xml.etree import ElementTree

from rebut.authoring.testing import Run

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def junit_xml(run: Run, policy_name: str, shortfall: str | None = None) -> str:
    """`shortfall` says why coverage is too low, if it is, and becomes one more failed test."""
    root = ElementTree.Element("testsuites")
    suite = _add(root, "testsuite", name=policy_name)
    properties = _add(suite, "properties")
    _add(properties, "property", name="rule_coverage", value=f"{run.coverage:.4f}")
    _add(properties, "property", name="uncovered_rules", value=", ".join(run.uncovered))
    for outcome in run.outcomes:
        case = outcome.case
        test = _add(
            suite, "testcase", name=case.name, classname=policy_name, file=case.file, line=str(case.line)
        )
        if outcome.error is not None:
            _add(test, "error", message=outcome.error)
        elif outcome.failures:
            _add(test, "failure", message=outcome.failures[0]).text = _legal("\n".join(outcome.failures))
    if shortfall:
        _add(
            _add(suite, "testcase", name="rule coverage", classname=policy_name), "failure", message=shortfall
        )
    for total, path in (("tests", "testcase"), ("failures", "*/failure"), ("errors", "*/error")):
        suite.set(total, str(len(suite.findall(path))))
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'


def _add(parent: ElementTree.Element, tag: str, **attributes: str) -> ElementTree.Element:
    return ElementTree.SubElement(parent, tag, {name: _legal(text) for name, text in attributes.items()})


def _legal(text: str) -> str:
    return _NOT_XML.sub(lambda found: ascii(found[0])[1:-1], text)
