"""How the query reads the columns that the tree tests, and compares them."""

from collections.abc import Iterator

from ....table import Attribute
from ....table.cells import boolean_words
from ....tree import HIGHEST, Condition, Tree
from ...spellings import (
    Spellings,
    category_markers,
    date_markers,
    exact_threshold,
    numeric_markers,
    private_prefix,
)
from .literals import as_double, day_and_time, identifier, number, string


class Inputs:
    """Each is read once, in a subquery that keeps its name. From there on, NULL is the only missing value."""

    def __init__(self, tree: Tree, table: str) -> None:
        self.tree = tree
        self.prefix = private_prefix([table, *(attribute.name for attribute in tree.inputs)])
        self.spellings = {
            attribute: Spellings(attribute, tree.conventions)
            for attribute in tree.inputs
            if attribute.type == "categorical"
        }
        self._with_capital_i = {each for each in tree.inputs if "I" in "".join(each.categories)}
        self._times = {
            attribute: f"{self.prefix}time{index}"
            for index, attribute in enumerate(tree.inputs)
            if attribute.type == "date"
        }

    def readings(self) -> Iterator[tuple[str, str]]:
        """The name of each column of that subquery, with its expression."""
        for attribute in self.tree.inputs:
            name, column = self._name(attribute), _source(attribute)
            if attribute.type == "numeric":
                yield name, self._read_number(column)
            elif attribute.type == "categorical":
                yield name, self._read_category(attribute)
            else:
                # The three databases share no type for a moment, and PostgreSQL's text of one follows
                # DateStyle. But all have DATE(), and in every style the time starts at the 12th character.
                yield name, self._read_day(column)
                yield self._times[attribute], f"RTRIM(SUBSTR(CAST({column} AS TEXT), 12), 'Z')"

    def column(self, attribute: Attribute) -> str:
        """The column once it is read."""
        return f"t.{self._name(attribute)}"

    def values(self, condition: Condition) -> list[str]:
        """Each value that the column, once read, may have for one of the condition's categories."""
        attribute, spellings = condition.attribute, self.spellings[condition.attribute]
        texts = spellings.of(condition.categories)
        if not spellings.in_lower_case:
            return list(map(string, texts))
        # Databases agree on the lower case of ASCII only, so other letters are left to each of them.
        return [
            string(text.lower()) if text.isascii() else self._lower(string(text), attribute) for text in texts
        ]

    def threshold(self, condition: Condition) -> str:
        return number(exact_threshold(condition, self.tree.conventions))

    def is_not_after(self, attribute: Attribute, day: str, time: str) -> str:
        own_day, own_time = self.column(attribute), f"t.{self._times[attribute]}"
        return f"({own_day} < DATE({day}) OR {own_day} = DATE({day}) AND {own_time} <= {time})"

    def _name(self, attribute: Attribute) -> str:
        # SQLite renames a subquery's column that is called true or false.
        is_reserved = attribute.name.lower() in ("true", "false")
        return identifier(self.prefix + attribute.name if is_reserved else attribute.name)

    def _read_number(self, column: str) -> str:
        # NaN, and in SQLite any text that is no number, sorts above the highest number.
        tests = [f"{column} <= {as_double(number(HIGHEST['numeric']))}"]
        tests += [
            f"{as_double(column)} <> {number(marker)}" for marker in numeric_markers(self.tree.conventions)
        ]
        return f"CASE WHEN {' AND '.join(tests)} THEN {as_double(column)} END"

    def _read_day(self, column: str) -> str:
        expression = f"DATE({column})"
        for day, _ in map(day_and_time, date_markers(self.tree.conventions)):
            expression = f"NULLIF({expression}, DATE({day}))"
        return expression

    def _read_category(self, attribute: Attribute) -> str:
        text = f"TRIM(CAST({_source(attribute)} AS TEXT))"
        markers = ", ".join(map(string, category_markers(self.tree.conventions)))
        value = self._lower(text, attribute) if self.spellings[attribute].in_lower_case else text
        whens = [f"WHEN {text} NOT IN ({markers}) THEN {value}"]
        if boolean_words(attribute.categories):
            # SQLite stores a boolean as 1 or 0.
            whens[:0] = [
                f"WHEN {text} = CAST({word.upper()} AS TEXT) THEN '{word}'" for word in ("true", "false")
            ]
        return f"CASE {' '.join(whens)} END"

    def _lower(self, expression: str, attribute: Attribute) -> str:
        if attribute in self._with_capital_i:
            expression = f"REPLACE({expression}, 'I', 'i')"  # in a Turkish locale it would lose its dot
        return f"LOWER({expression})"


def _source(attribute: Attribute) -> str:
    # A bare "name" that matches no column would be a string to SQLite, so each has the table's alias.
    return f"t.{identifier(attribute.name)}"
