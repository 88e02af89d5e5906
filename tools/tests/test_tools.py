import tomllib

import benchmark
import pytest
from derive.__main__ import toml
from derive.declarations import scan
from derive.rows import only_one, respell
from derive.settings import Settings
from derive.vendor import Type


def test_a_row_is_toml_without_its_empty_fields():
    row = {"to": 'a "b"', "none": False, "needs": None, "adapt": [{"cast": 1, "type": "void *"}]}
    assert tomllib.loads(f"row = {toml(row)}")["row"] == {"to": 'a "b"', "adapt": [{"cast": 1, "type": "void *"}]}


def test_a_function_that_returns_a_struct_is_a_function():
    found = scan("struct size { int w; }; static struct size make_size(int w) { return {w}; }")
    assert [found["size"].members, found["make_size"].kind] == [["w"], "function"]


def test_headers_are_respelled_by_the_first_rule_that_fits():
    rules = next(library for library in Settings().libraries if library["name"] == "cub")["folder_spellings"]
    assert respell("cub/cub.cuh", rules) == "hipcub/hipcub.hpp"
    assert respell("cub/block/block_scan.cuh", rules) == "hipcub/block/block_scan.hpp"
    assert respell("other.h", rules) == "other.h"


def test_a_version_is_named_only_if_it_is_the_only_one():
    assert [only_one(versions) for versions in ([], ["13"], ["12.9", "13"])] == [None, "13", None]


def test_integer_widths():
    assert [Type(base).integer_width for base in ("unsigned long", "unsigned", "float")] == [8, 4, None]


def test_the_benchmark_copies_only_cuda_files(tmp_path):
    (tmp_path / "tree/deep").mkdir(parents=True)
    for name in ("deep/a.cu", "b.cuh", "c.cpp"):
        (tmp_path / "tree" / name).write_text("x")
    files = benchmark.copy_cuda_files(tmp_path / "tree", tmp_path / "copy")
    assert [str(file) for file in files] == ["b.cuh", "deep/a.cu"]
    assert (tmp_path / "copy/deep/a.cu").read_text() == "x"


def test_the_benchmark_refuses_to_time_a_failure(tmp_path):
    with pytest.raises(SystemExit, match="exited with 2"):
        benchmark.run_once(["sh", "-c", "exit 2"], tmp_path)
