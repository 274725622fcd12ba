"""Running the kernels: giving them room, sharing subtrees among threads, and reporting progress."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from ..errors import Refusal
from ..tree import Nodes
from .crew import Crew
from .data import Data, fill_entries
from .divide import Sorter
from .draft import Draft, enlarged
from .grow import Stop, grow
from .pile import Pile
from .prune import collapse, prune
from .rules import Rows, Rules
from .search import Search

SMALLEST_SHARE = 2048
"""Fewer rows are not worth handing to another thread."""
NEVER = (0, 0)


class Build:
    """One tree in the making.

    `watch` is told of each further share of the rows that reaches leaves, and may raise to stop the build.
    """

    def __init__(self, data: Data, rules: Rules, training: Rows, watch: Callable[[float], None]) -> None:
        self.data, self.rules, self.training, self.watch = data, rules, training, watch
        self.weight = float(training.weights.sum())

    def run(self, threads: int) -> Nodes:
        """A large table is cut into the same subtrees whatever the threads, so not even rounding differs."""
        rows = len(self.training.members)
        large = rows * len(self.data.columns) > 500_000 and rows > 4 * SMALLEST_SHARE
        hand_over = (max(SMALLEST_SHARE // 2, rows // 256), rows // 5) if large else NEVER
        with Crew[Draft](threads) as crew:
            draft = self._subtree(partial(sorted_pile, self.data, self.training, threads), 0, hand_over, crew)
        return draft.finished(self.data)

    def _subtree(
        self, get_pile: Callable[[], Pile], depth: int, hand_over: tuple[int, int], crew: Crew[Draft]
    ) -> Draft:
        data, rules, pile, classes = self.data, self.rules, get_pile(), self.training.classes
        rows = int(pile.frames[0]["end"])
        unsorted = Pile.of(pile.members[:rows], pile.weights[:rows], 0, len(pile.members))
        sorter, search = Sorter.of(rows, data.widest), Search.of(data, rows, classes)
        draft, stumps = Draft.seed(classes, rows // 4 + 64, depth), []
        stop = Stop.PAUSED
        while stop != Stop.DONE:
            pile, draft = _with_room(stop, pile, draft, sorter)
            stop, settled = grow(data, rules, pile, draft, sorter, search, hand_over)
            self.watch(settled / self.weight)
            if stop == Stop.CRITERION_RAISED:
                raise Refusal(
                    "broken_plugin", "The criterion's plug-in raised an exception.", option="criterion"
                )
            if stop == Stop.HAND_OVER:
                stumps.append(stump := int(pile.frames[pile.height[0] - 1]["node"]))
                # Popped from a list, the rows are freed once grown, not when the last subtree is.
                apart = [pile.take_top(_spare(data))].pop
                crew.give(partial(self._subtree, apart, int(draft.nodes[stump]["depth"]), NEVER, crew))
        del pile, search
        for stump, branch in zip(stumps, crew.results() if stumps else (), strict=True):
            draft = draft.grafted(stump, branch)
        return self._pruned(unsorted, draft, sorter) if rules.prunes else draft

    def _pruned(self, pile: Pile, draft: Draft, sorter: Sorter) -> Draft:
        collapse(draft)
        counts = np.empty(self.training.classes)
        while (stop := prune(self.data, self.rules, pile, draft, sorter, counts)) != Stop.DONE:
            self.watch(0)
            pile, draft = _with_room(stop, pile, draft, sorter)
        return draft


def sorted_pile(data: Data, rows: Rows, threads: int) -> Pile:
    """A pile of these rows, with the entries of the sorted columns in order."""
    count = len(rows.members)
    pile = Pile.of(rows.members, rows.weights, len(data.sorted), count * _spare(data))

    def sort(slot: int) -> None:
        fill_entries(data.sorted_codes[slot], rows.members, pile.entries[slot])
        pile.entries[slot, :count].sort()

    with ThreadPoolExecutor(threads) as pool:
        list((pool.map if threads > 1 and count > SMALLEST_SHARE else map)(sort, range(len(data.sorted))))
    return pile


def _spare(data: Data) -> int:
    """Missing values need room to be shared out in. Room that is never touched costs nothing."""
    return 4 if data.columns["has_missing"].any() else 1


def _with_room(stop: int, pile: Pile, draft: Draft, sorter: Sorter) -> tuple[Pile, Draft]:
    widest = len(sorter.buckets)
    if stop == Stop.STACK_FULL:
        return pile._replace(frames=enlarged(pile.frames, len(pile.frames), widest)), draft
    return pile.doubled() if stop == Stop.PILE_FULL else pile, draft.with_room(widest)
