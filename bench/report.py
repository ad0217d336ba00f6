"""One line of a benchmark's output."""


def ratio(measure: str, ours: float, theirs: float, unit: str, target: float) -> None:
    verdict = "met" if ours <= theirs * target else "NOT MET"
    print(f"{measure}: {ours:,.1f} against {theirs:,.1f} {unit} = {ours / theirs:.3f} (target {target:.3f}, {verdict})")
