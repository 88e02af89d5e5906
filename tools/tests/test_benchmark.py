import pytest
from benchmark import Cost, growth
from matrix_benchmark import hot_round
from shapes import SHAPES, write_shape


@pytest.mark.parametrize("name", SHAPES)
def test_a_shape_is_ten_times_as_large_at_ten_times_the_count(name, tmp_path):
    folders = [write_shape(SHAPES[name][1], count, tmp_path / str(count)) for count in (20, 200)]
    small, large = (sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) for folder in folders)
    assert 9 < large / small < 11


def test_one_slow_run_does_not_decide_the_growth():
    small = [Cost(0, 1, 10)] * 3
    assert growth(small, [Cost(0, 10, 20), Cost(0, 90, 30), Cost(0, 11, 20)]) == (11, 3)


def test_the_hot_round_has_the_matrix_instruction_and_not_the_fallback():
    assembly = """
\ts_mov_b32 s0, 0
.LBB0_1: ; =>This Loop Header: Depth=1
\ts_cbranch_scc1 .LBB0_3
; %bb.2: ; in Loop: Header=BB0_1 Depth=1
\tv_mfma v0
\tv_mov v1
.LBB0_4: ; in Loop: Header=BB0_1 Depth=1
\ts_cbranch_scc0 .LBB0_1
; %bb.5:
\ts_endpgm
.LBB0_3: ; in Loop: Header=BB0_1 Depth=1
\ts_branch .LBB0_4
"""
    assert hot_round(assembly) == ["s_cbranch_scc1 .LBB0_3", "v_mfma v0", "v_mov v1", "s_cbranch_scc0 .LBB0_1"]
