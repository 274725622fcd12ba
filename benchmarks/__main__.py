"""`make bench`: the builder beside its peers, then every endpoint and page."""

from .building import auto, builder, missing
from .speed import endpoints

builder.main()
auto.main()
missing.main()
endpoints.main()
