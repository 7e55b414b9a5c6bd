"""Fair sources that are easy to fail, faults that an assumption could hide, and the advice."""

import random
import uuid
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from experiments.common import faults
from fastcore import cli, shuffles

WEIGHTS = np.arange(1, 21) / 210


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def drawn(n, hand, samples, rng):
    return np.array([rng.choice(n, hand, replace=False) for _ in range(samples)])


def test_one_row_of_ids_needs_their_order(rng):
    ids = [uuid.UUID(bytes=rng.bytes(16)).hex for _ in range(50_000)]
    with pytest.raises(ValueError, match="could be unshuffled.* --items"):
        shuffles.audit(ids)
    assert not shuffles.audit(ids, items=ids)
    assert not shuffles.audit([ids, ids])
    assert not shuffles.audit(sorted(ids))  # A failure needs no assumption.
    assert shuffles.audit(rng.permutation(ids), items=ids)
    assert shuffles.audit([rng.permutation(ids), rng.permutation(ids)])


@pytest.mark.parametrize(("n", "lost", "samples"), [(50_000, 80, 1), (50_000, 80, 3), (52, 1, 500)])
def test_lost_numbers_are_asked_about(n, lost, samples, rng):
    left = np.delete(np.arange(n), range(20, 20 + lost))
    rows = rng.permuted(np.tile(left, (samples, 1)), axis=1)
    with pytest.raises(ValueError, match=f"lack {lost} of the numbers"):
        shuffles.audit(rows)
    assert "loses item" in shuffles.audit(rows, items=range(n)).flaw
    assert shuffles.audit(rows, items=left)


@pytest.mark.parametrize("kind", [int, str])
@pytest.mark.parametrize("n", [None, 52])
def test_an_item_that_always_comes_twice_is_asked_about(kind, n):
    rows = shuffles.permutations(52, 500, rng=1)
    rows[rows == 20] = 0
    with pytest.raises(ValueError, match="every row repeats item '?0'?;"):
        shuffles.audit(rows.astype(kind), n=n, rng=1)


@pytest.mark.parametrize(("n", "hand"), [(1100, 1088), (50_000, 49_984), (50_000, 12_500)])
@pytest.mark.parametrize("first", [0, 1])
def test_a_loader_that_leaves_rows_out(n, hand, first, rng):
    epochs = drawn(n, hand, 3, rng) + first
    for given in None, n:
        with pytest.raises(ValueError, match=f"--hand {hand}"):
            shuffles.audit(epochs, n=given)
    assert shuffles.audit(epochs, n=n, hand=hand).kind == "long_hands"
    assert shuffles.audit(epochs, n=n, hand=hand)
    assert shuffles.audit(epochs[0], n=n, hand=hand)
    assert "repeats" in shuffles.audit(epochs[[0, 0, 0]], n=n, hand=hand).failed
    assert (
        "totals" in shuffles.audit(rng.permuted(epochs[[0, 0, 0]], axis=1), n=n, hand=hand).failed
    )


def test_a_loader_that_keeps_its_order_but_leaves_out_other_rows(rng):
    order = rng.permutation(5000)
    epochs = [order[np.sort(rng.choice(5000, 2500, replace=False))] for _ in range(2)]
    assert shuffles.audit(epochs, n=5000, hand=2500).failed[0] == "epochs"


def reservoir(size, rng, bound=lambda seen: seen + 1):
    def sample(items):
        kept, seen = items[:size], np.arange(size, len(items))
        slots = rng.integers(bound(seen))
        for at in np.flatnonzero(slots < size):
            kept[slots[at]] = items[size + at]
        return kept

    return sample


@pytest.mark.parametrize(("n", "hand"), [(50, 5), (3000, 300)])
def test_a_reservoir(n, hand, rng):
    options = {"n": n, "hand": hand, "samples": 1000}
    assert shuffles.audit(reservoir(hand, rng), **options).reason.endswith("(ordered=False)")
    assert shuffles.audit(reservoir(hand, rng), **options, ordered=False)
    late = shuffles.audit(reservoir(hand, rng, lambda seen: seen * 3 // 4 + 1), **options)
    assert (late.ok, late.advice) == (False, "")


def test_a_reservoir_of_100_from_10_000(rng):
    assert shuffles.audit(reservoir(100, rng), n=10_000, hand=100, ordered=False)


@pytest.mark.parametrize(
    ("fault", "test"),
    [
        (lambda rng: rng.choice(9000, 100, replace=False), "ranges"),
        (lambda rng: rng.permutation(np.arange(100) + rng.integers(9900)), "runs"),
        (lambda rng: rng.permutation(100) * 100 + rng.integers(100, size=100), "runs"),
        (lambda rng: rng.choice(5000, 100, replace=False) * 2, "totals"),
    ],
    ids=["never the last", "a block", "one of each hundred", "only even"],
)
def test_faults_in_hands_from_many_items(fault, test, rng):
    assert test in shuffles.audit([fault(rng) for _ in range(200)], n=10_000, hand=100).failed


@pytest.mark.parametrize(
    ("labels", "flaw"),
    [
        ((7, 7, 9), "duplicates item 7"),
        ((7, 8, -1), "holds the unknown item -1"),
        ((7, 8), "has 2 items, not 3"),
    ],
)
def test_a_row_that_is_no_long_hand(labels, flaw, rng):
    rows = [*drawn(5000, 3, 300, rng).tolist(), labels, [1, 2, 3]]
    assert shuffles.audit(rows, n=5000, hand=3).flaw == f"hand 301 {flaw}"


@pytest.mark.parametrize("ends", [(0, 10**6), (10**6, 0)])
def test_long_hands_may_show_late_whether_they_count_from_1(ends, rng):
    rows = rng.integers(1, 10**6, (600_000, 1))
    rows[300_000] = ends[0]
    assert shuffles.audit(rows, n=10**6, hand=1)
    rows[-1] = ends[1]
    assert (
        shuffles.audit(rows, n=10**6, hand=1).flaw
        == f"hand 600,000 holds the unknown item {ends[1]:,}"
    )


def test_long_hands_of_labels_that_repeat(rng):
    urn = np.array(["red"] * 3000 + ["blue"] * 2000)
    hands = drawn(5000, 10, 2000, rng)
    assert shuffles.audit(urn[hands], items=urn, hand=10, rng=1)
    balanced = urn[hands[np.abs((hands < 3000).sum(axis=1) - 6) < 3]]
    assert "groups" in shuffles.audit(balanced, items=urn, hand=10, rng=1).failed


def test_long_hands_of_a_method_on_any_number_of_threads():
    options = {"n": 5000, "hand": 200, "rng": 1}
    expected = shuffles.audit(shuffles.permutations(5000, 4000, rng=1)[:, :200], **options)
    for workers in 1, 2:
        assert shuffles.audit("fisher-yates", samples=4000, workers=workers, **options) == expected


@pytest.mark.parametrize(("n", "samples"), [(100, 1), (366, 1), (200, 5)])
def test_few_small_permutations(n, samples, rng):
    assert shuffles.audit(drawn(n, n, samples, rng))
    assert not shuffles.audit(faults.through_a_buffer(n // 4)(n, samples, rng))


@pytest.mark.parametrize("hand", [1, 5, 20])
def test_numpys_weighted_choice(hand, rng):
    rows = [rng.choice(20, hand, replace=False, p=WEIGHTS) for _ in range(5000)]
    assert shuffles.audit(rows, hand=hand, weights=WEIGHTS, rng=1)
    assert not shuffles.audit(rows, n=20, hand=hand)
    assert "weights" in shuffles.audit(rows, hand=hand, weights=WEIGHTS + 0.02, rng=1).failed


def test_a_weighted_sampler_that_is_right_only_in_its_first_draw(rng):
    def sample(items):
        first = items.pop(rng.choice(20, p=WEIGHTS))
        return [first, *rng.permutation(items)[:2]]

    result = shuffles.audit(sample, hand=3, weights=WEIGHTS, samples=2000, rng=1)
    assert "weights" in result.failed


def test_an_item_of_weight_0_may_never_come(rng):
    weights = np.array([0.5, 0, 0.25, 0.125, 0.125])
    rows = np.array([rng.choice(5, 4, replace=False, p=weights) for _ in range(500)])
    assert shuffles.audit(rows, hand=4, weights=weights, rng=1)
    rows[77, 3] = 1
    assert "item 1 is drawn in 0.2%" in shuffles.audit(rows, hand=4, weights=weights, rng=1).reason


def test_weights_of_very_different_sizes(rng):
    weights = 10.0 ** -np.arange(0, 300, 10)
    assert shuffles.audit([range(30)] * 500, weights=weights, rng=1)
    assert not shuffles.audit([[*range(20), 21, 20, *range(22, 30)]] * 500, weights=weights, rng=1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"weights": [1, 2, -1]}, "none negative"),
        ({"weights": [1, 2, np.nan]}, "finite numbers"),
        ({"weights": "abc"}, "must be a list of numbers"),
        ({"weights": [1, 2, 0]}, "only 2 weights are above 0"),
        ({"weights": [1, 2], "n": 3}, "n is 3, but weights has 2 values"),
        ({"weights": [1, 2, 3], "items": "aab"}, "equal for the copies"),
        ({"weights": [1, 2, 3], "groups": "aab"}, "no groups"),
        ({"weights": [1, 2, 3]}, "which item each weight or group is for"),
        ({"groups": "aab"}, "which item each weight or group is for"),
        ({"groups": "aaa"}, "two different labels"),
        ({"groups": {"a": 1, "b": 2}, "items": "abc"}, "nothing for item 'c'"),
        ({"groups": "ab", "items": "abc"}, "items has 3, but groups has 2 labels"),
        ({"require": "groups"}, "not one for these items"),
    ],
)
def test_bad_weights_and_groups(options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        shuffles.audit(["abc", "cab", "bca"] * 50, **options)


def test_weights_and_groups_on_the_command_line(rng, capsys):
    np.savetxt(
        "log.csv",
        [rng.choice(4, 2, replace=False, p=[0.1, 0.2, 0.3, 0.4]) for _ in range(999)],
        "%d",
    )
    Path("weights.txt").write_text("0.1\n0.2\n0.3\n0.4\n")
    for options, status in ("1,2,3,4", 0), ("weights.txt", 0), ("1,1,1,1", 1), ("1,2,3,x", 2):
        assert (
            cli.main(f"shuffle audit log.csv --hand 2 --seed 1 --weights {options}".split())
            == status
        )
    cli.main(["shuffle", "audit", "log.csv", "--hand", "2", "--groups", "low,low,high,high"])
    assert "of the group 'low'" in capsys.readouterr().out


@pytest.mark.parametrize(("n", "bonuses"), [(49, 1), (49, 2), (10**6, 0)])
def test_sorted_balls_are_asked_about(n, bonuses, rng):
    rows = drawn(n, 6 + bonuses, 200, rng)
    rows[:, :6].sort()
    with pytest.raises(ValueError, match="sorted.*--unordered"):
        shuffles.audit(rows, n=n, hand=6 + bonuses)
    assert shuffles.audit(rows, n=n, hand=6 + bonuses, ordered=False)


@pytest.mark.parametrize("first", [0, 1])
def test_a_function_may_count_from_0_or_1(first):
    draw, options = random.Random(1).sample, {"n": 49, "hand": 6, "samples": 2000}
    assert shuffles.audit(lambda _: draw(range(first, first + 49), 6), **options)
    assert "item 0 is in 0%" in shuffles.audit(lambda _: draw(range(1, 49), 6), **options).reason


def test_a_pool_that_grows_or_shrinks_is_named(rng):
    rows = np.vstack([drawn(20, 4, 200, rng), drawn(23, 4, 200, rng)])
    first = 200 + np.argmax(rows[200:].max(axis=1) >= 20)
    grows, shrinks = (shuffles.audit(each, n=23, hand=4) for each in (rows, rows[::-1]))
    assert (
        f"items 20, 21, 22 appear only after hand {first}, so audit each part, and its"
        in grows.reason
    )
    assert f"appear only up to hand {400 - first}," in shrinks.reason
    assert shuffles.audit(rows, n=23, hand=4, rows="201-")
    assert "--rows" in shuffles.audit(rows, n=20, hand=4).flaw


@pytest.mark.parametrize("samples", [2000, 100_000])
def test_a_shuffle_that_changes_part_way_is_named(samples):
    fair, biased = (
        shuffles.permutations(20, samples, method=m, rng=1) for m in ("fisher-yates", "riffle:2")
    )
    assert not shuffles.audit(biased).advice
    advice = shuffles.audit(np.vstack([fair, biased[: samples // 2]])).advice
    assert int(advice.split()[6].replace(",", "")) == pytest.approx(samples, rel=0.01)


def test_how_well_a_long_permutation_is_mixed(rng):
    rows = [faults.through_a_buffer(size)(20_000, 1, rng)[0] for size in (200, 18_000, 20_000)]
    for row in rows:
        result, steps = shuffles.audit(row), np.abs(row - np.roll(row, 1))
        assert result.rank_correlation == pytest.approx(np.corrcoef(row, np.arange(20_000))[0, 1])
        assert result.neighbour_distance == pytest.approx(
            np.minimum(steps, 20_000 - steps).mean() / 5000, rel=1e-4
        )
    assert shuffles.audit("naive", n=9, samples=100).rank_correlation is None


def test_pytorchs_samplers():
    torch = pytest.importorskip("torch")
    data, generator = torch.utils.data, torch.Generator().manual_seed(1)
    for shuffle in True, False:
        loader = data.DataLoader(range(5000), 64, shuffle, drop_last=True, generator=generator)
        epochs = [torch.cat(list(loader)).numpy() for _ in range(3)]
        assert shuffles.audit(epochs, n=5000, hand=4992).ok == shuffle
    sampler = data.DistributedSampler(range(5000), num_replicas=4, rank=1)
    assert not shuffles.audit([list(sampler) for _ in range(3)], n=5000, hand=1250)
    epochs = [sampler.set_epoch(epoch) or list(sampler) for epoch in range(3)]
    assert shuffles.audit(epochs, n=5000, hand=1250)
    weights = torch.tensor(WEIGHTS).expand(20_000, -1)
    rows = torch.multinomial(weights, 5, generator=generator)
    assert shuffles.audit(rows, hand=5, weights=WEIGHTS, rng=1)
    assert (
        "duplicates"
        in shuffles.audit(
            torch.multinomial(weights, 5, True, generator=generator), hand=5, weights=WEIGHTS
        ).flaw
    )


@pytest.mark.parametrize("hand", [500, 5000])
def test_weights_in_no_order_cannot_be_ignored(hand, rng):
    weights = rng.choice([1, 9], 5000, p=[0.9, 0.1])
    right = np.argsort(rng.exponential(size=5000) / weights)
    for row, is_right in (
        (right, True),
        (rng.permutation(5000), False),
        (np.argsort(-weights), False),
    ):
        result = shuffles.audit(row[:hand], hand=hand, weights=weights, rng=1)
        assert (result.ok, "with the weights undone" in result.reason) == (is_right, is_right)


@pytest.mark.parametrize("container", [dict, pd.Series])
def test_weights_by_item(container, rng):
    weights = {"common": 0.7, "rare": 0.25, "epic": 0.05}
    rows = rng.choice(list(weights), (999, 1), p=list(weights.values()))
    for items in None, sorted(weights):
        assert shuffles.audit(rows, items=items, hand=1, weights=container(weights), rng=1)


@pytest.mark.parametrize(
    ("n", "hand", "samples"), [(1000, 250, 99), (1000, 250, 100), (52, 20, 2000)]
)
def test_one_hand_that_was_never_shuffled(n, hand, samples, rng):
    rows = drawn(n, hand, samples, rng)
    rows[7] = range(hand)
    found = shuffles.audit(rows, n=n, hand=hand).tests["outliers"]
    assert (found.pvalue < 1e-12, found.finding[:10]) == (True, "hand 8 has")


def test_repeated_labels_that_were_never_shuffled(rng):
    classes = rng.integers(2, size=5000)
    epochs = [rng.permutation(classes)[:4992] for _ in range(2)]
    assert shuffles.audit(rng.permutation(classes), items=classes, rng=1)
    assert shuffles.audit(epochs, items=classes, hand=4992, rng=1)
    assert "labels" in shuffles.audit(classes, items=classes, rng=1).failed
    assert "labels" in shuffles.audit(epochs[:1] * 2, items=classes, hand=4992, rng=1).failed


def test_a_loader_that_sorts_each_batch_is_not_taken_for_a_lottery(rng):
    epochs = np.sort(drawn(1000, 992, 3, rng).reshape(3, -1, 32)).reshape(3, -1)
    assert "order" in shuffles.audit(epochs, n=1000, hand=992).failed


def test_groups_show_a_seat_with_a_few_more_pairs(rng):
    rows = faults.dealt_alike(13, 0.05)(52, 5000, rng)
    assert shuffles.audit(rows, groups=np.arange(52) % 13).reason.count("places 1 and 7 hold") == 1


@pytest.mark.parametrize("hand", [625, 5000])
def test_the_log_of_one_ranks_share(hand, rng):
    shares = drawn(40_000, hand, 3, rng) + 1
    pd.DataFrame({"epoch": np.arange(3).repeat(hand), "index": shares.ravel()}).to_csv(
        "log.csv", index=False
    )
    options = {"n": 40_000, "hand": hand, "rng": 1}
    assert shuffles.audit(Path("log.csv"), **options) == shuffles.audit(shares, **options)
    assert shuffles.audit(Path("log.csv"), **options, samples=1).samples == 1


def test_long_hands_from_1_do_not_depend_on_their_batches(rng):
    rows = drawn(100_000, 100, 3000, rng) + 1
    np.savetxt("log.txt", rows, "%d")
    results = [shuffles.audit(each, n=100_000, hand=100, rng=1) for each in (rows, Path("log.txt"))]
    assert results[0] == results[1]
    assert results[0].items == results[1].items == range(1, 100_001)


def test_a_deck_that_drifts_all_along_has_no_point_of_change(rng):
    deck, rows = np.arange(52), []
    for swap in drawn(52, 2, 5000, rng):
        deck[swap] = deck[swap[::-1]]
        rows.append(deck.copy())
    assert (shuffles.audit(rows).ok, shuffles.audit(rows).advice) == (False, "")
    assert shuffles.audit(rows, rows="101-300").samples == 200
