"""The Markdown that the benchmark prints."""

RESULTS = ("Work", "Measured", "Result", "Target")


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def begin(title: str, columns: tuple[str, ...] = RESULTS) -> None:
    print(f"### {title}\n")
    row(*columns)
    print("|" + "---|" * len(columns))


def figure(number: float) -> str:
    """To two or three digits."""
    return f"{number:,.{0 if number >= 99.5 else 1 if number >= 9.95 else 2}f}"


def ratio(work: str, measured: str, result: float, least: float) -> None:
    row(work, measured, f"{figure(result)}x", f"{least:g}x" + ("" if result >= least else ", **missed**"))


def amount(work: str, measured: str, result: float, most: float, unit: str) -> None:
    row(work, measured, f"{figure(result)} {unit}", f"{most:g} {unit}" + ("" if result <= most else ", **missed**"))


def rates(work: str, ours: float, theirs: float, least: float) -> None:
    ratio(work, f"{figure(ours / 1e6)} against {figure(theirs / 1e6)} million steps/s", ours / theirs, least)


def times(work: str, ours: float, theirs: float, least: float) -> None:
    ratio(work, f"{ours:.3g} against {theirs:.3g} s", theirs / ours, least)
