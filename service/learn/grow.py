"""Growing a draft from the top."""

from ..kernels import inlined, kernel
from ..tree import LEAF, TOLERANCE
from .data import Data
from .divide import Purpose, Sorter, Stop, divide, lack_of_room
from .draft import Draft
from .estimate import is_doomed
from .pile import Pile, count_node, take_missing
from .registry import RAISED
from .rules import Rules
from .search import Search, choose, offer_all, set_split

CELLS_BETWEEN_PAUSES = 10_000_000


@kernel
def grow(
    data: Data,
    rules: Rules,
    pile: Pile,
    draft: Draft,
    sorter: Sorter,
    search: Search,
    hand_over: tuple[int, int],
) -> tuple[int, float]:
    """Work through the pile's frames. Returns why it stopped, and the weight that has reached leaves."""
    effort, settled = 0, 0.0
    while pile.height[0]:
        if effort > CELLS_BETWEEN_PAUSES:
            return Stop.PAUSED.value, settled
        stop = lack_of_room(pile, draft, sorter)
        if stop:
            return stop, settled
        index = pile.frames[pile.height[0] - 1].node
        node, attribute = draft.nodes[index], LEAF
        count_node(pile, draft)
        if _may_split(node.weight, node.errors, node.depth, rules):
            if not take_missing(pile, sorter.words):
                return Stop.PILE_FULL.value, settled
            if hand_over[0] <= node.rows < hand_over[1]:
                return Stop.HAND_OVER.value, settled
            offer_all(data, rules, pile, draft.counts[index], search)
            for offer in search.candidates:
                if offer.score == RAISED:
                    return Stop.CRITERION_RAISED.value, settled
            attribute = choose(rules, search.candidates)
            effort += node.rows * len(data.columns)
        if attribute == LEAF:
            settled += node.weight
            pile.height[0] -= 1
        else:
            set_split(data, rules, search, attribute, draft, index)
            least_share = (2 * rules.min_cases - TOLERANCE) / node.weight * (1 - 1e-6)  # safely past rounding
            divide(data, pile, draft, sorter, Purpose.GROW, least_share)
    return Stop.DONE.value, settled


@inlined
def _may_split(weight: float, errors: float, depth: int, rules: Rules) -> bool:
    if errors <= TOLERANCE or 2 * rules.min_cases - weight > TOLERANCE or depth >= rules.max_depth:
        return False
    return not (rules.prunes and is_doomed(weight, errors, rules))
