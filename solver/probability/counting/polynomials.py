"""Polynomials with integer coefficients. Adding dice is multiplying these.

A dense one is its list of coefficients, lowest first. A sparse one is (exponent, coefficient)
pairs, lowest first.
"""

from collections.abc import Mapping, Sequence

from solver.probability.budget import Budget

Sparse = tuple[tuple[int, int], ...]


def expand(
    powers: Mapping[Sparse, int], first: int, length: int, bits: int, budget: Budget
) -> list[int]:
    """The first `length` coefficients of F, the product of each Q in `powers` to its power n.

    F is scaled so that its first coefficient is `first`. Its derivative is F′ = Σ n·Q′·(F/Q), so
    each coefficient follows from a few earlier ones of each F/Q, however large the powers are. A
    power may be negative. Every Q needs a constant term, and `first` must be such that every F/Q
    has whole coefficients. None is longer than `bits`.

    >>> expand({((0, 1), (1, 1)): 4}, 1, 5, 3, Budget(""))
    [1, 4, 6, 4, 1]
    """
    factors = []
    for ((_, constant), *rest), power in powers.items():
        # Terms past the end change nothing, and must not size the ring: a face can be a billion.
        rest = [term for term in rest if term[0] < length]
        if power and rest:
            degree = rest[-1][0]
            widest = max([abs(q) for _, q in rest]).bit_length()
            budget.store(degree, bits)
            budget.add(3 * length)
            budget.multiply(2 * length * len(rest), bits, widest)
            if constant != 1:
                budget.divide(length, bits, constant.bit_length())
            slopes = [(shift - 1, power * shift * q) for shift, q in rest]
            factors.append((constant, rest, slopes, degree, [0] * degree))
    budget.divide(length, bits, length.bit_length())
    series, latest = [first], first
    for k in range(1, length):
        derivative = 0
        for constant, rest, slopes, degree, ring in factors:
            # `ring` holds the last `degree` coefficients of F/Q; a negative index wraps round.
            here = k % degree
            quotient = latest
            for shift, q in rest:
                quotient -= q * ring[here - shift]
            ring[here] = quotient if constant == 1 else quotient // constant
            for shift, slope in slopes:
                derivative += slope * ring[here - shift]
        latest = derivative // k
        series.append(latest)
    return series


def multiply(a: Sequence[int], b: Sequence[int], budget: Budget) -> list[int]:
    """The product of two polynomials that have no negative coefficient.

    Each is packed into one long integer, with enough bytes for each coefficient that none carries
    into the next. Python then does all the work in a single multiplication (Kronecker
    substitution).
    """
    width = (max(1, sum(a)) * max(1, sum(b))).bit_length() // 8 + 1
    size = (len(a) + len(b) - 1) * width
    budget.store(3 * (len(a) + len(b)), 8 * width)
    budget.multiply(1, 8 * width * len(a), 8 * width * len(b))
    product = (_pack(a, width) * _pack(b, width)).to_bytes(size, "little")
    return [int.from_bytes(product[i : i + width], "little") for i in range(0, size, width)]


def _pack(coefficients: Sequence[int], width: int) -> int:
    return int.from_bytes(b"".join([c.to_bytes(width, "little") for c in coefficients]), "little")


def multiply_sparse(a: Mapping[int, int], b: Sparse, length: int) -> dict[int, int]:
    """The product below the exponent `length`. `a` and the result map exponent to coefficient."""
    product: dict[int, int] = {}
    for shift, factor in b:
        for exponent, coefficient in a.items():
            exponent += shift
            if exponent in product:
                product[exponent] += factor * coefficient
            elif exponent < length:
                product[exponent] = factor * coefficient
    return product
