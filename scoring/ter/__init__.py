"""Translation edit rate, with the counts of tercom.

`settings` and `engine` are light; `score` and `alignment` load NumPy and the compiled `kernel`.
"""
