"""What a caller can do, free of HTTP. The API's views and the pages both call it.

A use case takes a `Backend` and checked values, owns its transactions, and returns plain data or raises a
`Refusal`.
"""
