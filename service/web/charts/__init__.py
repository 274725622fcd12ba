"""Charts. `kinds.py` says where marks go, and the other modules make charts of the API's documents.

Each kind has a template in `templates/charts/`, which writes an SVG that is complete without the page.
"""
