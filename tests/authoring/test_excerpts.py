from rebut.authoring.excerpts import Excerpts
from tests.authoring.policies import policy_of, refund_result


def test_an_excerpt_keeps_a_chain_of_priorities_and_drops_the_rest():
    policy = policy_of(
        "a: refund -< member. b: ~refund -< sale. x: credit -< boxed. y: fee = £1 -< . "
        "prefer a over x. prefer x over b."
    )
    excerpt, facts = Excerpts(policy).on("refund"), {"member": True, "sale": True}
    assert [rule.label for rule in excerpt.rules] == ["a", "b", "x"]
    assert refund_result(excerpt, facts) == refund_result(policy, facts) == "confirmed"
