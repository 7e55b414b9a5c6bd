import pytest

from fastcore import josephus, plots


def test_each_seat_shows_its_place_and_its_name_as_text():
    ax = plots.elimination_circle(josephus.order(5, 2), names=["A", "B", "$\\C^$", "D", "E"])
    ax.figure.canvas.draw()  # Mathematics would fail to parse here.
    texts = [text.get_text() for text in ax.texts]
    assert texts[0::2] == ["3", "1", "5", "2", "4"]
    assert texts[1::2] == ["A", "B", r"\$\C^\$", "D", "E"]


def test_a_large_circle_names_only_its_survivor():
    ax = plots.elimination_circle(josephus.order(1000, 2, base=0))
    assert [text.get_text() for text in ax.texts] == ["976"]


def test_survivors_are_drawn_on_the_axes_given():
    ax = plots.survivors([1], [1])
    assert plots.survivors([5, 6], josephus.survivor([5, 6], 2), ax=ax) is ax
    assert ax.lines[-1].get_xydata().tolist() == [[5, 3], [6, 5]]


def test_what_is_no_order_is_refused():
    with pytest.raises(ValueError, match="every seat once"):
        plots.elimination_circle([1, 1, 2])
