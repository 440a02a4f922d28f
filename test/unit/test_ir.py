"""The links of the IR: order in a block, users, erasing and cloning."""

import random
from itertools import pairwise

import pytest

import pyopt
from pyopt.ir.core import Block
from pyopt.ir.dialects import unregistered_op
from pyopt.ir.locations import UNKNOWN_LOCATION
from pyopt.ir.types import I32

BRANCHES = """
func.func @f(%a: i32) -> i32 {
  cf.br ^define
^use:
  %sum = arith.addi %late, %a : i32
  return %sum : i32
^define:
  %late = arith.muli %a, %a : i32
  cf.br ^use
}
"""


def make(*operands):
    return unregistered_op("x.op").create(UNKNOWN_LOCATION, list(operands), [I32])


def assert_order(block, ops):
    assert block.ops == ops
    assert [op.prev for op in ops] == [None, *ops][:-1]
    assert block.last is (ops[-1] if ops else None)
    assert all(a.is_before(b) and not b.is_before(a) for a, b in pairwise(ops))


@pytest.mark.parametrize("seed", range(5))
def test_a_block_behaves_as_a_list(seed):
    rng, block, ops = random.Random(seed), Block(), []
    for _ in range(200):
        if ops and rng.random() < 0.3:
            ops.pop(rng.randrange(len(ops))).detach()
        else:
            place, op = rng.randint(0, len(ops)), make()
            block.insert(op, ops[place] if place < len(ops) else None)
            ops.insert(place, op)
        assert_order(block, ops)


@pytest.mark.parametrize("place", [0, 1, -1])
def test_order_outlasts_the_gap_between_two_numbers(place):
    block, ops = Block(), [make(), make()]
    for op in ops:
        block.insert(op)
    for _ in range(100):
        op = make()
        block.insert(op, ops[place])
        ops.insert(place, op)
        assert_order(block, ops)


def test_a_user_stays_until_its_last_use_goes():
    a, b = make().result, make().result
    user = make(a, a)
    assert a.uses() == [(user, 0), (user, 1)]
    assert not a.has_one_use()
    user.set_operand(0, b)
    assert (a.uses(), b.uses()) == ([(user, 1)], [(user, 0)])
    a.replace_uses(b)
    assert (a.uses(), user.operands) == ([], [b, b])
    user.erase()
    assert not b.users


def test_only_the_chosen_users_are_redirected():
    a, b = make().result, make().result
    first, second = make(a), make(a)
    a.replace_uses(b, [second])
    assert (list(a.users), list(b.users)) == ([first], [second])


def test_erasing_an_op_releases_what_its_regions_use():
    module = pyopt.parse(
        '%a = "test.make"() : () -> i32 "test.hold"() ({"test.use"(%a) : (i32) -> ()}) : () -> ()'
    )
    _, maker, holder, _ = module.walk()
    holder.erase()
    assert module.walk() == [module, maker]
    assert not maker.is_used()


def test_a_clone_shares_no_value_or_block_even_if_a_use_comes_first():
    module = pyopt.parse(BRANCHES)
    text, copy = pyopt.to_text(module), module.clone()
    module.erase()
    pyopt.verify(copy)
    assert pyopt.to_text(copy) == text


def test_changing_an_attribute_leaves_a_like_op_alone():
    _, first, second, third = pyopt.parse('"test.op"() {a} : () -> ()\n' * 3).walk()
    second.set_attr("a", None)
    assert [list(op.attrs) for op in (first, second, third)] == [["a"], [], ["a"]]
