"""A player written in Python, whose forgetting follows any curve."""

import random


class Fading:
    """Takes what it remembers, else turns a card that it does not. `curve(t)` is the chance of
    still remembering a card t moves after seeing it. `recalled` notes, for each turn whose first
    card's partner had been seen, the lag and whether the player really remembered it.
    """

    recalled = None

    def __init__(self, key, curve):
        self.key, self.curve = key, curve

    def __deepcopy__(self, _):
        twin = Fading(self.key, self.curve)
        twin.recalled = self.recalled
        return twin

    def reset(self, view):
        self.memory, self.seen, self.moves, self.luck = {}, {}, 0, None

    def choose(self, view, rng):
        self.luck = self.luck or random.Random(int(rng.integers(2**63)))
        known = {p: face for p, (face, _, _) in self.memory.items() if p != view.first}
        faces = list(known.values())
        if view.first is None:
            options = [p for p, face in known.items() if faces.count(face) == 2]
        else:
            face = view.faces[view.first]
            options = [p for p in known if known[p] == face]
            for position, when in self.seen[face].items() if self.recalled is not None else ():
                if position != view.first:
                    self.recalled.append((self.moves - when, bool(options)))
        return self.luck.choice(options or [p for p in view.hidden.tolist() if p not in known])

    def observe(self, flip):
        self.seen.setdefault(flip.face, {})[flip.position] = self.moves
        if flip.outcome == "first":
            self.first = flip
            return
        for card in self.first, flip:
            self.memory.pop(card.position, None)
            if flip.outcome == "mismatch":
                self.memory[card.position] = card.face, self.moves, self.luck.random()
        self.moves += 1
        self.memory = {
            position: (face, when, frailty)
            for position, (face, when, frailty) in self.memory.items()
            if frailty < self.curve(self.moves - when)
        }


def power_law(t):
    return (1 + t / 2) ** -0.6


def halving_in_six(t):
    return 2 ** (-t / 6)
