"""The fold loop that validation and `auto` share."""

import numpy as np
import pytest

from gaintree.learn import map_folds


@pytest.mark.parametrize(
    ("folds", "threads", "each"), [(7, 1, 1), (7, 3, 1), (2, 4, 2), (1, 4, 4), (0, 2, None)]
)
def test_folds_come_back_in_order_and_share_the_threads(folds, threads, each):
    masks = (np.arange(8) == fold for fold in range(folds))
    seen = list(map_folds(lambda train, test, own: (len(train), test.item(), own), masks, threads))
    assert seen == [(7, fold, each) for fold in range(folds)]
