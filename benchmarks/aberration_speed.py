"""The speed of aberration enrichment.

python benchmarks/aberration_speed.py [kernel] [expression] [methylation] [real]

All but `kernel` run the whole workflow, from a text matrix to tables and figures. `methylation` needs 5 GB of disk.
"""

import json
import sys
import time

import numpy as np
from aberration_data import ENTRIES
from measure import WORK, job_costs, measure_workflow, print_table
from threadpoolctl import threadpool_limits

from genomaly.aberration.enrichment import Labels, aberration_test, walks
from genomaly.aberration.kernels import LANES, count_exceedances, observed_target
from genomaly.aberration.options import Options
from genomaly.aberration.splitting import lane_multipliers
from genomaly.io.files import atomic
from genomaly.io.results import read_result, write_table
from genomaly.simulate.aberration import plant

SIZES = {"expression": (25_000, 500), "methylation": (450_000, 700)}
SIGNALS, FACTORS, BLOCK = 50, 10, 500


def numpy_exceedances(values, is_case, permutations, rng):
    """The same test in plain NumPy, a thousand permutations at a time."""
    n, cases = len(values), is_case.sum()
    order = np.argsort(values)
    weights = np.maximum(np.abs(values[order] - values.mean()) / values.std(ddof=1), 0.5)

    def scores(labels):
        steps, best = np.where(labels, weights / cases, -weights / (n - cases)), []
        for end in (np.arange(round(0.75 * n)), n - 1 - np.arange(round(0.75 * n))):
            variances = (n * np.cumsum(weights[end] ** 2) - np.cumsum(weights[end]) ** 2) / (
                cases * (n - cases) * (n - 1)
            )
            best.append((np.cumsum(steps[:, end], axis=1) / np.sqrt(variances)).max(axis=1))
        return np.maximum(*best)

    observed, batch = scores(is_case[order][None]), np.tile(is_case, (1000, 1))
    return sum((scores(rng.permuted(batch, axis=1)) >= observed - 1e-9).sum() for _ in range(permutations // 1000))


def kernel():
    rng = np.random.default_rng(1)
    values, is_case = rng.normal(size=500), np.arange(500) < 250
    [(walk, _)] = walks(values[None], Labels.exchangeable(is_case), Options())
    multipliers, target = lane_multipliers(rng, LANES), observed_target(walk, True)

    def compiled(count):
        return count_exceedances(walk, target, np.array([1], np.uint64), multipliers, count, count)[0]

    compiled(LANES)
    rates, p = {"NumPy twin": [], "kernel": []}, {}
    twin = ("NumPy twin", lambda count: numpy_exceedances(values, is_case, count, rng), 10_000)
    for name, run, count in [twin, ("kernel", compiled, 2_048_000)] * 20:  # in turn, so that both meet the same load
        started = time.process_time()
        p[name] = run(count) / count
        rates[name].append(count / (time.process_time() - started))
    print_table(
        [
            {
                "n = 500": name,
                "permutations per CPU-second, median": f"{np.median(each):,.0f}",
                "slowest round": f"{min(each):,.0f}",
                "ratio": f"{np.median(each) / np.median(rates['NumPy twin']):.0f}",
                "p": f"{p[name]:.3f}",
            }
            for name, each in rates.items()
        ]
    )


def write_study(folder, features, samples):
    """Values from 0 to 1 with four decimals, two covariates, hidden factors, and 1 in 2,000 missing."""
    rng = np.random.default_rng(features)
    is_case, names = np.arange(samples) % 2 == 0, [f"S{number:04}" for number in range(samples)]
    age, sex = np.rint(rng.normal(60 + 3 * is_case, 10)), rng.integers(2, size=samples)
    write_table(folder / "samples.tsv", {"sample": names, "group": is_case.astype(int), "age": age, "sex": sex})
    causes = np.vstack([(age - 60) / 10, sex, rng.normal(size=(FACTORS, samples))])
    cells = np.array([f"\t{number / 10_000:.4f}" for number in range(10_001)] + ["\tNA"], "S7")
    with atomic(folder / "matrix.tsv") as partial, partial.open("wb") as file:
        file.write("\t".join(["feature", *names]).encode() + b"\n")
        for start in range(0, features, BLOCK):
            values, rows = rng.standard_normal((BLOCK, samples)), [f"f{start + row}" for row in range(BLOCK)]
            if start % (features // SIGNALS) == 0:
                plant(values[0], is_case, rng.uniform(0.15, 0.3), rng.choice([-3, 3]), rng)
                rows[0] = f"signal{start}"
            values += rng.normal(0, 0.3, (BLOCK, len(causes))) @ causes
            codes = np.rint(10_000 / (1 + np.exp(rng.normal(0, 1.5, (BLOCK, 1)) - 0.3 * values))).astype(int)
            codes.ravel()[rng.integers(codes.size, size=codes.size // 2000)] = -1
            for name, row in zip(rows, cells[codes], strict=True):
                file.write(name.encode() + row.tobytes().replace(b"\0", b"") + b"\n")


def simulated(name):
    folder = WORK / f"aberration_{name}"
    if not (folder / "matrix.tsv").exists():
        write_study(folder, *SIZES[name])
    return {
        "matrix": str(folder / "matrix.tsv"),
        "samples": str(folder / "samples.tsv"),
        "case": 1,
        "covariates": ["age", "sex"],
    }


def whole_run(name):
    aberration_test(np.arange(40.0), np.arange(40) < 20)  # compiled once, as after installing
    folder = WORK / f"aberration_{name}/run"
    cost = measure_workflow(folder, {"studies": {name: simulated(name)}}, "aberration")
    hits = read_result(folder / f"results/aberration/{name}/features.tsv", ["feature"]).query("q <= 0.1")
    found, by_job = hits.feature.str.startswith("signal").sum(), job_costs(folder)
    print({job: seconds for job, (seconds, _) in sorted(by_job.items())})
    row = {"matrix": "{:,} x {}".format(*SIZES[name]), "CPU-seconds": f"{cost.cpu_seconds:.0f}"}
    row |= {"wall seconds": f"{cost.wall_seconds:.0f}", "peak MB": f"{cost.peak_mb:.0f}", "jobs": len(by_job)}
    print_table(
        [row | {"hits": f"{found} of {SIGNALS} signals, {len(hits) - found} others", "least p": f"{hits.p.min():.0e}"}]
    )


def real():
    studies = ENTRIES | {f"{name} without factors": entry | {"hidden_factors": 0} for name, entry in ENTRIES.items()}
    folder = WORK / "aberration_real"
    tables = [f"results/aberration/{name}/summary.json" for name in studies]
    figures = [f"results/aberration/{name}/qq.png" for name in ENTRIES]
    measure_workflow(folder, {"studies": studies}, *tables, *figures, cores=1)
    rows = []
    for name in ENTRIES:
        auto, none = (
            json.loads((folder / f"results/aberration/{each}/summary.json").read_text())
            for each in (name, f"{name} without factors")
        )
        rows.append(
            {
                "study": name,
                "features": f"{auto['features']:,}",
                "cases, controls": f"{auto['cases']}, {auto['controls']}",
                "factors": auto["hidden_factors"],
                "group share": f"{auto['group_share_of_factors']:.2f}",
                "hits (limma's)": f"{auto['hits']:,} ({auto['limma_hits']:,})",
                "with hidden_factors: 0": f"{none['hits']:,} ({none['limma_hits']:,})",
            }
        )
    print_table(rows)


if __name__ == "__main__":
    with threadpool_limits(1):
        for what in sys.argv[1:] or ["kernel", *SIZES, "real"]:
            whole_run(what) if what in SIZES else {"kernel": kernel, "real": real}[what]()
