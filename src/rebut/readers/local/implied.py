"""Conditions that a norm does not spell out, but that the other norms on its matter imply."""

from __future__ import annotations

import re
from itertools import pairwise

from rebut.discourse.units import Role
from rebut.readers.local import wording
from rebut.readers.local.grouping import Matter
from rebut.readers.local.lexicon import cue
from rebut.readers.local.norms import Exemption, Fails, Norm, Test, all_of, tests
from rebut.readers.local.numbers.figures import figures


def is_denial(norm: Norm) -> bool:
    return bool(
        norm.mention
        and wording.is_negative(
            norm.mention.words
            if norm.mention.units and not norm.segment.text.startswith(("No ", "Nob"))
            else norm.mention.text
        )
    )


def _subject(norm: Norm) -> Test | None:
    """What a norm with no conditions is about: its subject or, after "we" or "you", its object."""
    text = norm.mention.words if norm.mention else ""
    if order := re.match(r"(?:Never|Do not|Don't) \w+ (.+)", text):
        return Test(wording.as_sentence(wording.phrase(order[1])), norm.sentence, True)
    verb = re.search(rf"\b(?:{cue('auxiliary').pattern}|cannot|never|costs?|pays?|gets?)(?:n't)?\b", text)
    if (
        not verb
        or not verb.start()
        or re.search(r"\b(?:normally|usually|generally|most|standard)\b", text, re.I)
    ):
        return None
    words = text[: verb.start()].strip()
    if re.match(r"(?:we|you|it|they|there|this|please)\b", words, re.I):
        words = re.sub(r"^(?: not)? \w+ ?", "", text[verb.end() :])
    return Test(wording.as_sentence(wording.phrase(words)), norm.sentence, True) if words else None


def _tell_apart(matter: Matter) -> None:
    """Rival norms with no conditions are about different things: "tents are £9; caravans are £15"."""
    bare = [norm for norm in matter.signs if norm.mention and not norm.conditions and not norm.is_fallback]
    amounts = {
        norm: tuple(each.value for each in figures(norm.mention.words) if each.kind)
        for norm in bare
        if norm.mention
    }
    rivals = len({matter.signs[norm] for norm in bare}) > 1 or len(set(amounts.values()) - {()}) > 1
    subjects = {norm: subject for norm in bare if (subject := _subject(norm))}
    if rivals and len(set(subjects.values())) == len(subjects):
        # A norm that is worded as an exception leaves the others to be the default.
        for norm in [each for each in bare[1:] if each.overrides] or bare:
            norm.conditions = [subjects[norm]] if norm in subjects else []


def _name_first_class(matter: Matter) -> None:
    """ "So do guests" shows that the norm before it was for one class too."""
    for norm in matter.signs:
        model = norm.echoes[0] if norm.echoes and norm.segment.having(Role.SCOPE) else None
        named = model and model.mention and re.match(r"\w+s (?!of\b)", model.mention.words)
        if model and named and not model.conditions and not cue("everybody").match(named.group()):
            model.conditions = list(filter(None, [_subject(model)])) if norm.echoes == (model, True) else []


def _match_parallels(matter: Matter) -> None:
    """Where "in the garden" is one norm's condition, "in the bar" is a condition of its neighbour too."""
    for norm in (each for each in matter.signs if each.mention and not each.conditions and not each.is_cell):
        peers = (each.segment for each in matter.signs if each is not norm and not each.is_cell)
        for unit in (unit for segment in peers for unit in segment.having(Role.CONDITION)):
            opening = re.match(rf"(?:{cue('preposition').pattern}) the (?=\w)", unit.text)
            found = opening and re.search(rf"\b{opening.group()}\w+(?: [A-Z]\w+)*", norm.segment.text)
            if found and not wording.stems(found.group()) & wording.stems(unit.sentence.text):
                norm.conditions = [Test(wording.as_sentence(wording.phrase(found.group())), norm.sentence)]


def _complete_contrasts(matter: Matter) -> None:
    """Work out when the second half of "allowed with a pass, but turned away without one" holds."""
    conditional: set[bool] = set()
    for before, norm in pairwise(matter.signs):
        sign = matter.signs[norm]
        conditional |= {matter.signs[before]} if before.conditions else set()
        rivals = before.sentence is norm.sentence and matter.signs[before] != sign and not norm.is_cell
        if (
            rivals
            and before.conditions
            and not norm.is_fallback
            and set(norm.conditions) <= set(before.conditions)
        ):
            failing = [
                each for each in before.conditions if each not in norm.conditions
            ] or before.conditions[-1:]
            norm.conditions = [
                *(each for each in before.conditions if each not in failing),
                Fails(all_of(failing)),
            ]
            norm.is_fallback, norm.overrides = True, False
        elif (
            (not sign) in conditional and not norm.conditions and not norm.is_fallback and not norm.exemptions
        ):
            # A default comes before the rules that depart from it. After them, this is another case.
            norm.conditions = list(filter(None, [_subject(norm)]))


def _restrict_subjects(matter: Matter) -> None:
    """In "Members may …", the subject may be everybody. It is asked for where another class is named too."""
    for norm, sign in matter.signs.items():
        words = norm.mention.words if norm.mention else ""
        subject = re.match(r"(\w+s) (?:(?:may|can|get|receive)\b(?! be)|are \w+s$)", words)
        if (
            not subject
            or cue("everybody").fullmatch(subject[1])
            or norm.segment.having(Role.SCOPE)
            or is_denial(norm)
        ):
            continue
        test = Test(wording.as_sentence(wording.phrase(subject[1])), norm.sentence, True)
        peers = (each for each in matter.signs if matter.signs[each] == sign and each is not norm)
        if any(each.segment.units[:1] and each.segment.units[0].role is Role.SCOPE for each in peers):
            norm.conditions = list(dict.fromkeys([test, *norm.conditions]))
        elif test not in norm.conditions:
            norm.exemptions = [*norm.exemptions, Exemption(Fails(test), [norm.sentence])]


def _share_exemptions(matter: Matter) -> None:
    """An exception to a rule is one to its restatements too, unless they say otherwise."""
    for norm, sign in matter.signs.items():
        for other in (each for each in matter.signs if each.exemptions and matter.signs[each] == sign):
            if set(other.conditions) <= set(norm.conditions) and not norm.overrides:
                norm.exemptions = list(dict.fromkeys(norm.exemptions + other.exemptions))


def _lift_bans(matter: Matter) -> None:
    """That something "is no reason to refuse" grants nothing. It only lifts the refusal before it."""
    for before, norm in list(pairwise(matter.signs)):
        clears = norm.mention and is_denial(norm) and cue("obstacle").search(norm.mention.words)
        if (
            clears
            and norm.conditions
            and before in matter.signs
            and matter.signs[before] != matter.signs[norm]
        ):
            lifted = Exemption(all_of(norm.conditions), norm.sentences, norm.exemptions)
            before.exemptions = (
                [*before.exemptions, lifted]
                if before.sentence.paragraph == norm.sentence.paragraph and _overlaps(before, norm)
                else before.exemptions
            )
            del matter.signs[norm]


def _overlaps(first: Norm, second: Norm) -> bool:
    """Whether two norms' conditions share a word, as "antibiotics" and "antibiotics for acne" do."""
    words = [
        set(re.findall(r"[a-z]{6,}", " ".join(test.text for test in tests(each.conditions)).lower()))
        for each in (first, second)
    ]
    return bool(words[0] & words[1])


def add_implied_conditions(matter: Matter) -> None:
    _lift_bans(matter)
    _match_parallels(matter)
    _name_first_class(matter)
    _tell_apart(matter)
    _complete_contrasts(matter)
    _share_exemptions(matter)
    _restrict_subjects(matter)
