"""tercom's five rules, written for reading and not for speed."""

from math import inf


def align(mt, pe):
    """Rule 1: the distance, and the path as (translation position or None, post-edit position or None)."""
    cells = {(0, 0): (0, None)}

    def offer(cell, cost, previous):
        if cost < cells.get(cell, (inf,))[0]:
            cells[cell] = cost, previous

    limit = inf
    for j in range(len(mt) + 1):
        cheapest_diagonal = inf
        for i in range(len(pe) + 1):
            cost = cells.get((j, i), (inf,))[0]
            if cost == inf or (j < len(mt) and cost > limit):
                continue
            if j < len(mt) and i < len(pe):
                diagonal = cost + (mt[j] != pe[i])
                cheapest_diagonal = min(cheapest_diagonal, diagonal)
                offer((j + 1, i + 1), diagonal, (j, i))
            offer((j + 1, i), cost + 1, (j, i))
            offer((j, i + 1), cost + 1, (j, i))
        limit = cheapest_diagonal + 20

    path, cell = [], (len(mt), len(pe))
    while previous := cells[cell][1]:
        path.append(
            tuple(before if before != after else None for before, after in zip(previous, cell, strict=True))
        )
        cell = previous
    return cells[len(mt), len(pe)][0], path[::-1]


def shifts(mt, pe, path):
    """Rules 2 to 4: each candidate's length and the translation that it makes, in the order of rule 5."""
    right = [(j, p) for j, p in path if j is not None and p is not None and mt[j] == pe[p]]
    mt_right, pe_right = {j for j, _ in right}, {p for _, p in right}
    a, last = {}, -1
    for j, p in path:
        last = last if j is None else j
        a[p] = last

    for length in range(10, 0, -1):
        for s in range(len(mt) - length + 1):
            block, rest = mt[s : s + length], mt[:s] + mt[s + length :]
            if mt_right.issuperset(range(s, s + length)):
                continue
            for p in range(len(pe) - length + 1):
                if pe[p : p + length] != block or pe_right.issuperset(range(p, p + length)):
                    continue
                if s <= a[p] < s + length or abs(a[p] - s) > 50:
                    continue
                for k in range(-1, length):
                    t = -1 if p + k < 0 else a[p + k]
                    if p + k >= 0 and (t == s or (k != 0 and t == a[p])):
                        continue
                    place = t + 1 if t < s else t if t < s + length else t + 1 - length
                    yield length, rest[:place] + block + rest[place:]


def counts(mt, pe):
    """Insertions, deletions, substitutions, shifts and shifted tokens."""
    moved = []
    while True:
        distance, path = align(mt, pe)
        tried = [(align(shifted, pe)[0], length, shifted) for length, shifted in shifts(mt, pe, path)]
        best = min(tried, key=lambda each: each[0], default=None)
        if best is None or best[0] >= distance:
            break
        moved.append(best[1])
        mt = best[2]
    insertions, deletions = sum(j is None for j, _ in path), sum(p is None for _, p in path)
    return [insertions, deletions, distance - insertions - deletions, len(moved), sum(moved)]
