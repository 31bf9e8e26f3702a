"""From what a player typed to the arithmetic in it, ready to be judged.

A message goes through these modules in order, and `message` runs the first seven.

    characters  one spelling for each symbol
    markup      without Discord's formatting and quoted lines
    tokens      numbers, signs and words, by each language's table in `vocabulary`
    phrases     "add 4 and 6" as "4 + 6", and the like
    context     which of those are arithmetic here, and which only talk
    lines       lines of working, each a row of sides with equals signs between
    steps       what each side works out (`parser`), and whether it is true
    working     the ways in which the steps make a right answer
    mistakes    if there is none: what went wrong, and whether it was a try at all

`screening` rules out most ordinary chat before any of this.
"""
