"""Follow the references between sentences ("otherwise", "this does not apply", "clause 3") to get norms."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from rebut.discourse.units import Role, Segment
from rebut.documents.blocks import Kind
from rebut.documents.outline import Sentence
from rebut.readers.local import wording
from rebut.readers.local.allowances import excess
from rebut.readers.local.carrying import carried_over
from rebut.readers.local.clauses import HEADS, Clause, clauses
from rebut.readers.local.implied import is_denial
from rebut.readers.local.lexicon import cue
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
from rebut.readers.local.references import refers_to
from rebut.readers.local.sections import (
    asked_for,
    insists,
    is_apart,
    is_headed,
    is_title,
    points_back,
    run_in_titles,
    starts_afresh,
)
from rebut.readers.local.tables import table_norms

_REACH = 60  # how many norms back a reference without a number can point
_QUALIFIES = re.compile(r"\b(?:eligible|qualif(?:y|ies))\b")
_QUALIFIED = re.compile(r"This is a case of (?:an? )?(?:eligible|qualifying) (\w+)\.", re.I)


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
    _switches: dict[Sentence, Exemption] = field(default_factory=dict)

    @staticmethod
    def of(segments: Sequence[Segment]) -> Structure:
        structure = Structure()
        mentioned: dict[int, list[Mention]] = {}
        for mention in mentions(segments):
            mentioned.setdefault(id(mention.segment), []).append(mention)
        cells, titles = table_norms(segments), run_in_titles(segments)
        for clause in (each for each in clauses(segments) if each.segment.sentence not in titles):
            structure._stop_waiting(clause.segment.sentence)
            if clause.segment.sentence.cells:
                structure.norms += cells.get(clause.segment.sentence, ())
            else:
                structure._read(clause, mentioned.get(id(clause.segment), []))
        structure._stop_waiting(None)
        return structure

    def _stop_waiting(self, sentence: Sentence | None) -> None:
        """Requirements wait for an outcome only while the text stays on their subject."""
        if self._waiting and (
            sentence is None or (self.norms and is_apart(self._waiting[-1].segment.sentence, sentence))
        ):
            for clause in self._waiting:
                self._under_heading(clause)
            self._waiting.clear()

    def _read(self, clause: Clause, mentioned: list[Mention]) -> None:
        segment = clause.segment
        if segment.sentence.text.endswith("?") or (
            is_title(segment) and len(clause.sentences) == 1 and (not clause.terms or segment.having(*HEADS))
        ):
            return
        if insists(segment) and self.norms and len(self.norms[-1].conditions) > 1:
            self.norms[-1].sentences = [*self.norms[-1].sentences, segment.sentence]
            return
        mentioned = mentioned or asked_for(segment)
        conditions = self._spelt_out(self._conditions(clause))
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
        elif segment.having(Role.OTHERWISE):
            self._release(clause)

    def _release(self, clause: Clause) -> None:
        """ "None is due after that, or if …" is one more exception to the rule before it."""
        units = clause.segment.having(Role.CONDITION, Role.SCOPE)
        if units and re.search(r"\bor\b", clause.segment.before(units[0])):
            self._switch_off(clause, clause.conditions)
        else:
            self._give_up(clause.segment.sentence)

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
        if self._waiting and segment.having(*HEADS) and segment.having(Role.OTHERWISE, Role.SAME_CONDITIONS):
            terms = [each for waiting in self._waiting for each in waiting.conditions + waiting.requirements]
            self._waiting.clear()
            met = terms if segment.having(Role.SAME_CONDITIONS) or not terms else [Fails(all_of(terms))]
            return [*taken, *met, *clause.conditions]
        carried, contrasted = carried_over(clause, self.norms)
        if contrasted:
            self._contrasted[segment] = contrasted
        return list(dict.fromkeys(taken + carried + clause.conditions))

    def _spelt_out(self, conditions: list[Formula]) -> list[Formula]:
        """ "Eligible members" must at least meet the conditions that the text gave for being eligible."""
        named = [found[1] for each in tests(conditions) if (found := _QUALIFIED.fullmatch(each.text))]
        granting = [
            norm
            for norm in (self.norms[-_REACH:] if named else ())
            if norm.mention and _QUALIFIES.search(norm.mention.words) and not is_denial(norm)
            if wording.stems(named[0]) & wording.stems(norm.sentence.text)
        ]
        if not granting or not all(norm.conditions for norm in granting):
            return conditions
        return [*conditions, any_of(all_of(norm.conditions + norm.requirements) for norm in granting)]

    def _add(self, clause: Clause, conditions: list[Formula], norms: list[Norm]) -> None:
        segment = clause.segment
        stem = segment.sentence.stem
        nested = bool(stem and self.norms and stem.kind is Kind.ITEM and self.norms[-1].sentence is stem)
        marked = segment.having(Role.CONCESSION, Role.SWITCH_OFF) or cue("override").search(segment.text)
        self._exemption = None
        for norm in norms:
            norm.conditions = conditions + clause.requirements
            norm.necessary, norm.contrasts = clause.necessary, self._contrasted.get(segment)
            norm.exemptions = [Exemption(each, clause.sentences) for each in clause.exceptions] + excess(norm)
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
        foregoing = self._foregoing(sentence) if restricts else None
        heads_another = foregoing and is_apart(foregoing.sentence, sentence) and not points_back(sentence)
        self.unplaced.append((sentence, None if heads_another else foregoing))

    def _echoed(self, segment: Segment) -> Norm:
        """The norm that an ellipsis repeats. "May not" reaches back past bare statements to a "may"."""
        foregoing = self._foregoing(segment.sentence) or self.norms[-1]
        modal = re.search(r"\b(?:may|can|must|should)", segment.text)
        if not modal or foregoing.conditions:
            return foregoing
        alike = (norm for norm in reversed(self.norms) if re.search(rf"\b{modal.group()}", norm.segment.text))
        return next(alike, foregoing)

    def _foregoing(self, sentence: Sentence) -> Norm | None:
        """The norm that a sentence continues: the last that lays down a rule, preferably close by."""
        recent = self.norms[:-_REACH:-1]
        near = [norm for norm in recent if norm.sentence.section == sentence.section]
        near = [norm for norm in near if norm.sentence.paragraph == sentence.paragraph] or near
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
        if is_denial(foregoing) and not points and granting and wording.is_negative(segment.text):
            foregoing = granting[-1]  # "Cover does not apply" is about the cover
        exemption = Exemption(all_of(own or clause.exceptions), clause.sentences)
        exemption.exemptions = [Exemption(each, clause.sentences) for each in clause.exceptions if own]
        named = refers_to(segment.text, sentence, [*(norm.sentence for norm in self.norms), *self._switches])
        targets = [norm for norm in self.norms if norm.sentence in named]
        targets = [norm for norm in targets if not norm.is_fallback] or targets
        lifted = [each for said, each in self._switches.items() if said in named]
        inner = lifted[-1] if lifted else None if targets else self._narrowed(segment, foregoing)
        self._switches[sentence] = exemption
        if inner and not targets:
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

    def _narrowed(self, segment: Segment, foregoing: Norm) -> Exemption | None:
        """The exception that a sentence takes part of back, if it is not one more exception to the rule."""
        text, last = segment.text, self._exemption
        if cue("further").search(text) or re.search(r"\b(?:nor|neither|either)\b", text, re.I):
            return None
        names_one = cue("relief").search(text) or (cue("ban").search(text) and not is_denial(foregoing))
        named = names_one and not re.search(r"\b(?:is|are|makes?) (?:an?|the)\b|\b(?:only|one) ", text)
        if last is None:
            return foregoing.exemptions[-1] if foregoing.exemptions and named else None
        nested = segment.sentence.stem is last.sentences[0]
        return last if named or nested or cue("override").search(text) else None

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
        if not conditions:
            self._give_up(segment.sentence)
            return
        when = all_of([*conditions, *(Fails(Shown(each, segment.sentence)) for each in clause.exceptions)])
        for unit in segment.having(Role.WAIVER, Role.NEW_LIMIT):
            others = tuple(test for test in earlier if test not in own)
            self.adjustments.append(Adjustment(unit.text, when, segment, unit.role is Role.NEW_LIMIT, others))

    def _headless(self, clause: Clause, conditions: list[Formula]) -> None:
        """A clause with no outcome: a list's stem, an addition to another norm, or a bare statement."""
        segment, sentence = clause.segment, clause.segment.sentence
        listed = len(clause.sentences) > 1
        continued = (
            segment.end < len(sentence.text)
            or sentence.text.endswith((":", "—"))
            or sentence.kind is Kind.HEADING
        )
        last = self.norms[-1] if self.norms and self.norms[-1].sentence is sentence else None
        if last and clause.conditions and re.match(r"or\b", segment.text):  # "…, or sooner if it breaks"
            scopes = [each for each in last.conditions if isinstance(each, Test) and each.is_scope]
            route = Norm(segment, clause.sentences, echoes=(last, True))
            route.conditions = [*scopes, *clause.conditions]
            self.norms.append(route)
        elif conditions and not (listed or clause.requirements or clause.exceptions) and continued:
            self._inherited[sentence] = conditions
        elif clause.terms and (listed or clause.requirements or clause.exceptions):
            if (foregoing := self._foregoing(sentence)) and not starts_afresh(clause, foregoing):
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
        if clause.requirements and len(clause.sentences) == 1 and self.norms and not is_headed(sentence):
            subject = re.split(rf" (?:{cue('required').pattern}|should)\b", clause.segment.text)[0]
            mention = Mention(clause.segment, (), wording.as_sentence(f"{subject}: the requirement is met"))
            self.norms.append(Norm(clause.segment, [sentence], mention, conditions=clause.terms))
            return
        if heading is None:
            self.unplaced += [(each, None) for each in clause.sentences]
            return
        if not self.norms or self.norms[-1].sentences[0] is not heading:
            mention = Mention(clause.segment, (), wording.as_sentence(f"You qualify: {heading.text}"))
            self.norms.append(Norm(clause.segment, [heading], mention))
        self._restrict(self.norms[-1], clause)
