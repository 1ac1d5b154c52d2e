"""Slow, obvious twins, written from docs/stream-format.md with Python's unbounded integers."""

import bisect
import heapq
import itertools
import math
import struct
import zlib
from fractions import Fraction


def number(value):
    return bytes([value]) if value < 128 else bytes([value % 128 + 128]) + number(value // 128)


def frame(tag, symbols, payload, symbol_format="B", fingerprint=0):
    packed = struct.pack(f"<{len(symbols)}{symbol_format}", *symbols)
    checksum = struct.pack("<I", zlib.crc32(packed, fingerprint))
    return sealed(bytes([tag]) + number(len(symbols)) + payload + checksum)


def sealed(data):
    return data + struct.pack("<I", zlib.crc32(data))


def range_code(decisions):
    low, width, written = 0, 2**64 - 1, 0
    for start, size, total in decisions:
        unit = width // total
        low, width = low + unit * start, unit * size
        while width < 2**56:
            low, width, written = low * 256, width * 256, written + 1
    return (-(-low // 2**56)).to_bytes(written + 1, "big")


def ans_code(decisions):
    states, stack = [2**46] * 4, b""
    for index, (start, size, total) in reversed(list(enumerate(decisions))):
        state, moved = states[index % 4], 0
        while state >> moved >= size * 2**30:
            moved += 16
        stack += (state % 2**moved).to_bytes(moved // 8, "little")
        quotient, remainder = divmod(state >> moved, size)
        states[index % 4] = quotient * total + start + remainder
    return struct.pack("<4q", *states) + stack


def categorical_decisions(row):
    """Return the decision of each symbol."""
    row, sums = [float(weight) for weight in row], [0.0] * 16
    whole = len(row) - len(row) % 16
    for index in range(whole):
        sums[index % 16] += row[index]
    while half := len(sums) // 2:
        sums = [sums[lane] + sums[lane + half] for lane in range(half)]
    total = sums[0]
    for weight in row[whole:]:
        total += weight
    scale = (2**32 - len(row) - len(row) // 2 - 2) / total
    sizes = [round(weight * scale) + 1 for weight in row]
    starts = itertools.accumulate(sizes, initial=0)
    return [(start, size, 2**32) for start, size in zip(starts, sizes, strict=False)]


def _normal_table():
    masses = [2**96]
    for cell in range(1, 1024):
        masses.append(masses[-1] * (32768 - cell) // (32768 + cell))
    edges = list(itertools.accumulate(masses[::-1] + masses, initial=0))
    return [edge * 2**62 // edges[-1] for edge in edges] + [2**62]


NORMAL_TABLE = _normal_table()


def _exponential_table(tail_of):
    powers = [2**96]
    for _ in range(1024):
        powers.append(powers[-1] * 12097 // 12481)
    tail = [tail_of(power) for power in powers]
    table = [tail[1024 - c] if c < 1024 else 2**62 - tail[c - 1024] for c in range(2049)]
    return table + table[-1:]


GRIDS = {
    "Gaussian": (NORMAL_TABLE, 2.0**39),
    "Laplace": (_exponential_table(lambda power: power * 2**62 // 2**97), 2.0**37),
    "Logistic": (_exponential_table(lambda power: power * 2**62 // (2**96 + power)), 2.0**37),
}


def grid_cdf(family, mean, scale):
    table, places = GRIDS[family]

    def cdf(s):
        place = (s - 0.5 - mean) * (places / max(scale, 1e-200)) + 2.0**42
        cell, fraction = divmod(int(min(max(place, 0), 2**43)), 2**32)
        below, above = table[cell : cell + 2]
        return below + (above - below) * fraction // 2**32

    cdf.key = located_key(mean, scale)
    return cdf


def mixture_cdf(weights, means, stds):
    shares = [int(min(weight * (2.0**62 / sum(weights)), 2.0**62)) for weight in weights]
    parts = [grid_cdf("Gaussian", *pair) for pair in zip(means, stds, strict=True)]

    def cdf(s):
        return min(sum(w * c(s) // 2**62 for w, c in zip(shares, parts, strict=True)), 2**62)

    cdf.key = shares[0] ^ parts[0].key
    return cdf


def knots_cdf(xs, ys, mean, scale):
    def cdf(s):
        x = (s - 0.5 - mean) / max(scale, 1e-200)
        i = min(max(bisect.bisect_right(xs, x) - 1, 0), len(xs) - 2)
        t = min(max((x - xs[i]) / (xs[i + 1] - xs[i]), 0), 1)
        return int(min(ys[i] + t * (ys[i + 1] - ys[i]), ys[i + 1]) * 2**62)

    cdf.key = located_key(mean, scale)
    return cdf


def knots(f):
    xs = sorted([0.0, *(sign * 2.0**e for e in range(-32, 64) for sign in (-1, 1))])
    last = next((x for x in xs if f(x) >= 1 - 2**-40), xs[-1])
    first = max((x for x in xs if x < last and f(x) <= 2**-40), default=xs[0])
    xs = [x for x in xs if first <= x <= last]
    for _ in range(48):
        added = []
        for a, b in itertools.pairwise(xs):
            m = (a + b) / 2
            mass, tilt = f(b) - f(a), (f(b) - f(m)) - (f(m) - f(a))
            added += [m] * (tilt * tilt > 2**-28 * abs(mass) or mass > 2**-8)
        xs = sorted(xs + added)
    return xs


def quantized(symbol, cdf, low, high):
    def start(s):
        if s == low or s > high:
            return 0 if s == low else 2**40
        return cdf(s) * (2**40 - (high - low + 1)) // 2**62 + s - low

    return start(symbol), start(symbol + 1) - start(symbol), 2**40


def located_key(mean, scale):
    mean_bits, scale_bits = struct.unpack("<2Q", struct.pack("<2d", mean + 0.0, scale))
    return (mean_bits + 3 * scale_bits) % 2**64


def stack_code(decisions, keys):
    """Push the decisions, last first, on an empty stack."""
    head, stored = 2**55, b""
    for (start, size, total), key in reversed(list(zip(decisions, keys, strict=True))):
        while head >= size * 2**63 // total:
            head, stored = head // 256, stored + bytes([head % 256])
        high, rest = divmod(head, size)
        turn = (high * (key ^ (key >> 32)) * 0x9E3779B97F4A7C15 % 2**64) * total // 2**64
        head = high * total + (start + rest + turn) % total
    return sealed(b"\xb7" + stored.lstrip(b"\x6d") + head.to_bytes(8, "little"))


def canonical_codewords(lengths):
    """`lengths` maps each symbol to its length."""
    codewords, code, previous = {}, 0, 0
    for length, symbol in sorted((length, symbol) for symbol, length in lengths.items()):
        code <<= length - previous
        codewords[symbol] = format(code, f"0{length}b")
        code, previous = code + 1, length
    return codewords


def huffman_code(symbols, codewords):
    count, lanes = 8 if len(symbols) >= 4096 else 1, []
    for lane in range(count):
        bits = "".join(codewords[symbol] for symbol in symbols[lane::count])
        bits += "0" * (-len(bits) % 8)
        lanes.append(int(bits or "0", 2).to_bytes(len(bits) // 8, "big"))
    return b"".join([number(len(lane)) for lane in lanes[:-1]] + lanes)


def huffman_cost(weights):
    """The least weighted length: the sum of all merged weights."""
    heap, cost = sorted(weights), 0
    while len(heap) > 1:
        merged = heapq.heappop(heap) + heapq.heappop(heap)
        heapq.heappush(heap, merged)
        cost += merged
    return cost


def limited_cost(weights, max_length):
    """The least weighted length over all lengths that meet Kraft's inequality."""
    descending = sorted(weights, reverse=True)
    choices = itertools.combinations_with_replacement(range(1, max_length + 1), len(weights))
    return min(
        sum(weight * length for weight, length in zip(descending, lengths, strict=True))
        for lengths in choices
        if sum(2.0**-length for length in lengths) <= 1
    )


def kt_probability(symbols, alphabet_size):
    return math.prod(
        Fraction(2 * symbols[:index].count(symbol) + 1, 2 * index + alphabet_size)
        for index, symbol in enumerate(symbols)
    )


def is_prefix_free(codewords):
    return not any(b.startswith(a) for a, b in itertools.pairwise(sorted(codewords)))
