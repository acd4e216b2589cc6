"""Whole runs of aberration enrichment."""

import json

import numpy as np
import pandas as pd
import pytest
from support import ROOT, run_workflow

from genomaly.aberration.frames import analyse_matrix
from genomaly.aberration.store import FEATURES_PER_JOB
from genomaly.config.load import load_config
from genomaly.config.schema import load_schema
from genomaly.io.results import read_result
from genomaly.report.aberration import section

DEMO = {
    "matrix": "resources/demo/study.matrix.tsv",
    "samples": "resources/demo/study.samples.tsv",
    "group": "status",
    "case": "case",
    "covariates": ["age", "batch"],
}
TEXT = ["feature", "gene", "sample", "direction"]


def settings_of(entry):
    schema = load_schema(ROOT / "workflow/schemas/config.schema.yaml")
    return load_config({"studies": {"x": entry}}, schema)[0]["studies"]["x"]


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    run_workflow(folder, {"studies": {"my study": DEMO}}, "aberration")
    return folder, folder / "results/aberration/my study"


def test_the_demo_finds_what_was_planted_and_in_whom(demo):
    folder, results = demo
    planted = read_result(folder / "resources/demo/study.planted.tsv").set_index("feature")
    hits = read_result(results / "features.tsv", TEXT).query("q <= 0.1").set_index("feature")
    found = planted.index.intersection(hits.index)
    assert len(found) >= len(planted) - 1
    assert len(hits) <= len(found) + 2
    assert hits.direction[found].equals(planted.direction[found])
    aberrant = read_result(results / "aberrant_samples.tsv", TEXT)
    cases = aberrant.query("group == 'case'").groupby("feature")["sample"].agg(set)
    assert cases.map(len).to_dict() == hits.aberrant_cases.to_dict()
    for feature in planted.query("d == 4").index.intersection(found):
        assert len(cases[feature] & set(planted.samples[feature].split(","))) >= 17  # of 20
    assert (results / "gene_lists/cases.txt").read_text().split() == hits.index.tolist()
    assert len(read_result(results / "factors.tsv")) == 3


def test_the_workflow_gives_what_the_library_does(demo):
    folder, results = demo
    matrix, sheet = (pd.read_csv(folder / DEMO[key], sep="\t", index_col=0) for key in ("matrix", "samples"))
    expected = analyse_matrix(matrix, sheet.status == "case", sheet[["age", "batch"]])
    pd.testing.assert_frame_equal(read_result(results / "features.tsv", TEXT), expected, check_dtype=False)


def test_the_report_section(demo):
    part = section(demo[1], "my study", settings_of(DEMO))
    assert "among 1,500 features" in part.findings[0]
    assert "age, batch, 3 principal components" in part.methods
    assert "Equal scores were ranked" in part.methods
    assert "Equal scores" not in section(demo[1], "my study", settings_of(DEMO | {"break_ties": False})).methods
    assert not part.warnings
    assert all(getattr(block, "path", None) is None or block.path.exists() for block in part.blocks)


def test_cores_and_the_layout_of_the_files_change_no_byte(demo, tmp_path):
    folder, results = demo
    matrix = pd.read_csv(folder / DEMO["matrix"], sep="\t", index_col=0, dtype=str)
    matrix.T[::-1].to_csv(tmp_path / "turned.csv")
    entry = DEMO | {"matrix": "turned.csv", "samples": str(folder / DEMO["samples"])}
    run_workflow(tmp_path, {"studies": {"s": entry}}, "results/aberration/s/features.tsv", cores=2)
    for name in ("features.tsv", "aberrant_samples.tsv", "samples.tsv", "factors.tsv"):
        assert (tmp_path / "results/aberration/s" / name).read_bytes() == (results / name).read_bytes()


def test_a_new_fdr_tests_nothing_again(demo):
    output = run_workflow(demo[0], {"studies": {"my study": DEMO | {"fdr": 0.01}}}, "aberration", "--dry-run")
    assert "rule aberration_tables" in output
    assert "rule aberration_test" not in output


def test_many_raw_counts_are_split_over_jobs_and_draw_a_warning(tmp_path):
    rng, samples = np.random.default_rng(1), [f"{number:03}" for number in range(40)]
    counts = pd.DataFrame(np.zeros((FEATURES_PER_JOB + 10, 40), int), columns=samples).rename_axis("probe")
    counts.iloc[::100] = rng.poisson(50, counts.iloc[::100].shape)
    counts.iloc[-1] = np.where(np.arange(40) < 20, 900, 0)
    counts.insert(0, "symbol", [*"g" * (len(counts) - 1), "=cmd() /// <script>"])
    counts.rename(index="p{}".format).to_csv(tmp_path / "counts.csv")
    (tmp_path / "sheet.csv").write_text("id,group\n" + "".join(f"{i:03},{int(i < 20)}\n" for i in range(41)))
    entry = {"matrix": str(tmp_path / "counts.csv"), "samples": str(tmp_path / "sheet.csv"), "case": 1}
    entry |= {"gene_column": "symbol", "hidden_factors": 0, "aberrant_in": "both"}
    run_workflow(tmp_path, {"studies": {"s": entry}}, "results/aberration/s/features.tsv")
    results = tmp_path / "results/aberration/s"
    assert len(list((tmp_path / "results/work/aberration/s/parts").iterdir())) == 2
    top = read_result(results / "features.tsv", TEXT).iloc[0]
    assert (top.row, top.gene, top.r) == (len(counts), "=cmd() /// <script>", 1)
    assert (results / "gene_lists/controls_low.txt").read_text().startswith("'=cmd()\n<script>\n")
    assert json.loads((results / "summary.json").read_text())["untested"] == {"tied": len(counts) - 329}
    assert read_result(results / "samples.tsv", TEXT).iloc[-1, :2].tolist() == ["040", "not in the matrix"]
    warnings = " ".join(section(results, "s", settings_of(entry)).warnings)
    assert "raw counts" in warnings
    assert "1 samples of the sheet are not in the matrix" in warnings


def test_a_bad_cell_ends_the_run_with_a_message_and_no_result(tmp_path):
    (tmp_path / "m.tsv").write_text("id\ta\tb\tc\td\n" + "g\t1\t2\t3\t4\n" * 2000 + "h\t1\t2\t#DIV/0!\t4\n")
    (tmp_path / "s.tsv").write_text("sample\tgroup\na\tx\nb\tx\nc\ty\nd\ty\n")
    output = run_workflow(tmp_path, {"studies": {"s": {"matrix": "m.tsv", "samples": "s.tsv", "case": "x"}}}, ok=False)
    assert "m.tsv, line 2002, sample c: '#DIV/0!' is not a finite number" in output
    assert not [path for path in (tmp_path / "results").rglob("*") if path.suffix in (".tsv", ".arrow", ".partial")]
