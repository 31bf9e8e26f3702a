"""From what a player typed to the arithmetic in it, ready to be judged.

`message` takes a text through these modules in order. Beside each is what it makes of
"**Try 2:** add ４ and 6, times six".

    characters  one spelling for each symbol                **try 2:** add 4 and 6, times six
    markup      no Discord formatting or quoted lines       try 2: add 4 and 6, times six
    tokens      numbers, signs and words, by `vocabulary`   try 2 : + 4 and 6 , × 6
    phrases     each sign between its numbers               try 2 : 4 + 6 , × 6
    context     talk told from arithmetic                   (talk) 4 + 6 , × 6
    clauses     the arithmetic between the breaks           [4 + 6] [× 6]
    working/    steps, each worked out by `parser`          4 + 6 = 10, 10 × 6 = 60

`screening` rules out most ordinary chat before any of this.
"""
