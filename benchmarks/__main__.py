"""`make bench`: the builder beside its peers, then every endpoint."""

from .building import builder
from .speed import endpoints

builder.main()
endpoints.main()
