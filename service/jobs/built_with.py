"""The versions of the packages that build a tree."""

from functools import cache
from importlib.metadata import entry_points, version

from ..learn import broken_plugins
from ..learn.scoring.registry import PLUGIN_GROUP


def built_with(criterion: str) -> dict[str, str]:
    """Gaintree's version, and that of the package which gives the criterion if it is a plug-in."""
    own, plugins = read_versions()
    return {"gaintree": own, **plugins.get(criterion, {})}


@cache
def read_versions() -> tuple[str, dict[str, dict[str, str]]]:
    """Call this at start: an upgrade later changes the files, but not the code that is running."""
    plugins = {
        entry.load().name: {entry.dist.name: entry.dist.version}
        for entry in entry_points(group=PLUGIN_GROUP)
        if entry.dist and entry.name not in broken_plugins()
    }
    return version("gaintree"), plugins
