"""Few, long permutations."""

import json
import math
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from fastcore import shuffles
from fastcore.errors import FormatError, LimitError
from fastcore.shuffles._audit.battery import BY_KIND
from fastcore.shuffles._audit.battery.long.differences import mean_pairs
from fastcore.shuffles._audit.long_items import LongItems
from tests.shuffles.test_nulls import every

N = 12_000
ROWS = shuffles.permutations(N, 3, rng=1)
ROW = ROWS[0]
LOG = Path("log")


def counted(name, row):
    test = BY_KIND["long"][name](LongItems(range(len(row))))
    test.count_row(np.array(row, np.uint32))
    return test


def steps(row):
    return [(b - a) % len(row) for a, b in zip([row[-1], *row], row, strict=False)]


def equal_pairs(row):
    return sum(times * (times - 1) // 2 for times in Counter(steps(row)).values())


@settings(max_examples=8)
@given(st.sampled_from([1000, 1001, 2**16 - 1, 2**16 + 1]), st.integers(0, 2**32))
def test_the_counts_are_what_the_definitions_say(n, seed):
    row = np.random.default_rng(seed).permutation(n).tolist()
    found = {name: counted(name, row) for name in list(BY_KIND["long"])[3:9]}
    bins = len(found["positions"].counts)
    cells = Counter((place * bins // n, item * bins // n) for place, item in enumerate(row))
    assert dict(np.ndenumerate(found["positions"].counts)) == cells
    spearman = stats.spearmanr(range(n), row).statistic
    assert found["trend"].result(1).statistic == pytest.approx(spearman * (n - 1) ** 0.5)
    assert found["ascents"].counts == (np.diff(row) > 0).sum()
    assert found["fixed_points"].counts == sum(item == place for place, item in enumerate(row))
    apart = np.array([min(step, n - step) for step in steps(row)])
    near = found["neighbours"].counts
    assert near.tolist() == [(apart <= 2**scale).sum() for scale in range(len(near))]
    assert found["differences"].counts.tolist() == [equal_pairs(row), len(set(steps(row)))]


@pytest.mark.parametrize("n", [5, 6, 7, 8])
def test_the_nulls_against_every_ordering(n):
    rows = every(n)[: math.factorial(n - 1) if n == 8 else None]  # Circles may start anywhere.
    assert np.mean(list(map(equal_pairs, rows))) == pytest.approx(mean_pairs(n))
    near = np.mean([counted("neighbours", row).counts for row in rows], axis=0)
    assert near == pytest.approx(n * 2 * 2 ** np.arange(len(near)) / (n - 1))
    if n < 8:
        ascents = [counted("ascents", row).result(1).statistic for row in rows]
        assert (np.mean(ascents), np.var(ascents)) == pytest.approx((0, 1))
        fixed = np.bincount([counted("fixed_points", row).counts[0] for row in rows]) / len(rows)
        assert fixed == pytest.approx(stats.poisson.pmf(range(n + 1), 1), abs=2**n / len(rows) / 2)


@pytest.mark.parametrize(("n", "samples"), [(1000, 1), (1001, 3)])
@pytest.mark.slow
def test_fair_audits_of_the_smallest_shapes_have_the_pvalues_that_they_should(n, samples):
    audits = [
        shuffles.audit("fisher-yates", n=n, samples=samples, rng=seed) for seed in range(1000)
    ]
    assert sum(audit.pvalue <= 0.01 for audit in audits) <= 20
    for name in audits[0].tests:
        side = "two-sided" if name in ("positions", "trend", "differences") else "greater"
        pvalues = [audit.tests[name].pvalue for audit in audits]
        assert stats.kstest(pvalues, "uniform", alternative=side).pvalue > 0.001, name


def sorted_in_some_twos(rng):
    twos = rng.permutation(N).reshape(-1, 2)
    twos[::4].sort()
    return twos.ravel()


def twos_kept_together(rng):
    """Sixty items are followed by the one that followed them before."""
    row = rng.permutation(N).tolist()
    for item in range(0, 120, 2):
        row.remove(item + 1)
        row.insert(row.index(item) + 1, item + 1)
    return row


def some_left_in_place(rng):
    row, moved = np.arange(N), rng.permutation(N)[15:]
    row[moved] = rng.permutation(moved)
    return row


@pytest.mark.parametrize(
    ("make", "test", "finding"),
    [
        (sorted_in_some_twos, "ascents", "in their old order in 5"),
        (twos_kept_together, "neighbours", "within 1 place before"),
        (some_left_in_place, "fixed_points", "stayed in place; 1 expected"),
        (lambda rng: np.arange(N) * 4507 % N, "differences", "take 1 value a shuffle"),
        (lambda rng: np.argsort(rng.random(N) + np.arange(N) / N / 10), "trend", "correlation"),
        (
            lambda rng: np.argsort(rng.random(N) + np.arange(N) // 4000 % 2 / 9),
            "positions",
            "land in",
        ),
    ],
)
def test_each_test_catches_its_fault(make, test, finding):
    result = shuffles.audit(make(np.random.default_rng(1)))
    assert test in result.failed
    assert finding in result.tests[test].finding


@pytest.mark.parametrize(
    "again", [ROW, ROW[::-1], np.roll(ROW, 77), ROW.reshape(100, -1).T.ravel()]
)
def test_an_epoch_that_is_like_the_last(again):
    assert "epochs" in shuffles.audit([ROWS[1], ROW, again]).failed
    assert "lags" in shuffles.audit([ROW, *shuffles.permutations(N, 7, rng=2), again]).failed


def test_an_epoch_that_repeats_an_earlier_one():
    assert "repeats" in shuffles.audit([ROW, *shuffles.permutations(N, 9, rng=2), ROW]).failed


@pytest.mark.parametrize("classes", [2, 10])
def test_classes_as_labels(classes):
    items = np.sort(ROW % classes)
    assert shuffles.audit(ROWS % classes, rng=1).ok
    assert shuffles.audit([ROW % classes] * 2, items=items, rng=1).failed[:2] == [
        "labels",
        "repeats",
    ]
    assert "give them as items" in shuffles.audit(ROW % classes).flaw


def test_an_item_that_always_comes_last():
    result = shuffles.audit([np.append(row, N) for row in shuffles.permutations(N, 4, rng=1)])
    assert (result.failed, "place 12,001 holds the same" in result.reason) == (["echoes"], True)


def test_words_are_labels_unless_they_are_orders_of_letters():
    names = [f"img_{i:05}.jpg" for i in ROW]
    letters = np.array(list("abcdefghijklmnopqrstuvwxyz"))
    words = list(map("".join, letters[shuffles.permutations(26, 3000, method="sattolo", rng=1)]))
    drawn = list(map("".join, np.random.default_rng(1).choice(letters, (3000, 26))))
    for container in list, iter, np.array, lambda rows: LOG.write_text("\n".join(rows)) and LOG:
        assert (
            shuffles.audit(container(names), items=sorted(names)).tests == shuffles.audit(ROW).tests
        )
        assert "parity" in shuffles.audit(container(words)).failed
        assert shuffles.audit(container(drawn)).flaw


@pytest.mark.parametrize("size", [32, 3000])
def test_batches_are_to_be_joined(size):
    with pytest.raises(ValueError, match="join them end to end"):
        shuffles.audit(ROW.reshape(-1, size))


def test_a_first_epoch_in_order_may_be_a_header():
    np.savetxt(LOG, [range(N), ROW], "%d")
    with pytest.raises(FormatError, match="line 1: .* --rows 2-; if so, give --rows 1-"):
        shuffles.audit(LOG)


def test_the_detectable_correlation_is_caught_nine_times_in_ten():
    rng, correlation = np.random.default_rng(1), shuffles.audit(ROW).detectable
    drift = np.arange(N) / N * correlation
    audits = (shuffles.audit(np.argsort(rng.random(N) + drift)) for _ in range(200))
    assert 160 < sum("trend" in audit.failed for audit in audits) < 194


@pytest.mark.parametrize("items", [range(N), range(N, 0, -1), np.arange(N) % 7])
def test_every_source_and_any_number_of_threads_give_one_result(items, monkeypatch):
    monkeypatch.setattr("fastcore.shuffles._audit.tally._ITEMS_PER_CHUNK", 4 * N)
    rows = np.asarray(items)[shuffles.permutations(N, 15, rng=1)]
    expected = shuffles.audit(rows, items=items, rng=1)
    assert (expected.ok, expected.kind) == (True, "long")
    assert shuffles.audit(iter(rows), items=items, rng=1) == expected
    for workers in 1, 2:
        options = {"items": items, "samples": len(rows), "workers": workers, "rng": 1}
        assert shuffles.audit("fisher-yates", **options) == expected


def test_any_labels_in_any_container():
    expected = shuffles.audit(ROW).tests
    names = np.char.zfill(ROW.astype(str), 5)
    for source in [
        *(ROW.astype(kind) for kind in (np.uint16, np.uint64, np.float32, float, object)),
        *(ROW + 1, ROW - 50, np.repeat(ROW, 2)[::2]),
        *(ROW.tolist(), iter(ROW.tolist()), [ROW.tolist()], pd.Series(ROW)),
        *(pd.DataFrame(ROW), list(map(np.array, ROW))),
    ]:
        assert shuffles.audit(source).tests == expected
    for source in 7 * ROW + 10**12, ROW / 3, names, pd.Series(names):
        assert shuffles.audit(source, items=np.sort(source)).tests == expected
    assert shuffles.audit(ROW, items=ROW).tests == shuffles.audit(range(N)).tests


@pytest.mark.parametrize(
    ("n", "samples", "kind"), [(100, 99, "long"), (100, 100, "shuffles"), (2001, 100, "long")]
)
def test_the_switch_between_kinds(n, samples, kind):
    rows = shuffles.permutations(n, samples, rng=1)
    np.savetxt(LOG, rows, "%d")
    for source in rows, iter(rows), LOG:
        assert shuffles.audit(source).kind == kind
    assert shuffles.audit("naive", n=n, samples=samples).kind == kind


def changed(label):
    return np.where(ROW == 5, label, ROW)


@pytest.mark.parametrize(
    ("source", "n", "flaw"),
    [
        (changed(6), None, "shuffle 1 loses item 5 and duplicates item 6"),
        (changed(6) * 3, None, "shuffle 1 duplicates item 18"),
        (changed(2**32 + 5), N, "shuffle 1 loses item 5 and holds the unknown item 4,294,967,301"),
        (
            ROW[ROW != 5],
            N,
            "shuffle 1 loses item 5; if a row may leave some out, give --hand 11999 (hand=)",
        ),
        ([ROW, ROW, changed(-1)], None, "shuffle 3 loses item 5 and holds the unknown item -1"),
        ([ROW, changed(5.5)], None, "shuffle 2 loses item 5 and holds the unknown item 5.5"),
    ],
)
def test_a_row_that_is_no_permutation(source, n, flaw):
    assert shuffles.audit(source, n=n).flaw == flaw


def joined(row, separator=" "):
    return separator.join(map(str, row))


@pytest.mark.parametrize("n", [1500, N])
@pytest.mark.parametrize(
    ("samples", "spell"),
    [
        (1, lambda rows: joined(rows[0], "\n")),
        (1, lambda rows: "index\n" + joined(rows[0], "\n")),
        (1, lambda rows: pd.Series(rows[0]).to_csv()),
        (1, lambda rows: joined(rows[0], ",")),
        (1, lambda rows: "i,id\n" + "".join(f"{i:e},{x:e}\n" for i, x in enumerate(rows[0]))),
        (1, lambda rows: pd.DataFrame({"step": sorted(rows[0]), "index": rows[0]}).to_csv()),
        (1, lambda rows: pd.DataFrame({"epoch": 0, "id": rows[0]}).to_csv(index=False)),
        (1, lambda rows: json.dumps(rows[0], indent=1)),
        (3, lambda rows: joined(map(json.dumps, rows), "\n")),
        (3, lambda rows: "".join(f"epoch {i}: {joined(row)}\n" for i, row in enumerate(rows))),
        (3, lambda rows: pd.DataFrame(rows).to_csv()),
        (3, lambda rows: pd.DataFrame(rows).to_csv(header=False)),
    ],
)
def test_logs(n, samples, spell):
    rows = shuffles.permutations(n, samples, rng=1)
    LOG.write_text(spell(rows.tolist()))
    assert shuffles.audit(LOG, rng=1) == shuffles.audit(rows, rng=1)


def test_an_array_file_and_a_column_for_each_epoch():
    np.save("row.npy", ROW)
    assert shuffles.audit(Path("row.npy")).tests == shuffles.audit(ROW).tests
    np.savetxt(LOG, ROWS.T, "%d")
    with pytest.raises(FormatError, match="which column holds the items.*--columns"):
        shuffles.audit(LOG)
    assert shuffles.audit(LOG, columns="1").tests == shuffles.audit(ROW).tests


def test_limits():
    with pytest.raises(ValueError, match="100 samples, or rows of 100 items"):
        shuffles.audit(ROW[ROW < 99])
    for source, n in ("naive", 2**24 + 1), (sorted, 10**8 + 1):
        with pytest.raises(LimitError):
            shuffles.audit(source, n=n)
    with pytest.raises(LimitError):
        shuffles.audit(np.broadcast_to(np.int8(0), 10**8 + 1))


def test_a_label_is_not_taken_for_an_item_that_it_wraps_round_to():
    items, row = 3 * np.arange(N, dtype=np.int32), 3 * ROW.astype(np.int64)
    assert shuffles.audit(row, items=items).tests == shuffles.audit(ROW).tests
    row[5] += 2**32
    assert f"unknown item {row[5]:,}" in shuffles.audit(row, items=items).reason


def test_a_log_with_a_batch_a_line_is_told_how_to_be_saved(tmp_path):
    order, log = np.random.default_rng(1).permutation(3200), tmp_path / "log.txt"
    np.savetxt(log, order.reshape(-1, 32), "%d")
    with pytest.raises(
        FormatError, match="batches of one permutation, save it with an item a line"
    ):
        shuffles.audit(log)
    np.savetxt(log, order, "%d")
    assert shuffles.audit(log, rng=1).tests == shuffles.audit(order, rng=1).tests
