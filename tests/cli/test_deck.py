from pathlib import Path

from PIL import Image


def test_make_check_complete_and_print(run):
    assert run("deck make 8 --cards 55 --seed 1 -o deck.xlsx").status == 0
    checked = run("deck check deck.xlsx")
    assert (checked.status, "a card on each row" in checked.out) == (0, True)
    assert len(run("deck missing deck.xlsx --json").json["cards"]) == 2
    assert run("deck print deck.xlsx -o deck.pdf --paper letter --seed 5 --json").json["seed"] == 5
    assert Path("deck.pdf").read_bytes().startswith(b"%PDF")


def test_defects_exit_1_and_long_reports_are_summarized(run):
    Path("deck").write_text("".join(f"[red],=1+1,\x1b{chr(300 + i)}\n" for i in range(50)))
    outcome = run("deck check deck --no-labels --no-header")
    assert outcome.status == 1
    assert "cards 1 and 2 share [red], =1+1" in outcome.out
    assert "and 1,215 more" in outcome.out
    assert "\x1b" not in outcome.out
    assert run("deck print deck -o deck.pdf").status == run("deck missing deck").status == 2


def test_a_deck_from_a_folder_of_pictures(run):
    Path("photos").mkdir()
    for name in "red", "green", "blue", "navy", "teal", "gold", "pink", "plum":
        Image.new("RGB", (50, 40), name).save(f"photos/{name}.png")
    assert "Not needed: teal" in run("deck make 3 --images photos -o deck.pdf").out
    assert "needs 57 pictures, and photos has 8" in run("deck make --images photos -o a.pdf").err
    assert "deck make 3" in run("deck make --images photos -o a.pdf").err
    assert "blue" not in run("deck make 3 --images photos --back photos/blue.png").out
    mixed = run("deck make 4 --images photos --words --back navy -o a.pdf --folder cards --seed 1")
    assert "printed as words: " in mixed.out
    assert len(list(Path("cards").glob("*.png"))) == 13 + 1


def test_the_seed_that_is_reported_repeats_a_print(run):
    seed = run("deck make 3 -o a.pdf --json").json["seed"]
    run(f"deck make 3 -o b.pdf --seed {seed}")
    assert Path("a.pdf").read_bytes() == Path("b.pdf").read_bytes()


def test_files_for_a_print_shop(run):
    run("deck make 7 --cards 5 -o deck.csv")
    options = "--format pdf --bleed 3 --no-outline --shape square --ink black"
    assert run(f"deck print deck.csv --folder shop {options}").status == 0
    assert len(list(Path("shop").glob("card-?.pdf"))) == 5
    assert "--folder" in run("deck print deck.csv").err


def test_plane_commands(run):
    assert [run(f"plane exists {n} --json").json["answer"] for n in (9, 6, 12)] == [
        True,
        False,
        None,
    ]
    assert run("plane build 3 --affine -o a.mtx --plot a.svg --plot-matrix b.png").status == 0
    assert "an affine plane of order 3" in run("plane check a.mtx").out
    assert sorted(path.name for path in Path().iterdir()) == ["a.mtx", "a.svg", "b.png"]
