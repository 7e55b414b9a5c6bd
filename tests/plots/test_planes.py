import numpy as np
import pytest

from fastcore import decks, planes, plots


def places(ax):
    return np.array([text.get_position() for text in ax.texts])


def test_the_fano_plane_is_six_straight_lines_and_a_circle():
    plane = planes.Plane([[i, (i + 1) % 7, (i + 3) % 7] for i in range(7)])
    at = places(plots.points_and_lines(plane))
    areas = [abs(np.linalg.det(at[line[1:]] - at[line[0]])) for line in plane.lines]
    assert [area < 1e-9 for area in areas] == [True] * 6 + [False]


@pytest.mark.parametrize("build", [planes.projective_plane, planes.affine_plane])
def test_each_point_has_its_own_place_and_each_line_a_curve(build):
    ax = plots.points_and_lines(plane := build(3))
    assert len(np.unique(places(ax), axis=0)) == plane.n_points
    assert len(ax.lines) == len(plane.lines)


@pytest.mark.parametrize("build", [planes.projective_plane, planes.affine_plane])
@pytest.mark.parametrize("q", [4, 5])
def test_each_class_of_parallels_has_its_own_grid(build, q):
    ax = plots.points_and_lines(build(q))
    name_at = {text.get_position(): text.get_text() for text in ax.texts}
    drawn = [sorted(int(name_at[*at]) for at in dots.get_offsets()) for dots in ax.collections]
    assert sorted(drawn) == sorted(planes.affine_plane(q).lines.tolist())


def test_incidence_pictures():
    for thing in planes.affine_plane(3), decks.make_deck(3, n_cards=5):
        assert (plots.incidence(thing).images[0].get_array() == thing.incidence().toarray()).all()
