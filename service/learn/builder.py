"""Running the kernels: giving them room, sharing subtrees among threads, and reporting progress."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..tree import Nodes
from .data import Data, fill_entries
from .divide import Sorter
from .draft import Draft, enlarged
from .grow import Stop, grow
from .pile import Pile
from .prune import collapse, prune
from .rules import Rows, Rules
from .search import Search

SMALLEST_SHARE = 4096
"""Fewer rows are not worth handing to another thread."""
NEVER = (0, 0)


@dataclass
class Build:
    data: Data
    rules: Rules
    training: Rows
    prunes: bool
    threads: int
    watch: Callable[[float], None]
    """Told of each further share of the rows that has reached leaves. It may raise, to stop the build."""

    def run(self) -> Nodes:
        """Large tables are cut into the same subtrees whatever the threads, so the result is the same."""
        rows = len(self.training.members)
        hand_over = (max(SMALLEST_SHARE, rows // 256), rows // 6) if rows > 16 * SMALLEST_SHARE else NEVER
        with ThreadPoolExecutor(max(1, self.threads - 1)) as pool:
            try:
                # Passed without a name, so that the pile is freed as soon as growing ends.
                return self._subtree(
                    [sorted_pile(self.data, self.training, self.threads)], 0, hand_over, pool
                ).finished(self.data)
            finally:
                pool.shutdown(cancel_futures=True)

    @cached_property
    def _categories(self) -> int:
        return int(self.data.columns["size"][~self.data.columns["numeric"]].max(initial=0))

    @cached_property
    def _weight(self) -> float:
        return float(self.training.weights.sum())

    def _subtree(
        self, piles: list[Pile], depth: int, hand_over: tuple[int, int], pool: ThreadPoolExecutor
    ) -> Draft:
        pile, classes = piles.pop(), self.training.classes
        rows = int(pile.frames[0]["end"])
        for_pruning = (
            Pile.of(pile.members[:rows], pile.weights[:rows], 0, len(pile.members)) if self.prunes else None
        )
        sorter, search = Sorter.of(rows, self._categories), Search.of(self.data, rows, classes)
        draft = Draft.seed(classes, rows // 8 + 256, depth)
        shared: list[tuple[int, tuple, Future[Draft] | Draft]] = []
        while True:
            stop, settled = grow(self.data, self.rules, pile, draft, sorter, search, hand_over)
            self.watch(settled / self._weight)
            if stop == Stop.DONE:
                break
            if stop == Stop.HAND_OVER:
                stump, apart = _take_top(pile)
                task = ([apart], int(draft.nodes[stump]["depth"]), NEVER, pool)
                del apart
                # A short queue keeps the other threads fed without holding many copies of rows.
                waiting = sum(isinstance(result, Future) and not result.done() for *_, result in shared)
                idle = waiting < 3 * (self.threads - 1)
                shared.append(
                    (stump, task, pool.submit(self._subtree, *task) if idle else self._subtree(*task))
                )
            pile, draft = _with_room(stop, pile, draft, sorter)
        del pile, search
        for at, (stump, task, result) in reversed(list(enumerate(shared))):
            if isinstance(result, Future) and result.cancel():
                shared[at] = (stump, task, self._subtree(*task))
        for stump, _, result in shared:
            draft = draft.grafted(stump, result.result() if isinstance(result, Future) else result)
        return draft if for_pruning is None else self._pruned(for_pruning, draft, sorter)

    def _pruned(self, pile: Pile, draft: Draft, sorter: Sorter) -> Draft:
        collapse(draft)
        counts = np.empty(self.training.classes)
        while (stop := prune(self.data, self.rules, pile, draft, sorter, counts)[0]) != Stop.DONE:
            self.watch(0)
            pile, draft = _with_room(stop, pile, draft, sorter)
        return draft


def sorted_pile(data: Data, rows: Rows, threads: int = 1) -> Pile:
    """A pile of these rows, with the entries of the sorted columns in order."""
    count = len(rows.members)
    # Room that is never touched costs nothing, and missing values need some to be shared out in.
    pile = Pile.of(
        rows.members, rows.weights, len(data.sorted), count * (3 if data.columns["has_missing"].any() else 1)
    )

    def sort(slot: int) -> None:
        fill_entries(data.sorted_codes[slot], rows.members, pile.entries[slot])
        pile.entries[slot, :count].sort()

    if threads > 1 and count > SMALLEST_SHARE:
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(sort, range(len(data.sorted))))
    else:
        for slot in range(len(data.sorted)):
            sort(slot)
    return pile


def _take_top(pile: Pile) -> tuple[int, Pile]:
    """Pop the top frame: its node, and its rows as a pile of their own."""
    pile.height[0] -= 1
    frame = pile.frames[pile.height[0]]
    stretch, rows = slice(frame["start"], frame["end"]), frame["end"] - frame["start"]
    spare = 3 if len(pile.members) > pile.frames[0]["free"] or not frame["unit"] else 1
    apart = Pile.of(pile.members[stretch], pile.weights[stretch], len(pile.entries), rows * spare)
    apart.entries[:, :rows] = pile.entries[:, stretch]
    return int(frame["node"]), apart


def _with_room(stop: int, pile: Pile, draft: Draft, sorter: Sorter) -> tuple[Pile, Draft]:
    if stop == Stop.PILE_FULL:
        return pile.doubled(), draft
    if stop == Stop.DRAFT_FULL:
        widest = len(sorter.buckets)
        frames = (
            pile.frames
            if len(pile.frames) > 2 * (pile.height[0] + widest) and not _fits(draft, widest)
            else enlarged(pile.frames, len(pile.frames), widest)
        )
        return pile._replace(frames=frames), draft.with_room(widest)
    return pile, draft


def _fits(draft: Draft, more: int) -> bool:
    return draft.with_room(more).nodes is draft.nodes
