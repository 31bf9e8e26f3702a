"""What the dice look like, on screen, on paper and in a terminal alike."""

_CENTRE = ((0, 0),)
_DIAGONAL = ((1, -1), (-1, 1))
_CORNERS = (*_DIAGONAL, (-1, -1), (1, 1))

#: Each face's pips, as steps right and down from its centre.
PIPS: dict[int, tuple[tuple[int, int], ...]] = {
    1: _CENTRE,
    2: _DIAGONAL,
    3: _DIAGONAL + _CENTRE,
    4: _CORNERS,
    5: _CORNERS + _CENTRE,
    6: (*_CORNERS, (-1, 0), (1, 0)),
}
#: As shares of a die's side: the length of one such step, and the radius of the die's corners.
PIP_STEP, CORNER_RADIUS = 0.26, 0.17
#: Likewise, the size of the numerals on a black die.
NUMERAL_SIZE = 0.62


def black_dice(target: int) -> tuple[int, int]:
    """The two faces that add up to `target`: 23 is 20 and 3."""
    return target - target % 10, target % 10
