"""From clauses of arithmetic to working: steps, and what they add up to.

lines     clauses joined into *lines*, each a row of *sides* with equals signs between
steps     each line as a *chain* of steps, true or false
readings  the ways in which the steps make a right answer
mistakes  if there is none: what went wrong, and whether it was a try at all
"""
