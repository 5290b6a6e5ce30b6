from importlib.resources import files

import pytest

from rebut.discourse.relations import Relation
from rebut.discourse.weights import Weights
from rebut.errors import InputError
from rebut.policy.formulas import Literal
from rebut.policy.policy import Policy
from rebut.policy.records import Role, Rule
from rebut.policy.weighing import load_weights, reweigh, save_weights

OTHER = Weights(0.9, 0.3, {Relation.CAUSE: -0.1})


def test_a_weight_that_a_person_set_stays():
    nucleus, satellite = (Weights.default().of([Relation.CAUSE], each) for each in (True, False))
    given = [(nucleus, Role.NUCLEUS), (satellite, Role.SATELLITE), (0.123, Role.NUCLEUS), (nucleus, None)]
    rules = (Rule("", Literal("a"), relations=(Relation.CAUSE,), weight=w, role=role) for w, role in given)
    policy = Policy.parse(Policy(rules=tuple(rules)).to_text())
    assert [rule.weight for rule in reweigh(policy, OTHER).rules] == [0.8, 0.2, 0.123, nucleus]


def test_a_saved_table_reads_back_and_the_shipped_one_has_its_format(tmp_path):
    save_weights(OTHER, tmp_path / "weights.json")
    assert load_weights(tmp_path / "weights.json") == OTHER
    assert load_weights(files("rebut.discourse") / "weights.json") == Weights.default()


def test_a_misspelt_relation_is_named(tmp_path):
    save_weights(OTHER, path := tmp_path / "weights.json")
    path.write_text(path.read_text().replace("cause", "because"))
    with pytest.raises(InputError, match="not a table of weights: relations: because: Input should be"):
        load_weights(path)
