from hypothesis import given
from hypothesis import strategies as st

from rebut.discourse.relations import Relation
from rebut.discourse.weights import Weights


def test_a_weight_is_the_mean_of_its_relations_coefficients():
    weights = Weights(0.78, 0.58, {Relation.CAUSE: 0.08, Relation.CONCESSION: -0.05})
    assert weights.of([]) == 0.78
    assert weights.of([Relation.CAUSE, Relation.CONCESSION], nucleus=False) == 0.595


@given(st.lists(st.sampled_from(Relation)))
def test_a_nucleus_outweighs_a_satellite(relations):
    weights = Weights.default()
    assert 0 < weights.of(relations, nucleus=False) < weights.of(relations) <= 1
