"""The lists, and what can be done to any item of one."""

from . import actions, views
