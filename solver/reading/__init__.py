"""From what a player typed to the expressions in it, ready to be judged.

A message goes through these modules in order. `characters` *folds* it to one spelling for each
symbol, `markup` *unwraps* it from Discord's formatting, `words` *masks* all that is not arithmetic,
`parser` builds expressions, and `working` joins several steps into one expression. `message` runs
the first three, and picks out the stretches of text that may be an answer.
"""
