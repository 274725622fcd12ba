"""`make bench`: the builder beside its peers, then every endpoint."""

from . import builder, endpoints

builder.main()
endpoints.main()
