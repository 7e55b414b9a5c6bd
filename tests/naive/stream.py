"""The random stream and the shuffles, straight from their definition in docs/architecture.md."""

import itertools
import math

WORD = 2**32


def philox(counter, key):
    (a, b, c, d), (k0, k1) = counter, key
    for _ in range(10):
        high0, low0 = divmod(0xD2511F53 * a, WORD)
        high1, low1 = divmod(0xCD9E8D57 * c, WORD)
        a, b, c, d = high1 ^ b ^ k0, low1, high0 ^ d ^ k1, low0
        k0, k1 = (k0 + 0x9E3779B9) % WORD, (k1 + 0xBB67AE85) % WORD
    return a, b, c, d


def word(seed, sample, purpose, w, attempt=0):
    counter = sample % WORD, sample // WORD, w // 4, purpose + 2**16 * attempt
    return philox(counter, (seed % WORD, seed // WORD))[w % 4]


def below(bound, seed, sample, purpose, w):
    """Return a uniform integer below the bound, and how many words were rejected."""
    for attempt in itertools.count():
        value, low = divmod(word(seed, sample, purpose, w, attempt) * bound, WORD)
        if low >= WORD % bound:
            return value, attempt
    return None


def picks(bounds, seed, sample, purpose=0):
    """Return an integer below each bound, and how many words were rejected."""
    groups = [[]]
    for bound in bounds:
        if math.prod(groups[-1]) * bound > 2**24:
            groups.append([])
        groups[-1].append(bound)
    result, rejected = [], 0
    for w, group in enumerate(groups):
        value, attempts = below(math.prod(group), seed, sample, purpose, w)
        rejected += attempts
        result += [value // math.prod(group[i + 1 :]) % bound for i, bound in enumerate(group)]
    return result, rejected


def coins(seed, sample, first_word=0):
    for w in itertools.count(first_word):
        yield from map(int, f"{word(seed, sample, 0, w):032b}"[::-1])


def shuffle(method, n, seed, sample):
    items, swaps = list(range(n)), []
    if method == "naive":
        swaps = enumerate(picks([n] * n, seed, sample)[0])
    elif method == "random-sort":
        toss = coins(seed, sample)
        for i in range(1, n):
            while i and next(toss):
                items[i - 1], items[i], i = items[i], items[i - 1], i - 1
    elif method.startswith("riffle"):
        for riffle in range(int(method[7:])):
            tosses = list(itertools.islice(coins(seed, sample, riffle * math.ceil(n / 32)), n))
            packets = items[: tosses.count(0)], items[tosses.count(0) :]
            items = [packets[toss].pop(0) for toss in tosses]
    else:
        bounds = [1, *range(1, n)] if method == "sattolo" else range(1, n + 1)
        swaps = reversed(list(enumerate(picks(bounds, seed, sample)[0])))
    for i, j in swaps:
        items[i], items[j] = items[j], items[i]
    return items


def ziggurat(density, inverse, edge, tail):
    """Return the widths of 256 boxes of one area, and 0. `edge` is Marsaglia and Tsang's."""
    area = edge * density(edge) + tail(edge)
    widths = [area / density(edge), edge]
    while len(widths) < 256:
        widths.append(inverse(density(widths[-1]) + area / widths[-1]))
    return [*widths, 0]


EXPONENTIAL = ziggurat(
    lambda x: math.exp(-x), lambda y: -math.log(y), 7.69711747013104972, lambda x: math.exp(-x)
)
NORMAL = ziggurat(
    lambda x: math.exp(-x * x / 2),
    lambda y: math.sqrt(-2 * math.log(y)),
    3.6541528853610088,
    lambda x: math.sqrt(math.pi / 2) * math.erfc(x / math.sqrt(2)),
)


class Draws:
    """What a user draws."""

    def __init__(self, seed, sample, purpose=6):
        self.address, self.w, self.rejected = (seed, sample, purpose), itertools.count(), 0

    def below(self, bound):
        value, attempts = below(bound, *self.address, next(self.w))
        self.rejected += attempts
        return value

    def bits(self):
        low, high = (word(*self.address, next(self.w)) for _ in range(2))
        return high * WORD + low

    def uniform(self):
        return self.bits() // 2**11 / 2**53

    def under(self, density, edges):
        """Draw under a curve: x, which is None in the tail, and the bits that gave it."""
        while True:
            bits = self.bits()
            outer, inner = edges[bits % 256 : bits % 256 + 2]
            x = bits // 2**11 / 2**53 * outer
            if x >= inner and bits % 256 == 0:
                return None, bits
            low, high = density(outer), density(inner)
            if x < inner or low + self.uniform() * (high - low) < density(x):
                return x, bits

    def exponential(self):
        x, _ = self.under(lambda x: math.exp(-x), EXPONENTIAL)
        return EXPONENTIAL[1] + self.exponential() if x is None else x

    def normal(self):
        x, bits = self.under(lambda x: math.exp(-x * x / 2), NORMAL)
        while x is None:
            beyond = self.exponential() / NORMAL[1]
            x = NORMAL[1] + beyond if 2 * self.exponential() > beyond**2 else None
        return -x if bits & 256 else x

    def shuffled(self, items):
        items = list(items)
        for i in reversed(range(1, len(items))):
            j = self.below(i + 1)
            items[i], items[j] = items[j], items[i]
        return items
