import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rebut.documents.blocks import Kind, blocks
from rebut.documents.document import Document
from rebut.documents.markdown.shown import literal
from rebut.errors import InputError


def read(text, name="policy"):
    return [block.passage.text for block in blocks(Document(name, text))]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "withdrawn",
    [
        "~~Old rule.~~",
        "~~Old rule,\nWrapped over lines.~~",
        "~Old rule.~",
        "- ~~Old rule.~~",
        "{--Old rule.--}",
        "<del>Old rule.</del>",
        "<s>Old.\n\nOlder.</s>",
        "<!-- Old rule. -->",
        "<!--\n# Old\n\n- Old `rule`.\n-->",
        "[//]: # (Old rule.)",
        '[comment]: <> "Old rule."',
        "{/* Old rule. */}",
        "{% comment %}\nOld rule.\n{% endcomment %}",
        "{% if false %}Old rule.{% endif %}",
        "{{/* Old rule. */}}",
        "{# Old rule. #}",
        "{::comment}\nOld rule.\n{:/comment}",
        "%% Old rule. %%",
        "---\ntitle: Returns\ndescription: Old rule.\n\ntags:\n  - old\n---",
        "\ufeff---\n# A comment\nSummary: Old rule.\n---",
        '+++\ndescription = "Old rule."\n+++',
        '<div style="display: none">\n\nOld rule.\n\n</div>',
        "<p hidden>Old rule.</p>",
        "<span style={{textDecoration: 'line-through'}}>Old rule.</span>",
        '<style>.old { text-decoration: line-through }</style>\n<span class="old">Old rule.</span>',
        "<script>rule = 'Old.'</script>",
        "[^unused]: Old rule.",
        "~~Old rule.[^a]~~\n\n[^a]: Old exception.",
        "import Tabs from '@theme/Tabs';\nimport {\n  One,\n} from './one'",
        "export const meta = {\n  description: 'Old rule.',\n}",
    ],
)
def test_withdrawn_text_is_not_read(withdrawn, end):
    assert read(f"{withdrawn}\n\nNo refunds.\n".replace("\n", end)) == ["No refunds."]


@pytest.mark.parametrize(
    ("written", "seen"),
    [
        ("Within ~~60~~ 30 days.", ["Within 30 days."]),
        ("Within **~~60 ~~30** days.", ["Within 30 days."]),
        ("Within {~~60~>30~~} {++working ++}days.", ["Within 30 working days."]),
        (r"Bags &le; 23&nbsp;kg cost &pound;4 or \$5.<br>Next.", ["Bags ≤ 23 kg cost £4 or $5.", "Next."]),
        ("It is £50<sup>1</sup> or £60[^a] for H<sub>2</sub>O.", ["It is £50¹ or £60¹ for H2O."]),
        ('See [the *form*](/a_(b) "Old rule") or <https://x.org>.', ["See the form or https://x.org."]),
        ("See [the form][f] or [F].\n\n[f]: https://x.org 'Old'", ["See the form or F."]),
        ('See [it]({% page "/a b" %}){:target="_blank"} or {{ site.mail }}.', ["See it or …."]),
        ("See `the form <https://x.org>`_ and :ref:`fees <f>`.", ["See the form and fees."]),
        ("![A banner](a.png)\n\n![No](x.png) pets", ["No pets"]),
        (":::warning[Sale items]\nNo refunds.\n:::", ["Sale items", "No refunds."]),
        ('!!! note "Sale items"\n    No refunds.', ["Sale items", "No refunds."]),
        ("> [!NOTE]\n> No refunds.", ["No refunds."]),
        ("```{note}\n:class: tip\nNo refunds.\n```", ["No refunds."]),
        ("```text\nNo refunds.\n```", ["No refunds."]),
        ('<Tabs>\n<TabItem label="EU">\nNo fee.\n</TabItem>\n</Tabs>', ["EU", "No fee."]),
        ("{% details Can I? %}\nNo.\n{% enddetails %}", ["Can I?", "No."]),
        ("<details><summary>Can I?</summary>No.</details>", ["Can I?", "No."]),
        ('<button aria-controls="a">Can I?</button>\n<div id="a" hidden>No.</div>', ["Can I?", "No."]),
        ("## Fees {#fees}\n\n**Note: **none.", ["Fees", "Note: none."]),
        ("\x1b[32mNo refunds.\x1b[0m", ["No refunds."]),
        ("- [x] Pets\n- [ ] Smoking", ["☑ Pets", "☐ Smoking"]),
    ],
)
def test_markup_gives_the_text_that_a_page_shows(written, seen):
    assert read(written) == seen


@pytest.mark.parametrize(
    "text",
    [
        "It takes ~5 to ~10 days, or 10~20 or 30~40.",
        "A box of 2*3*4 cm for snake_case_name.",
        "If age <18 and weight >40, write to <your name>.",
        "[Members]: free",
        "Take 5% off, R&D too, in C:\\Users.",
        "import duty is paid from abroad",
    ],
)
def test_plain_text_that_resembles_markup_is_left(text):
    assert read(text) == [text]


def test_code_shows_what_would_otherwise_be_hidden():
    assert read("Type `<!-- a -->` or `~~b~~`.") == ["Type <!-- a --> or ~~b~~."]


def test_a_rule_between_two_lines_is_not_front_matter():
    assert read("---\nSale items: no refunds.\n\n---\n") == ["Sale items: no refunds."]


def test_a_comment_of_restructured_text_is_not_read():
    assert read(".. Old rule,\n   wrapped.\n\nNo refunds.", "terms.rst") == ["No refunds."]


def test_tables_keep_their_cells_in_either_syntax():
    html = """<table>
      <tr><th>Item</th><th>Refund</th><th>Fee</th></tr>
      <!-- <tr><td>Old</td></tr> -->
      <tr><td>Sale</td><td><i class="fa fa-times"></i></td><td rowspan="2">&pound;4<br>each</td></tr>
      <tr><td><p>A|B</p></td><td>:white_check_mark:</td></tr>
    </table>"""
    piped = "|Item|Refund|Fee|\n|-|-|-|\n<!-- |Old| -->\n|Sale|:x:|£4<br>each|\n"
    piped += "|A\\|B|![✓](a.png)|~~£6~~ £4 each|"
    for text in (html, piped):
        found = blocks(Document("policy", text))
        assert [block.kind for block in found] == [Kind.HEADER_ROW, Kind.ROW, Kind.ROW]
        assert [[cell.text for cell in block.cells] for block in found[1:]] == [
            ["Sale", "✗", "£4 each"],
            ["A|B", "✓", "£4 each"],
        ]
        assert "Sale" in text[slice(*found[1].passage.span)]


def test_html_lists_and_bold_numbers_are_items():
    found = blocks(Document("policy", "<ol start=4><li>One<ul><li>Two</ul></ol>\n\n**4.2** Three days"))
    assert [(each.kind, each.marker, each.passage.text) for each in found] == [
        (Kind.ITEM, "4", "One"),
        (Kind.ITEM, "", "Two"),
        (Kind.ITEM, "4.2", "Three days"),
    ]


def test_quotes_point_into_the_unchanged_text_and_name_a_heading_that_shows():
    text = "---\ndraft: no\n---\nOne.\r\n\r\n# Fees\r\n<!--\n# Old\n-->\n&pound;4 for ~~6~~ 3 &hellip;"
    document = Document("policy", text)
    quotes = [document.quote(*block.passage.span) for block in blocks(document)]
    assert [(each.text, each.heading) for each in quotes] == [
        ("One.", None),
        ("Fees", "Fees"),
        ("&pound;4 for ~~6~~ 3 &hellip;", "Fees"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Fine.\n<!-- Old rule.", "policy, line 2: a comment is never closed"),
        ("In\n{% if eu %}14{% else %}30{% endif %} days", "policy, line 2: a template chooses between two"),
        ("A.\n{% if sale %}No refunds.{% endif %}", "policy, line 2: a template chooses whether to show"),
        ("Return it within {{ site.days }} days.", "line 1: a template fills in a figure"),
        ("It costs £{{ fee }}.", "line 1: a template fills in a figure"),
        ('A.\n\n<iframe src="terms.pdf"></iframe>', "policy, line 3: the page embeds 'terms.pdf'"),
    ],
)
def test_text_whose_look_cannot_be_told_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    "piece", ["{{ ", "{% ", "<a b ", "~~a\n\n", "[a", "`a ``", "[^a", "{# ", "~a ", "```a\n"]
)
def test_unclosed_markup_does_not_take_long(piece):
    start = time.process_time()
    assert read(piece * 5000 + "\n\nNo refunds.")[-1].endswith("No refunds.")
    assert time.process_time() - start < 5


PIECES = [*"\\`*_~<>&[](){}^%:!#| .", "<b>", "</b>", "&amp;", "<!--", "-->", "~~", "{{", "}}", "a", "x", "1"]


@settings(max_examples=400, derandomize=True)
@given(st.lists(st.sampled_from(PIECES), max_size=12))
def test_an_escaped_line_reads_as_it_was_typed(pieces):
    line = " ".join(f"Word {''.join(pieces)} end".split())
    assert read(literal(line)) == [line]


@settings(max_examples=400, derandomize=True)
@given(
    st.lists(st.sampled_from([*PIECES, "\n", "\r\n", "<td>", "<tr>", "<table>", "<li>", "[^a]"]), max_size=20)
)
def test_every_span_lies_in_the_source(pieces):
    text = "Word " + "".join(pieces) + " -->"
    found = blocks(Document("policy", text))
    assert found
    assert all(0 <= block.passage.span[0] < block.passage.span[1] <= len(text) for block in found)


@pytest.mark.parametrize(
    "include",
    [
        "{% include exceptions.md %}",
        "{%- include_relative ../exceptions.md -%}",
        '{% include-markdown "exceptions.md" %}',
        "{% data reusables.refunds.exceptions %}",
        '{{< include "exceptions" >}}',
        '{{% readfile file="exceptions.md" %}}',
        "{{#include exceptions.md}}",
        '--8<-- "exceptions.md"',
        ".. include:: exceptions.rst",
        "```{include} exceptions.md\n```",
        "[!INCLUDE [exceptions](exceptions.md)]",
        "![[Exceptions]]",
        'import Exceptions from "./_exceptions.mdx";\n\n<Exceptions />',
    ],
)
def test_an_include_of_text_is_refused_unless_it_is_only_shown(include):
    with pytest.raises(InputError, match=r"policy, line 3: .* includes text that is not read"):
        read(f"Rule.\n\n{include}\n")
    assert read(f"Rule.\n\n<!-- {include.replace('--8', '-8')} -->") == ["Rule."]
    assert read("\n\n".join(map(literal, include.split("\n"))))


def test_an_include_of_layout_is_named_in_a_warning(caplog):
    assert read("{% include banner.html %}\n\n{% if a %}<hr>{% endif %}\n\nRule.") == ["Rule."]
    assert "policy: included, and not read: banner.html" in caplog.text


def test_a_visible_child_of_a_hidden_parent_is_read():
    shown = '<b style="visibility:visible">{}</b>'.format
    assert read(f'<p style="visibility:hidden">Old {shown("30")} or 60 {shown("days.")}</p>') == ["30 days."]
