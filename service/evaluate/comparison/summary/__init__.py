"""A comparison in two or three plain sentences: the advice first, and then its reasons."""

from .dataset import DatasetSummarizer
from .ranks import RanksSummarizer
from .wording import say_guessing, write_summary
