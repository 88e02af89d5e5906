import pytest
from benchmark import Cost, growth
from shapes import SHAPES, write_shape


@pytest.mark.parametrize("name", SHAPES)
def test_a_shape_is_ten_times_as_large_at_ten_times_the_count(name, tmp_path):
    folders = [write_shape(SHAPES[name][1], count, tmp_path / str(count)) for count in (20, 200)]
    small, large = (sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) for folder in folders)
    assert 9 < large / small < 11


def test_one_slow_run_does_not_decide_the_growth():
    small = [Cost(0, 1, 10)] * 3
    assert growth(small, [Cost(0, 10, 20), Cost(0, 90, 30), Cost(0, 11, 20)]) == (11, 3)
