"""Which route outranks which, with no model: the marks say which norms agree."""

from rebut.readers.local.grouping import Matter
from rebut.readers.local.repairs import repaired
from rebut.readers.local.routes import Level, is_open, outranks, routes
from rebut.readers.local.structure import Structure
from training.reader import corpus
from training.reader.gold import gold_segments, sentences_of


def routes_of(text, *signs):
    marked = corpus.unmark(text)
    found = [segment for sentence in sentences_of(marked) for segment, _ in gold_segments(marked, sentence)]
    return routes(Matter(dict(zip(Structure.of(repaired(found)).norms, signs, strict=True))))


def test_the_narrower_kind_wins_wherever_it_stands():
    narrow, wide = "[S a|Guide dogs] [O c+|may enter].", "[S b|Dogs] [O c-|may not enter]."
    guides, dogs = routes_of(f"{narrow} {wide}", True, False)
    assert outranks(guides, dogs) and not outranks(dogs, guides)
    dogs, guides = routes_of(f"{wide} {narrow}", False, True)
    assert outranks(guides, dogs) and not outranks(dogs, guides)


def test_a_denial_is_an_exception_to_every_route():
    text = (
        "[S a|Members] [O c+|may dive]. [S b|Staff] [O c+|may dive]. "
        "[O c-|You may not dive] if [C d|you have a cold]."
    )
    members, staff, cold = routes_of(text, True, True, False)
    assert cold.level is Level.EXCEPTION
    assert outranks(cold, members) and outranks(cold, staff)


def test_escaping_a_ban_settles_nothing():
    assert is_open(routes_of("[O c-|You may not dive] if [C d|you have a cold].", True))
    assert not is_open(routes_of("[O c+|You may dive] if [C d|you are trained].", True))
