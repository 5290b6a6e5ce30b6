import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from rebut.logic import Literal, Program, Rule
from rebut.rendering.boxes import Box, argument_boxes
from rebut.rendering.graphs import dot, indented, mermaid

BOXES = [
    Box(0, True, ("root", "why")),
    Box(1, False, ("first",), "proper"),
    Box(2, True, ("reply", "because"), "blocking"),
    Box(1, None, ("second",)),
    Box(0, False, ("another root",)),
]
AWKWARD = r'"]; n9 [x="\N <b>&amp; #35; `a` | %% $$ *b* _c_ fa:fa-x \\'


def test_indented():
    assert indented(BOXES).splitlines() == [
        "root",
        "│   why",
        "├─ first  [proper]",
        "│  └─ reply  [blocking]",
        "│         because",
        "└─ second",
        "",
        "another root",
    ]


@pytest.mark.parametrize("draw", [dot, mermaid])
def test_each_arrow_points_to_the_parent(draw):
    assert re.findall(r"n(\d) --?>(?:\|.*\|)? n(\d)", draw(BOXES)) == [("1", "0"), ("2", "1"), ("3", "0")]


def test_text_stays_text_in_mermaid():
    label = re.fullmatch(r'  n0\["(.*)"\]:::stands', mermaid([Box(0, True, (AWKWARD,))]).splitlines()[1])[1]
    assert not set(re.sub(r"#\d+;", "", label)) & set('"<>&#`|%$*_:\\')
    assert re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label) == AWKWARD


def test_control_codes_are_spelled_out():
    literal = Literal("a\x9b31m\u202eb")
    (box,) = argument_boxes(Program([Rule(literal)]).query(literal), "delp")
    assert box.lines[0] == r'✓ "a\x9b31m\u202eb": undefeated'


@pytest.mark.full
@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz's dot")
def test_graphviz_draws_the_text_as_it_is():
    graph = dot([*BOXES, Box(1, True, (AWKWARD, "x" * 20_000), AWKWARD)])
    svg = subprocess.run(["dot", "-Tsvg"], input=graph.encode(), capture_output=True, check=True).stdout
    drawing = ElementTree.fromstring(svg)
    assert [each.text.strip() for each in drawing.iterfind(".//{*}text")].count(AWKWARD) == 2
    assert [each.get("class") for each in drawing.iterfind(".//{*}g")].count("node") == 6
