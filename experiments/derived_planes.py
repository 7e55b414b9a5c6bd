"""Which planes do dualizing and deriving reach, from those that fastcore builds?

It starts from the Desarguesian, Hall and Hughes planes of orders 9, 16 and 25, and goes on until no
new certificate appears. There are 4 planes of order 9, and 22 and 193 are known of the other two.
"""

from collections import deque

from common import Experiment

from fastcore import planes


def explore(q):
    """Return each class's plane and its origin, by certificate, and the steps between classes."""
    built = {"Desarguesian": planes.projective_plane, "Hall": planes.hall_plane}
    built |= {"Hughes": planes.hughes_plane} if q % 2 else {}
    waiting = deque((build(q), name, None) for name, build in built.items())
    classes, steps = {}, set()
    while waiting:
        plane, how, source = waiting.popleft()
        certificate = planes.certificate(plane)
        steps |= {(source, certificate, how)} if source else set()
        if certificate not in classes:
            origin = f"{how} {list(classes).index(source) + 1}" if source else how
            classes[certificate] = plane, origin
            waiting.append((plane.dual(), "dual of", certificate))
            for points in planes.derivation_sets(plane):
                waiting.append((planes.derive(plane, points), "derived from", certificate))
    return classes, steps


run = Experiment(__doc__)
orders = [9, 16] if run.quick else [9, 16, 25]
for ax, q in zip(run.axes(len(orders)), orders, strict=True):
    classes, steps = explore(q)
    number = {certificate: i for i, certificate in enumerate(classes, 1)}
    duals = {source: number[target] for source, target, how in steps if how == "dual of"}
    rows, places = [], {}
    for certificate, (plane, origin) in classes.items():
        rank, group = places[certificate] = planes.p_rank(plane), planes.automorphisms(plane).order
        fanos = planes.count_subplanes(plane, 2)
        rows.append(
            (number[certificate], origin, duals[certificate], rank, group, fanos, certificate)
        )
    header = ["First found as", "Dual", "p-rank", "Collineations", "Fano subplanes", "Certificate"]
    run.table([f"Order {q}", *header], rows)

    for source, target, how in steps:
        if how == "derived from":
            ax.plot(*zip(places[source], places[target], strict=True), color="0.7", zorder=1)
    ax.scatter(*zip(*places.values(), strict=True), zorder=2)
    ax.set(xlabel="p-rank", ylabel="collineations", yscale="log")
    ax.set_title(f"Order {q}: {len(classes)} planes. A line is a derivation; duals share a dot.")
    ax.locator_params("x", integer=True)
run.save()
