"""`make bench`: the builder beside its peers, then every endpoint."""

from .speed import builder, endpoints

builder.main()
endpoints.main()
