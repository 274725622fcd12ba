"""Putting into words why the builder split a node as it did."""

from typing import Any

import numpy as np

from ...prose import say_apart, say_quantity
from ...tree import LEAF, TOLERANCE, Tree
from ..splitter.candidates import Outcome
from ..splitter.splitter import score_tolerance


def explain_choice(
    tree: Tree, node: int, candidates: np.ndarray | None, tolerance: float
) -> tuple[str, list[dict[str, Any]]]:
    """A sentence on the node, and each attribute's decision. Without its criterion, it has no candidates."""
    if candidates is None:
        reason = f"The criterion {tree.criterion} is no longer installed, so its scores cannot be worked out."
        return reason, [{"outcome": "unknown", "score": None, "reason": reason} for _ in tree.attributes]
    valid = (candidates["outcome"] == Outcome.VALID) & np.isfinite(candidates["score"])
    best = candidates["score"].max(where=valid, initial=0)
    tie = score_tolerance(tolerance, best)
    summary = _summary(tree, node, best > tolerance)
    decisions = []
    for attribute, candidate in enumerate(candidates):
        outcome, reason = _verdict(tree, node, attribute, candidate, best, tie) or ("not_split", summary)
        scored = valid[attribute] or candidate["outcome"] == Outcome.BELOW_AVERAGE
        measured = candidate["outcome"] not in (Outcome.ONE_VALUE, Outcome.TOO_FEW_CASES)
        decisions.append(
            {
                "outcome": outcome,
                "score": float(candidate["score"]) if scored else None,
                "gain": float(candidate["gain"]) if measured and np.isfinite(candidate["gain"]) else None,
                "penalty": float(candidate["penalty"]) if measured else None,
                "reason": reason,
            }
        )
    if tree.options.get("smoothing"):
        summary += " Each decision is on the smoothed targets, and all other figures are of the real ones."
    return summary, decisions


def _summary(tree: Tree, node: int, any_scores: bool) -> str:
    options, attribute = tree.options, tree.nodes.attribute[node]
    if attribute != LEAF and tree.nodes.raised[node]:
        name = tree.attributes[attribute].name
        return f"The test on {name} was chosen on only some of these rows; then pruning raised its subtree."
    if attribute != LEAF:
        return f"{tree.attributes[attribute].name} has the best {tree.criterion} score."
    if tree.estimates and not tree.estimates.deviation[node]:
        return f"This is a leaf because all its rows have the same {tree.target}."
    if tree.classes and tree.weights[node] - tree.nodes.counts[node].max() <= TOLERANCE:
        return "This is a leaf because all its rows have one class."
    if 2 * options["min_cases"] - tree.weights[node] > TOLERANCE:
        return f"This is a leaf because it has too few cases for two branches of {options['min_cases']:g}."
    if options["max_depth"] is not None and len(tree.path(node)) > options["max_depth"]:
        return f"This is a leaf because it is at max_depth {options['max_depth']}."
    if not any_scores:
        return "This is a leaf because no attribute offers a split that scores above 0."
    limit = " or max_leaves" if options["max_leaves"] else ""
    return f"This is a leaf because pruning{limit} left it no split."


def _verdict(
    tree: Tree, node: int, attribute: int, candidate: np.void, best: float, tie: float
) -> tuple[str, str] | None:
    """An attribute's outcome and reason; None if it would have won, had the node been split."""
    chosen, raised, score = tree.nodes.attribute[node], tree.nodes.raised[node], candidate["score"]
    if attribute == chosen and raised:
        won_with = tree.nodes.score[node]
        return "raised", f"It won lower down, with {say_quantity(won_with)}, and pruning raised its subtree."
    if attribute == chosen:
        return "won", f"Its score of {say_quantity(score)} is the best."
    match candidate["outcome"]:
        case Outcome.ONE_VALUE:
            return "one_value", "These rows do not differ in it."
        case Outcome.TOO_FEW_CASES:
            return "too_few_cases", "It has no split that leaves enough cases in two branches."
        case Outcome.NO_GAIN:
            return "no_gain", f"It removes no {'variance' if tree.estimates else 'entropy'} here."
        case Outcome.PENALTY:
            gain, penalty = say_apart(candidate["gain"] + candidate["penalty"], candidate["penalty"])
            return "threshold_penalty", f"Its gain of {gain} is below the threshold penalty, {penalty}."
        case Outcome.BELOW_AVERAGE:
            reason = f"Its gain of {say_quantity(candidate['gain'])} is below the candidates' average."
            return "below_average_gain", reason
    if not score > tie:
        return "no_gain", "Its score is not above 0."
    if best - score > tie:
        own, highest = say_apart(score, best)
        return "lower_score", f"Its score of {own} is below the best, {highest}."
    if chosen == LEAF:
        return None
    if raised:
        return "displaced", "It scores best on these rows, but a raised subtree was estimated to err no more."
    return "tie", f"It ties with {tree.attributes[chosen].name}, which comes first among the columns."
