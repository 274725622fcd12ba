"""A tree as text, rules, pictures and code."""
