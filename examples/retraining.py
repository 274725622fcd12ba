"""Weekly retraining of a churn tree, played through on five invented weeks.

Start `gaintree serve`, and run `python examples/retraining.py`. It needs gaintree-client and pandas.
To use it on your own rows, keep `start` and `retrain`, and call `retrain` once a week.
"""

from collections.abc import Collection

import numpy as np
import pandas as pd

from gaintree_client import Client, GaintreeError

NAME = "weekly-churn"
"""Of the alias that programs predict with, and of the dataset whose newest version is the history."""
TEST_NAME = f"{NAME}-test"
"""Of the datasets that trees are judged on."""
METRIC = "roc_auc"
HISTORY_ROWS = 4_000
HELD_BACK = 0.3


def start(client: Client, history: pd.DataFrame) -> str:
    dataset = client.upload(history, target="churn", name=NAME)
    client.set_alias(NAME, client.build(dataset, folds=3))
    return f"started with {dataset.rows:,} rows"


def retrain(client: Client, week: pd.DataFrame, expected: Collection[str] = ()) -> str:
    """`week` has the week's labelled rows, oldest first, and `expected` the columns that may drift.

    The result says what was done.
    """
    drift = client.tree(f"@{NAME}").drift(week)
    if set(drift.drifted) - set(expected):
        return f"stopped. {drift.summary}"

    steps = []
    if was_better_before(client, week):
        client.rollback(NAME)
        steps.append("rolled back")

    # Neither tree may have seen the rows that judge them, so the latest are held back.
    split = round(len(week) * (1 - HELD_BACK))
    earlier, latest = week.iloc[:split], week.iloc[split:]
    history = next(client.datasets(name=NAME)).new_version(earlier, keep_last=HISTORY_ROWS)
    challenger = client.build(history, validation=None)
    test = client.upload_for(challenger, latest, name=TEST_NAME)
    promotion = client.promote(challenger, NAME, test, metric=METRIC)
    steps.append(f"{'promoted' if promotion else 'declined'} the challenger ({promotion.reason})")

    history.new_version(latest, keep_last=HISTORY_ROWS)
    return ", and ".join(steps)


def was_better_before(client: Client, week: pd.DataFrame) -> bool:
    """Whether the tree that the champion replaced clearly beats it on this week's rows."""
    latest, *earlier = client.history(NAME)
    if latest["rollback"] or not earlier:
        return False
    try:
        trees = [client.tree(earlier[0]["tree_id"]), client.tree(latest["tree_id"])]
    except GaintreeError as error:
        if error.code != "not_found":
            raise
        return False  # the earlier tree has been deleted
    evaluation = client.evaluate(trees, client.upload_for(trees, week, name=TEST_NAME), metric=METRIC)
    return evaluation.pairs[0]["verdict"] == "a_better"


def invent_week(seed: int, rival_offer: bool = False, rows: int = 4_000) -> pd.DataFrame:
    """Customers leave if they call support often. While a rival has an offer, those who talk long leave."""
    random = np.random.default_rng(seed)
    week = pd.DataFrame(
        {
            "plan": random.choice(["basic", "plus"], rows),
            "support_calls": random.poisson(2, rows),
            "minutes": random.normal(200, 50, rows).round(),
        }
    )
    unhappy = week["minutes"] > 230 if rival_offer else week["support_calls"] > 3
    risk = np.where(unhappy, 0.7, np.where(week["plan"] == "basic", 0.15, 0.05))
    return week.assign(churn=random.random(rows) < risk)


def main() -> None:
    offer = invent_week(2, rival_offer=True)
    in_seconds = invent_week(3, rival_offer=True).eval("minutes = minutes * 60")
    # For a few days, a fault in billing records every customer on the plus plan as gone, and no other.
    faulty = invent_week(4, rival_offer=True)
    faulty.loc[:2_799, "churn"] = faulty["plan"] == "plus"
    weeks = {
        "a rival makes an offer": offer,
        "minutes arrive as seconds": in_seconds,
        "billing has a fault": faulty,
        "the offer has ended": invent_week(5),
    }
    with Client() as client:
        print(f"Week 1: {start(client, invent_week(1))}")
        for number, (event, week) in enumerate(weeks.items(), 2):
            print(f"Week {number}, {event}: {retrain(client, week)}")


if __name__ == "__main__":
    main()
