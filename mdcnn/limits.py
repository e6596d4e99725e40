"""Every limit, for the sidebar, links, the command line, Python and loaded files alike."""

from dataclasses import dataclass
from numbers import Integral, Real

from mdcnn.errors import InputError, quote


@dataclass(frozen=True)
class Limit:
    name: str
    low: float
    high: float
    whole: bool = True

    @property
    def most(self) -> int:
        return int(self.high)

    @property
    def span(self) -> str:
        return f"{_plain(self.low)} to {_plain(self.high)}"

    def check(self, value: object) -> None:
        """Refuse a setting that is not a number in range."""
        kind = Integral if self.whole else Real
        is_number = isinstance(value, kind) and not isinstance(value, bool)
        if not (is_number and self.low <= value <= self.high):  # type: ignore[operator]
            noun = "a whole number" if self.whole else "a number"
            raise InputError(
                f"The {self.name} cannot be {quote(value)}; choose {noun} from {self.span}."
            )

    def refuse_above(self, amount: float, subject: str, way_out: str) -> None:
        """Refuse a thing that is too large, such as a file or a network."""
        if amount > self.high:
            raise InputError(
                f"{subject} is past the limit of {_plain(self.high)} {self.name}; {way_out}."
            )


def _plain(number: float) -> str:
    return f"{number:,}" if isinstance(number, int) else f"{number:g}"


# Settings
DIMENSION = Limit("dimension", 1, 128)
GRID = Limit("number of inputs on a grid", 1, 4_096)
DEPTH = Limit("depth", 1, 10_000)
TERMS = Limit("number of fitted terms", 1, 1_000)
KNOTS = Limit("number of knots", 1, 100_000)  # a ridge's terms are placed, which costs far less
FILTER_SIZE = Limit("filter size", 2, 128)
CHANNELS = Limit("number of channels", 1, 64)
SEED = Limit("seed", 0, 2**32 - 1)
ACCURACY = Limit("accuracy", 1e-300, 1e300, whole=False)
ALPHA = Limit("exponent alpha", 0.1, 1.0, whole=False)
LIPSCHITZ = Limit("constant L", 1e-300, 1e300, whole=False)
SMOOTHNESS = Limit("smoothness", 1.0, 70.0, whole=False)

# Networks
LAYERS = Limit("layers", 1, DEPTH.high)
CELLS = Limit("cells", 1, 3_000_000)
STORED = Limit("stored parameters", 1, 10_000_000)
CONNECTIONS = Limit("connections", 0, 50_000_000)
ZHOU_TAPS = Limit("taps to factorise", 1, 2_000)
NETWORK_FILE = Limit("MB", 0, 200)
ONNX_NODES = Limit("nodes", 1, 50_000)

# Designs
DESIGN_LENGTH = Limit("characters", 1, 2_000)
DESIGN_CHANNELS = Limit("number of channels", 1, 1_024)
TAPS = Limit("number of taps", 1, FILTER_SIZE.high)
STRIDE = Limit("stride", 1, 64)
CLASSES = Limit("classes", 2, 100)
SEEDS = Limit("number of seeds", 1, 10)
SWEPT_VALUES = Limit("values to sweep", 2, 12)
TRIED = Limit("designs tried", 0, 8)
RESUMABLE = Limit("runs of one visitor that can go on", 1, 3)
RESUMABLE_MEMORY = Limit("MB in a visitor's earlier runs", 0, 100)

# A network that the browser runs
BROWSER_BYTES = Limit("bytes of weights and tables", 0, 6_000_000)
BROWSER_MULTIPLICATIONS = Limit("multiplications", 0, 40_000_000)
BROWSER_CELLS = Limit("cells", 0, 500_000)
BROWSER_LAYERS = Limit("layers", 1, 200)
PLAYER_BYTES = Limit("bytes of weights and tables", 0, 2_000_000)  # sent at each step of Depth

# Serving
PORT = Limit("port", 1, 65_535)
FIGURES_AT_ONCE = Limit("figures being exported", 0, 2)
FIGURE_SECONDS = Limit("seconds to export a figure", 0, 60)  # to wait for a turn, and again to draw
SHARED_CACHE = Limit("MB in the shared cache", 0, 500)
OWN_CACHE = Limit("MB in a cache of one visitor", 0, 16)

# Formulas
FORMULA_LENGTH = Limit("characters", 1, 2_000)
FORMULA_NESTING = Limit("nested brackets or operations", 0, 50)
MAGNITUDE = Limit("in magnitude", 0, 1e100, whole=False)

# Tables
TABLE_FILE = Limit("MB", 0, 200)
CAREFUL_FILE = Limit("MB", 0, 50)  # a workbook, one picture, or text that is not mostly numbers
TABLE_ROWS = Limit("rows", 1, 200_000)
TABLE_INPUTS = Limit("inputs", 1, DIMENSION.high)
TABLE_COLUMNS = Limit("columns", 1, 1_000)  # the inputs are chosen from these
TABLE_CELLS = Limit("cells", 1, 26_000_000)  # rows times columns, empty cells included
WORKBOOK_CELLS = Limit("cells in a workbook", 1, 5_000_000)
TABLE_CATEGORIES = Limit("categories", 2, 50)  # in one column
TABLE_DISTINCT_ROWS = Limit("different complete rows", 10, TABLE_ROWS.high)
WIDE_COLUMNS = Limit("columns", 1, 4_200)  # of a table that is mostly plain numbers
WIDE_CELLS = Limit("cells", 1, 55_000_000)  # of such a table, or of pictures on their grid
PICTURES = Limit("pictures", 1, TABLE_ROWS.high)
PICTURE = Limit("megapixels", 0, 50)
UNPACKED = Limit("MB when unpacked", 0, 1_000)
DECODED = Limit("megapixels to decode", 0, 2_000)  # a zip's pictures together

# Scenes
SCENES = Limit("scenes", 1, 50)
CAPTION = Limit("characters", 0, 300)
SCENE_TEXT = Limit("characters", 0, 1_000)
SCENE_FILE = Limit("MB", 0, 100)
KEPT_SCENES = Limit("MB", 0, 10)  # they are sent to the browser at every change

# Training
SAMPLES = Limit("number of samples", 8, 100_000)
NOISE = Limit("noise", 0.0, 1.0, whole=False)  # as a share of the target's spread
SECONDS = Limit("number of seconds", 0.01, 600.0, whole=False)
STEPS = Limit("number of steps", 1, 100_000)
TRAINED_STORED = Limit("parameters to train", 1, 1_000_000)
TRAINED_CELLS = Limit("cells to train", 1, 500_000)
TRAINED_CONNECTIONS = Limit("connections to train", 1, 40_000_000)
TRAINED = (TRAINED_STORED, TRAINED_CELLS, TRAINED_CONNECTIONS)
JOB_RUNS = Limit("number of runs", 1, 60)
JOB_SECONDS = Limit("seconds of training", 0, 600)  # all of a job's runs together
RUNNING_JOBS = Limit("running jobs", 0, 2)
WAITING_JOBS = Limit("waiting jobs", 0, 30)
PAUSED_JOBS = Limit("paused jobs", 0, 8)
PAUSED_MEMORY = Limit("MB in paused jobs", 0, 300)
UNWATCHED_SECONDS = Limit("seconds unwatched", 0, 10)
