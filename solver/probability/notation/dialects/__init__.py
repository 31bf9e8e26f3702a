"""Other bots' and games' spellings, rewritten as ours before the grammar sees them.

`agreed.py` has those that nearly everybody reads alike. `disputed.py` and `disputed_modifiers.py`
have those on which communities differ, in terms of `meanings.py`. All three are tables, of rules
that turn text into text. `typed_dice.py` finds the dice in a text for them, and `rounding.py` is
the one rule that needs a tree.
"""
