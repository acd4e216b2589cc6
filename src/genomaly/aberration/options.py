"""The settings of the test."""

from dataclasses import dataclass

from genomaly.errors import InputError

FEWEST_IN_GROUP = 2
SMALLEST_P = 1e-300
ENDS = ("low", "high")
WEIGHTINGS = ("sd", "mad", "equal")


@dataclass(frozen=True)
class Options:
    direction: str = "both"  # or one of ENDS
    weights: str = "sd"
    weight_floor: float = 0.5
    discount_variance: bool = False  # aziztest's `novariance`
    break_ties: bool = True  # between equal scores; aziztest counts them all against the feature
    exceedances: int = 100  # the effort: p has a relative standard error of about 1 / sqrt(exceedances)
    smallest_p: float = 1e-50

    def __post_init__(self) -> None:
        for holds, message in (
            (self.direction in ("both", *ENDS), "`direction` must be both, low or high"),
            (self.weights in WEIGHTINGS, "`weights` must be sd, mad or equal"),
            (self.weight_floor >= 0, "`weight_floor` cannot be negative"),
            (self.exceedances >= 20, "`exceedances` must be at least 20"),
            (SMALLEST_P <= self.smallest_p <= 1e-6, "`smallest_p` must lie between 1e-300 and 1e-6"),
        ):
            if not holds:
                raise InputError(f"{message}.")

    @property
    def most_permutations(self) -> int:
        return 500 * self.exceedances

    @property
    def particles(self) -> int:
        """Labellings that splitting follows at each end, in whole vectors."""
        return 64 * -(-self.exceedances // 25)
