"""Growing a draft from the top."""

from enum import IntEnum

from ..kernels import kernel
from ..tree import LEAF, TOLERANCE
from .data import Data
from .divide import Purpose, Sorter, divide, has_room
from .draft import Draft
from .pile import Pile, count_node, take_missing
from .rules import Rules
from .search import Search, choose, offer_all, set_split

CELLS_BETWEEN_PAUSES = 10_000_000


class Stop(IntEnum):
    """Why a kernel came back. Kernels cannot allocate, so they ask for room and are called again."""

    DONE = 0
    PAUSED = 1
    PILE_FULL = 2
    DRAFT_FULL = 3
    HAND_OVER = 4  # the top frame is a good size for another thread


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
        if not has_room(pile, draft, sorter):
            return Stop.DRAFT_FULL.value, settled
        if not take_missing(pile, sorter.words):
            return Stop.PILE_FULL.value, settled
        frame = pile.frames[pile.height[0] - 1]
        if hand_over[0] <= frame.end - frame.start < hand_over[1]:
            return Stop.HAND_OVER.value, settled

        count_node(pile, draft)
        node, attribute = draft.nodes[frame.node], LEAF
        if (
            node.errors > TOLERANCE
            and 2 * rules.min_cases - node.weight <= TOLERANCE
            and node.depth < rules.max_depth
        ):
            offer_all(data, rules, pile, draft.counts[frame.node], search)
            attribute = choose(rules, search.candidates)
            effort += node.rows * len(data.columns)
        if attribute == LEAF:
            settled += node.weight
            pile.height[0] -= 1
        else:
            set_split(data, rules, search, attribute, draft, frame.node)
            divide(data, pile, draft, sorter, Purpose.GROW)
    return Stop.DONE.value, settled
