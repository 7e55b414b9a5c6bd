"""The rules of Memory in SIMD lanes, for any number of seats and any `Policy`.

Each seat has random words of its own. Each time round the main loop, a lane makes a block of them
for its *drawer*, the seat that is next to need one. They go first to that seat's draws for
forgetting, and then, if it is the mover, to picking cards. A lane that has two cards by then ends
its move. If it leaves words over, it makes the same block again when that seat next draws.

A *row* is an array with one entry for each lane.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fastcore._core.arrays import Int8Array, UInt8Array, UInt32Array
from fastcore._core.compiler import simd
from fastcore._core.compiler.jit import kernel, uint64
from fastcore._core.compiler.simd import Vector
from fastcore._core.compiler.structs import inlined, records, struct
from fastcore.memory._backends.lanes.rows import (
    LANES,
    NONE,
    every,
    least,
    new_rows,
    next_seat,
    ones,
    read,
    read_at,
    write,
    write_at,
    write_where,
)
from fastcore.memory._backends.lanes.table import BLOCK, LaneTable, LaneWords
from fastcore.memory._players.compiled import Setup
from fastcore.memory._players.policy import Policy, PolicyMind, SeatPolicy, mind_of

HELD, PARTNER_HELD = 0, 1
"""The two values of `LaneMemory.nearest` that mean something."""


@struct
class DuelTables(NamedTuple):
    """Looks up, for each lane, how many unseen cards its mover turns in the duel: 0, 1 or 2."""

    tables: Int8Array
    """As `PolicyMind.new_cards`."""
    # Rows through which vectors reach a loop over the lanes, and come back:
    seats: UInt8Array
    lefts: UInt8Array
    helds: UInt8Array
    answers: UInt8Array

    def new_cards(self, mover: Vector, pairs_left: Vector, held: Vector) -> Vector:
        write(self.seats, mover)
        write(self.lefts, pairs_left)
        write(self.helds, least(held, pairs_left))
        for lane in range(LANES):
            self.answers[lane] = self.tables[self.seats[lane], self.lefts[lane], self.helds[lane]]
        return read(self.answers)


def new_duel_tables(mind: PolicyMind) -> DuelTables:
    """Allocate for one thread."""
    return DuelTables(mind.new_cards, *new_rows(4))


class Extent:
    """The rows of a memory."""

    capacity: int
    depth: int
    """From this row on, no lane holds a card."""


@struct
class LaneMemory(NamedTuple):
    """Cards by their codes, the newest first. One that leaves becomes a gap, `NONE`.

    A new card pushes others back only as far as the first gap. If there is none, the oldest falls
    off the end, which is how a full memory forgets.
    """

    rows: UInt8Array
    extent: Extent

    def empty(self, lanes: Vector) -> None:
        for row in range(self.extent.depth):
            write_where(lanes, self.rows[uint64(row)], NONE)

    def nearest(self, card: Vector) -> Vector:
        """Return the least of ``card ^ held``, over the cards held."""
        distance = every(NONE)
        for row in range(self.extent.depth):
            distance = least(distance, read_at(self.rows, row) ^ card)
        return distance

    def newest_of_a_pair(self, reach: int) -> Vector:
        """Return the newest card whose partner is held too. It must lie within `reach` rows."""
        found = every(NONE)
        for row in range(min(reach, self.extent.depth) - 1, -1, -1):
            card = read_at(self.rows, row)
            found = simd.where(self.nearest(card ^ 1) == HELD, card, found)
        return found

    def newest_two(self) -> tuple[Vector, Vector]:
        newest = before = every(NONE)
        for row in range(self.extent.depth - 1, -1, -1):
            card = read_at(self.rows, row)
            before = simd.where(card != NONE, newest, before)
            newest = simd.where(card != NONE, card, newest)
        return newest, before

    def cards_held(self) -> Vector:
        held = every(0)
        for row in range(self.extent.depth):
            held += ones(read_at(self.rows, row) != NONE)
        return held

    def see(self, first: Vector, second: Vector, is_miss: Vector) -> None:
        """Take the two cards of a move out, and after a miss put them in as the newest."""
        extent = self.extent
        older, newer = simd.where(is_miss, first, NONE), simd.where(is_miss, second, NONE)
        card = every(0)
        for row in range(extent.depth):
            card = read_at(self.rows, row)
            card = simd.where((card == first) | (card == second), NONE, card)
            card, older = _push(older, card)
            card, newer = _push(newer, card)
            write_at(self.rows, row, card)
        extent.depth -= simd.count(card != NONE) == 0
        while extent.depth < extent.capacity and simd.count(older & newer != NONE):
            card, newer = _push(newer, older)
            write(self.rows[extent.depth], card)
            older, extent.depth = every(NONE), extent.depth + 1

    def lose(self, number: Vector, losses: Vector) -> Vector:
        """Count up from `number`, oldest card first, and lose those with that bit of `losses` set.

        A number below 0 has wrapped round. Like any past the block, it goes to bit 7, which is
        never set. Returns the number after the last.
        """
        for row in range(self.extent.depth - 1, -1, -1):
            card, bit = read_at(self.rows, row), 1 << least(number, every(7))
            write_where(losses & bit != 0, self.rows[uint64(row)], NONE)
            number += ones(card != NONE)
        return number


@struct
class LaneMemories(NamedTuple):
    """A memory for each seat, and then one into which the movers' are copied."""

    rows: UInt8Array
    extents: Sequence[Extent]

    @inlined
    def memory_of(self, seat: int) -> LaneMemory:
        return LaneMemory(self.rows[seat], self.extents[seat])

    def gather(self, mover: Vector) -> None:
        """Fill the last memory with what each lane's mover holds."""
        seats = len(self.extents) - 1
        depth = 0
        for seat in range(seats):
            depth = max(depth, self.extents[seat].depth)
        for row in range(depth):
            card = read(self.rows[0, uint64(row)])
            for seat in range(1, seats):
                card = simd.where(mover == seat, read(self.rows[uint64(seat), uint64(row)]), card)
            write(self.rows[seats, uint64(row)], card)
        self.extents[seats].depth = depth


def _new_memories(capacities: list[int]) -> LaneMemories:
    """Allocate an empty memory for each seat."""
    rows = new_rows(len(capacities) + 1, max(capacities))
    rows[:] = NONE
    extents = records(Extent, len(capacities) + 1)
    extents["capacity"][:-1] = capacities
    return LaneMemories(rows, extents)


@kernel
def _push(card: Vector, present: Vector) -> tuple[Vector, Vector]:
    """Put any card in a place, and return what is then there and what was pushed out."""
    return simd.where(card != NONE, card, present), simd.where(card != NONE, present, NONE)


@struct
class LaneMatches(NamedTuple):
    """Each array's last index is the lane."""

    policies: Sequence[SeatPolicy]
    duels: DuelTables
    memories: LaneMemories
    mover: UInt8Array
    passes: UInt8Array
    drawn: UInt32Array
    """[seat, lane]: the words used up before this round."""
    used: UInt8Array
    """The words of this round's block that are used up."""
    spared: UInt8Array
    """[seat, lane]: the cards drawn for, and kept, since the last move; `NONE` once all are."""

    def restart(self, table: LaneTable, lanes: Vector) -> None:
        write_where(lanes, self.mover, 0)
        write_where(lanes, self.passes, 0)
        for seat in range(len(self.policies)):
            self.memories.memory_of(seat).empty(lanes)
            write_where(lanes, table.scores[seat], 0)
            write_where(lanes, self.drawn[seat], 0)
            write_where(lanes, self.spared[seat], NONE)

    def play_round(self, table: LaneTable) -> None:
        self.take_block(table.words)
        may_move = read(table.pairs_left) != 0
        for seat in range(len(self.policies)):
            if self.policies[seat].in_order:
                self.pick_in_order(table.words, seat)
            if self.policies[seat].loss:
                self.draw_losses(table.words, seat)
                may_move &= read(self.spared[seat]) == NONE
        self.memories.gather(read(self.mover))
        memory = self.memories.memory_of(len(self.policies))
        first, second = self.choose_cards(table, memory, may_move)
        self.score_move(table, first, second)
        drawn = read(table.words.blocks) * BLOCK + simd.astype(read(self.used), np.uint32)
        for seat in range(len(self.policies)):
            write_where(read(table.words.drawer) == seat, self.drawn[seat], drawn)

    def take_block(self, words: LaneWords) -> None:
        """Of the seats that need words the mover comes last, to forget and pick with one block."""
        drawer = mover = read(self.mover)
        for seat in range(len(self.policies)):
            drawer = simd.where((read(self.spared[seat]) != NONE) & (mover != seat), seat, drawer)
        drawn = read(self.drawn[0])
        for seat in range(1, len(self.policies)):
            drawn = simd.where(drawer == seat, read(self.drawn[seat]), drawn)
        write(words.drawer, drawer)
        write(words.blocks, drawn >> 2)
        write(self.used, simd.astype(drawn, np.uint8) & 3)
        words.make_blocks()

    def pick_in_order(self, words: LaneWords, seat: int) -> None:
        """Let a seat's word n pick position n. It holds all that was seen, so skips those."""
        start = simd.astype(read(words.blocks) * BLOCK, np.uint8)
        for w in range(BLOCK):
            write_where(read(words.drawer) == seat, words.picks[w], start + w)

    def draw_losses(self, words: LaneWords, seat: int) -> None:
        """Spend a word on each card that a seat holds, the oldest first, as far as they go."""
        spared, used = read(self.spared[seat]), read(self.used)
        is_drawing = (read(words.drawer) == seat) & (spared != NONE)
        losses = lost = every(0)
        for w in range(BLOCK):
            is_loss = is_drawing & (used <= w) & (read(words.words[w]) < self.policies[seat].loss)
            losses, lost = losses | ones(is_loss) << w, lost + ones(is_loss)
        end = self.memories.memory_of(seat).lose(used - spared, losses)
        due = simd.where(spared != NONE, end - used, 0)
        drawn = simd.where(is_drawing, least(due, BLOCK - used), 0)
        write(self.used, used + drawn)
        write(self.spared[seat], simd.where(drawn == due, NONE, spared + drawn - lost))

    def choose_cards(
        self, table: LaneTable, memory: LaneMemory, may_move: Vector
    ) -> tuple[Vector, Vector]:
        """Return the mover's two cards, or `NONE` for any that the block does not give."""
        first, used, known_second = read(table.first), read(self.used), every(NONE)
        # A seat held no pair when it last missed, and since then each seat has shown two cards.
        held_pair = memory.newest_of_a_pair(2 * len(self.policies) - 1)
        takes_pair = may_move & (first == NONE) & (held_pair != NONE)
        first, second = (
            simd.where(takes_pair, held_pair, first),
            simd.where(takes_pair, held_pair ^ 1, NONE),
        )
        if len(self.duels.tables):
            passes, known_second, before = self.follow_duel(table, memory, may_move)
            is_pass = passes & (first == NONE)
            write_where(may_move, self.passes, simd.where(is_pass, read(self.passes) + 1, 0))
            first = simd.where(is_pass, known_second, first)
            second = simd.where(is_pass, before, second)

        may_pick = may_move & (read(table.words.drawer) == read(self.mover))
        for w in range(BLOCK):
            card = table.card_at(read(table.words.picks[w]))
            nearest = memory.nearest(card)
            is_picking = may_pick & (second == NONE) & (used == w)
            turns = is_picking & (nearest != HELD) & (card != first) & table.is_left(card)
            second_if_known = simd.where(nearest == PARTNER_HELD, card ^ 1, known_second)
            second = simd.where(turns, simd.where(first == NONE, second_if_known, card), second)
            first = simd.where(turns & (first == NONE), card, first)
            used += ones(is_picking)
        write(self.used, used)
        return first, second

    def follow_duel(
        self, table: LaneTable, memory: LaneMemory, may_move: Vector
    ) -> tuple[Vector, Vector, Vector]:
        """Return where the mover passes, the newest card if it turns that, and the one before."""
        held = memory.cards_held()
        new_cards = self.duels.new_cards(read(self.mover), read(table.pairs_left), held)
        newest, before = memory.newest_two()
        return may_move & (new_cards == 0), simd.where(new_cards < 2, newest, NONE), before

    def score_move(self, table: LaneTable, first: Vector, second: Vector) -> None:
        """End the move in each lane that has a second card, and show it to every seat."""
        has_moved, is_pair, mover = second != NONE, second == first ^ 1, read(self.mover)
        is_miss = has_moved & (second != first ^ 1)
        write(table.first, simd.where(has_moved, NONE, first))
        table.add_moves(has_moved)
        table.take_pair(is_pair, first)
        write_where(read(self.passes) == 2, table.pairs_left, 0)
        for seat in range(len(self.policies)):
            write(table.scores[seat], read(table.scores[seat]) + ones(is_pair & (mover == seat)))
            self.memories.memory_of(seat).see(simd.where(has_moved, first, NONE), second, is_miss)
            if self.policies[seat].loss:
                write_where(has_moved, self.spared[seat], 0)
        write(self.mover, next_seat(mover, is_miss, len(self.policies)))


def rules_of_matches(policies: list[Policy], setup: Setup) -> LaneMatches:
    """Allocate for one thread."""
    mind = mind_of(policies, setup.pairs)
    return LaneMatches(
        mind.policies,
        new_duel_tables(mind),
        _new_memories([min(own.capacity, setup.cards) for own in policies]),
        mover=new_rows(),
        passes=new_rows(),
        drawn=simd.aligned((setup.seats, LANES), np.uint32),
        used=new_rows(),
        spared=new_rows(setup.seats),
    )
