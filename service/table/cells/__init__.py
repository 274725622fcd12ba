"""What one cell means: as text, a number, a date or a category."""

from .categories import (
    UNSEEN,
    boolean_words,
    case_variants,
    clean_categories,
    is_one_word,
    is_time_of_day,
    match_categories,
    number_variants,
    respell,
)
from .dates import (
    EARLIEST,
    LATEST,
    date_pattern,
    format_date,
    is_date,
    is_day_first,
    may_be_date,
    may_start_with_year,
    parse_date,
    read_dates,
)
from .float32 import float32_bound, round_to_float32
from .numbers import (
    MAX_EXACT,
    Numbers,
    are_codes,
    format_number,
    holds_number,
    looks_like_number,
    read_each_number,
    read_numbers,
    shows_mark,
)
from .text import ALWAYS_MISSING, clean, group_by, is_not_available, match_names, match_spellings, quote
from .units import is_currency, is_known_unit, remove_unit, singular, unit_of
