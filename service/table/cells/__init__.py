"""What one cell means: as text, a number, a date or a category."""

from .categories import UNSEEN, match_categories
from .dates import EARLIEST, LATEST, date_pattern, format_date, is_date, is_day_first, parse_date, read_dates
from .numbers import MAX_EXACT, are_codes, holds_number, looks_like_number, read_numbers
from .text import ALWAYS_MISSING, clean, group_by, is_not_available, match_spellings, quote
