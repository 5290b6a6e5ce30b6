"""Follow the references between sentences ("otherwise", "this does not apply", "clause 3") to get norms."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from rebut.discourse.units import Role, Segment
from rebut.documents.blocks import Kind
from rebut.documents.outline import Sentence
from rebut.readers.local import wording
from rebut.readers.local.clauses import HEADS, Clause, clauses
from rebut.readers.local.evidence import YES_OR_NO
from rebut.readers.local.figures import figures
from rebut.readers.local.implied import is_denial
from rebut.readers.local.lexicon import cue
from rebut.readers.local.limits import limits
from rebut.readers.local.norms import (
    Adjustment,
    Exemption,
    Fails,
    Formula,
    Norm,
    Shown,
    Test,
    all_of,
    any_of,
    tests,
)
from rebut.readers.local.outcomes import Mention, mentions
from rebut.readers.local.quantities import is_among
from rebut.readers.local.tables import table_norms

_REFERENCE = re.compile(
    r"\b(?:(?:sub-?)?(?:clause|section|paragraph)|rule|article|condition|regulation|by-?e?law|item|point)s? "
    r"(\d+(?:\.\d+)*)?((?: ?\(\w{1,4}\))*)",
    re.I,
)
_REACH = 60  # how many norms back a reference without a number can point


def refers_to(text: str, origin: Sentence, sentences: Sequence[Sentence]) -> set[Sentence]:
    """The sentences of the clause that a text names. "Paragraph (2)" is looked for near its origin first."""
    found = _REFERENCE.search(text)
    wanted = (*filter(None, [found[1]]), *re.findall(r"\w+", found[2])) if found else ()
    marker = found[2].strip() if found and not found[1] else ""
    if inline := {
        each
        for each in sentences
        if marker and each.paragraph == origin.paragraph and each.text.startswith(marker)
    }:
        return inline
    for depth in range(len(origin.clause), -1, -1) if wanted else ():
        path = origin.clause[:depth] + wanted
        named = {each for each in sentences if each is not origin and each.clause[: len(path)] == path}
        if named := named or {
            each for each in sentences if not depth and wanted[0] in each.clause and wanted[-1] in each.clause
        }:
            return named
    return set()


def _is_numeric(formula: Formula) -> bool:
    return any(limits(test.text) for test in tests([formula]))


def _is_scope(formula: Formula) -> bool:
    return all(test.is_scope for test in tests([formula]))


@dataclass
class Structure:
    """The norms of one document, and the sentences that seem to bear on one but could not be placed."""

    norms: list[Norm] = field(default_factory=list)
    adjustments: list[Adjustment] = field(default_factory=list)
    unplaced: list[tuple[Sentence, Norm | None]] = field(default_factory=list)
    _waiting: list[Clause] = field(default_factory=list)
    _inherited: dict[Sentence, list[Formula]] = field(default_factory=dict)
    _contrasted: dict[Segment, Norm] = field(default_factory=dict)
    _exemption: Exemption | None = None

    @staticmethod
    def of(segments: Sequence[Segment]) -> Structure:
        structure = Structure()
        mentioned: dict[int, list[Mention]] = {}
        for mention in mentions(segments):
            mentioned.setdefault(id(mention.segment), []).append(mention)
        cells = table_norms(segments)
        for clause in clauses(segments):
            if clause.segment.sentence.cells:
                structure.norms += cells.get(clause.segment.sentence, ())
            else:
                structure._read(clause, mentioned.get(id(clause.segment), []))
        for clause in structure._waiting:
            structure._under_heading(clause)
        return structure

    def _read(self, clause: Clause, mentioned: list[Mention]) -> None:
        segment = clause.segment
        if segment.sentence.text.endswith("?") or (
            _is_title(segment) and len(clause.sentences) == 1 and (not clause.terms or segment.having(*HEADS))
        ):
            return
        conditions = self._conditions(clause)
        if segment.having(Role.WAIVER, Role.NEW_LIMIT) and not segment.having(Role.OTHERWISE):
            self._adjust(clause, conditions)
        if segment.having(Role.SWITCH_OFF) and not mentioned:
            self._switch_off(clause, conditions)
        elif mentioned:
            self._add(clause, conditions, [Norm(segment, clause.sentences, mention) for mention in mentioned])
        elif segment.having(Role.SAME_OUTCOME, Role.OPPOSITE_OUTCOME) and self.norms:
            echoes = (self._echoed(segment), bool(segment.having(Role.SAME_OUTCOME)))
            self._add(clause, conditions, [Norm(segment, clause.sentences, echoes=echoes)])
        elif not segment.having(Role.WAIVER, Role.NEW_LIMIT):
            self._headless(clause, conditions)

    def _conditions(self, clause: Clause) -> list[Formula]:
        """A clause's own conditions, and those that it takes from its stem or from the norm before it."""
        segment, sentence = clause.segment, clause.segment.sentence
        taken = list(self._inherited.get(sentence.stem, ())) if sentence.stem else []
        taken += self._inherited.get(sentence, ()) if segment.start else []
        if (
            segment.start
            and not clause.conditions
            and self._exemption
            and self._exemption.sentences[0] is sentence
        ):
            return [*taken, self._exemption.condition]
        recent = [norm for norm in self.norms[:-4:-1] if norm.sentence.section == sentence.section]
        recent = [norm for norm in recent if norm.sentence.paragraph == sentence.paragraph] or recent
        before = next((norm for norm in recent if norm.conditions or norm.exemptions), None)
        if before is None:
            named = [
                each for each in segment.having(Role.OTHERWISE) if not cue("otherwise").search(each.text)
            ]
            scopes = [Test(wording.as_sentence(wording.phrase(each.text)), sentence, True) for each in named]
            return [*taken, *scopes, *clause.conditions]
        adjoins = before.sentence is sentence and before is self.norms[-1]
        bare = not clause.conditions
        compares = (
            adjoins and any(map(_is_numeric, before.conditions)) and cue("by_comparison").search(segment.text)
        )
        if segment.having(Role.OTHERWISE) or (bare and (segment.having(Role.OPPOSITE_OUTCOME) or compares)):
            taken += self._otherwise(segment, before)
            self._contrasted[segment] = before
        elif segment.having(Role.SAME_CONDITIONS) or (bare and adjoins and not _contrasts(segment)):
            taken += before.conditions
            points_back = segment.having(Role.SAME_CONDITIONS) or re.match(
                r"(?:which|who|those)\b", segment.text
            )
            if before.exemptions and (points_back or not before.conditions):
                taken.append(before.exemptions[-1].condition)
        elif adjoins and not segment.having(Role.SCOPE) and _lacks_subject(segment):
            taken += [
                each for each in before.conditions[:1] if _is_scope(each) and len(before.conditions) > 1
            ]
        return list(dict.fromkeys(taken + clause.conditions))

    def _otherwise(self, segment: Segment, before: Norm) -> list[Formula]:
        """What fails: for "heavier ones" the limit, "otherwise" all but the scope, "anyone else" all."""
        if (excess := _excess(before)) and before.exemptions:
            before.exemptions = before.exemptions[:-1]
            before.conditions = [*before.conditions, Fails(excess[0].condition)]
            return [*before.conditions[:-1], excess[0].condition]
        if not before.conditions:
            return [Fails(Shown(before.exemptions[-1].condition, segment.sentence))]
        words = " ".join(unit.text for unit in segment.having(Role.OTHERWISE))
        failing = []
        if cue("comparative").search(re.sub(r"\b(?:other|either|neither)\b", "", words, flags=re.I)):
            failing = [each for each in before.conditions if _is_numeric(each)]
        if not failing and not re.search(r"\b(?:else|other|others|rest)\b", words, re.I):
            failing = [each for each in before.conditions if not _is_scope(each)]
        failing = failing or before.conditions
        return [*(each for each in before.conditions if each not in failing), Fails(all_of(failing))]

    def _add(self, clause: Clause, conditions: list[Formula], norms: list[Norm]) -> None:
        segment = clause.segment
        stem = segment.sentence.stem
        nested = bool(stem and self.norms and stem.kind is Kind.ITEM and self.norms[-1].sentence is stem)
        marked = segment.having(Role.CONCESSION, Role.SWITCH_OFF) or cue("override").search(segment.text)
        self._exemption = None
        for norm in norms:
            norm.conditions = conditions + clause.requirements
            norm.necessary, norm.contrasts = clause.necessary, self._contrasted.get(segment)
            norm.exemptions = [Exemption(each, clause.sentences) for each in clause.exceptions] + _excess(
                norm
            )
            norm.is_fallback = bool(
                segment.having(Role.OTHERWISE) or norm.contrasts or (norm.echoes and not clause.conditions)
            )
            norm.overrides = not norm.is_fallback and bool(marked or nested)
            self.norms.append(norm)
        if self._waiting and norms[0].mention and not norms[0].mention.is_plain:
            for waiting in self._waiting:
                self._restrict(norms[0], waiting)
            self._waiting.clear()

    def _give_up(self, sentence: Sentence) -> None:
        """An unplaced sentence bears on the norm before it, if it denies or restricts anything."""
        restricts = any(cue(name).search(sentence.text) for name in ("negation", "conditional", "override"))
        self.unplaced.append((sentence, self._foregoing(sentence) if restricts else None))

    def _echoed(self, segment: Segment) -> Norm:
        """The norm that an ellipsis repeats. "May not" reaches back past bare statements to a "may"."""
        foregoing = self._foregoing(segment.sentence) or self.norms[-1]
        modal = re.search(r"\b(?:may|can|must|should)", segment.text)
        if not modal or foregoing.conditions:
            return foregoing
        alike = (norm for norm in reversed(self.norms) if re.search(rf"\b{modal.group()}", norm.segment.text))
        return next(alike, foregoing)

    def _foregoing(self, sentence: Sentence) -> Norm | None:
        """The norm that a sentence continues: the last that lays down a rule, preferably in its section."""
        recent = self.norms[:-_REACH:-1]
        near = [norm for norm in recent if norm.sentence.section == sentence.section]
        ruling = [norm for norm in near + recent if not norm.mention or not norm.mention.is_plain]
        return next(iter([norm for norm in ruling if norm in near] + near + ruling + recent), None)

    def _switch_off(self, clause: Clause, conditions: list[Formula]) -> None:
        segment, sentence = clause.segment, clause.segment.sentence
        foregoing = self._foregoing(sentence)
        own = conditions + clause.requirements
        if foregoing is None or not (own or clause.exceptions):
            self._give_up(sentence)
            return
        points = re.search(
            r"^\W*(?:th(?:is|at|ese|ose)|such)\b|\b(?:except|exempt|exclusion|ban\b|restriction)",
            segment.text,
            re.I,
        )
        granting = [
            each
            for each in self.norms[-4:]
            if each.sentence.section == sentence.section and not is_denial(each)
        ]
        if is_denial(foregoing) and not points and granting:  # "Cover does not apply" is about the cover
            foregoing = granting[-1]
        exemption = Exemption(all_of(own or clause.exceptions), clause.sentences)
        exemption.exemptions = [Exemption(each, clause.sentences) for each in clause.exceptions if own]
        named = refers_to(segment.text, sentence, [norm.sentence for norm in self.norms])
        targets = [norm for norm in self.norms if norm.sentence in named]
        inner = self._exemption or next(iter(foregoing.exemptions[-1:]), None)
        if (
            not targets
            and inner
            and re.search(r"\b(?:th\w+|such) (?:exception|exemption|saving|exclusion)", segment.text, re.I)
        ):
            inner.exemptions.append(exemption)
            return
        last = self.adjustments[-1] if self.adjustments and not targets else None
        adjoins = last and last.sentence.paragraph == sentence.paragraph
        if last and adjoins and last.sentence.passage.span > foregoing.sentence.passage.span:
            when = all_of([last.when, Fails(Shown(exemption.condition, sentence))])
            self.adjustments[-1] = replace(last, when=when)
            return
        for target in (
            targets or [norm for norm in self.norms[-4:] if norm.segment is foregoing.segment] or [foregoing]
        ):
            target.exemptions.append(exemption)
        self._exemption = exemption

    def _adjust(self, clause: Clause, conditions: list[Formula]) -> None:
        segment = clause.segment
        earlier: list[Test] = list(
            tests(each for norm in self.norms[-_REACH:] for each in norm.conditions + norm.requirements)
        )
        named = refers_to(segment.text, segment.sentence, [test.sentence for test in earlier])
        earlier = [test for test in earlier if test.sentence in named] or earlier
        own = set(tests(conditions))
        if not conditions and self.norms and self.norms[-1].sentence is segment.sentence:
            conditions = self.norms[-1].conditions
        if not conditions or not earlier:
            self._give_up(segment.sentence)
            return
        when = all_of([*conditions, *(Fails(Shown(each, segment.sentence)) for each in clause.exceptions)])
        for unit in segment.having(Role.WAIVER, Role.NEW_LIMIT):
            others = tuple(test for test in earlier if test not in own)
            self.adjustments.append(
                Adjustment(unit.text, when, segment.sentence, unit.role is Role.NEW_LIMIT, others)
            )

    def _headless(self, clause: Clause, conditions: list[Formula]) -> None:
        """A clause with no outcome: a list's stem, an addition to another norm, or a bare statement."""
        segment, sentence = clause.segment, clause.segment.sentence
        listed = len(clause.sentences) > 1
        continued = (
            segment.end < len(sentence.text)
            or sentence.text.endswith((":", "—"))
            or sentence.kind is Kind.HEADING
        )
        if conditions and not (listed or clause.requirements or clause.exceptions) and continued:
            self._inherited[sentence] = conditions
        elif clause.terms and (listed or clause.requirements or clause.exceptions):
            if foregoing := self._foregoing(sentence):
                self._restrict(self._first_of(foregoing), clause)
            else:
                self._waiting.append(clause)
        elif clause.terms or segment.having(*HEADS):
            self._give_up(sentence)
        elif sentence.kind is not Kind.HEADING and not continued and not segment.having(Role.PLEASANTRY):
            statement = Segment(sentence, segment.start, segment.end, (), segment.relation, plain=1.0)
            self.norms.append(
                Norm(statement, [sentence], Mention(statement, (), wording.as_sentence(segment.text)))
            )

    def _first_of(self, norm: Norm) -> Norm:
        """Requirements belong to the rule itself, not to the "otherwise" or the exception that follows it."""
        at = len(self.norms) - 1 - self.norms[::-1].index(norm)
        while at and (self.norms[at].is_fallback or self.norms[at].echoes):
            at -= 1
        return self.norms[at]

    def _restrict(self, norm: Norm, clause: Clause) -> None:
        sentence = clause.segment.sentence
        if clause.requirements and clause.conditions:
            unmet = all_of([*clause.conditions, Fails(all_of(clause.requirements))])
            added: list[Formula] = [Fails(Shown(unmet, sentence))]
        else:
            added = clause.requirements + clause.conditions
        if added:
            lifts = [Shown(each, sentence) for each in clause.exceptions]
            norm.requirements += [any_of([each, *lifts]) for each in added]
            norm.sentences = norm.sentences + clause.sentences
        else:
            for exception in clause.exceptions:
                denial = Norm(clause.segment, clause.sentences, echoes=(norm, False), conditions=[exception])
                denial.overrides = True
                self.norms.append(denial)

    def _under_heading(self, clause: Clause) -> None:
        """Requirements with no outcome anywhere qualify for whatever their heading names."""
        sentence = clause.segment.sentence
        heading = sentence if sentence.kind is Kind.HEADING else sentence.heading
        if heading is None:
            self.unplaced += [(each, None) for each in clause.sentences]
            return
        if not self.norms or self.norms[-1].sentences[0] is not heading:
            mention = Mention(clause.segment, (), wording.as_sentence(f"You qualify: {heading.text}"))
            self.norms.append(Norm(clause.segment, [heading], mention))
        self._restrict(self.norms[-1], clause)


def _contrasts(segment: Segment) -> bool:
    return bool(re.match(r"\W*(?:but|while|whereas|although|though|yet)\b", segment.text, re.I))


def _lacks_subject(segment: Segment) -> bool:
    heads = segment.having(*HEADS)
    return bool(
        heads and (cue("auxiliary").match(heads[0].text) or re.match(r"(?:it|they|\w+ed)\b", heads[0].text))
    )


def _is_title(segment: Segment) -> bool:
    """A heading, or a word or two that opens a numbered clause: "3. Deposits. A deposit is due …"."""
    sentence = segment.sentence
    if cue("auxiliary").search(sentence.text) or YES_OR_NO.match(sentence.text):
        return False
    run_in = len(sentence.text.split()) <= 3 and not segment.having(*HEADS) and sentence.text[:1].isupper()
    return run_in or (
        sentence.kind is Kind.HEADING and not segment.having(Role.CONDITION) and not figures(sentence.text)
    )


def _excess(norm: Norm) -> list[Exemption]:
    """Whoever "may keep up to six hens" may not keep more."""
    text = norm.mention.text if norm.mention and norm.mention.units else ""
    found = [
        each
        for each in figures(text)
        if each.bound == "<=" and norm.mention and is_among(each, norm.mention.words)
    ]
    bound = found and re.match(
        r"up to|at most|(?:no|not) more than|a? ?maximum of", text[found[0].start :], re.I
    )
    if len(figures(text)) != 1 or not bound or not cue("permitted").search(text):
        return []
    more = f"{text[: found[0].start]}more than{text[found[0].start + bound.end() :]}"
    more = cue("permitted").sub("", re.sub(r"\b(?:may|can) be\b", "are", more))
    return [Exemption(Test(wording.as_sentence(more), norm.sentence), [norm.sentence])]
