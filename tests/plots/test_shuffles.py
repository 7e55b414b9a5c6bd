from fastcore import plots, shuffles


def test_the_heat_map_is_in_standard_deviations():
    rows = [["$a", "b$"]] * 60 + [["b$", "$a"]] * 40
    ax = plots.position_bias(shuffles.audit(rows))
    assert ax.images[0].get_array().tolist() == [[2, -2], [-2, 2]]
    assert [tick.get_text() for tick in ax.get_xticklabels()] == [r"\$a", r"b\$"]
