import numpy as np
import pytest
import zstandard

from topictk.store.format import DamagedError, file_sha256, read_bundle, write_bundle, write_checked_json


def test_an_array_of_middling_size_is_compressed_and_comes_back_whole(tmp_path):
    sparse = np.random.default_rng(0).poisson(0.05, (300, 200)).astype(np.float32)
    write_bundle(tmp_path / "bundle", {}, {"own.sums": sparse.T, "small": sparse[0]})
    assert (tmp_path / "bundle/own.sums.npy.zst").stat().st_size < sparse.nbytes / 5
    _, arrays = read_bundle(tmp_path / "bundle")
    assert np.array_equal(arrays["own.sums"], sparse.T)
    assert arrays["own.sums"].flags.writeable


@pytest.mark.parametrize("plain", [1 << 27, 1000], ids=["too large", "no array"])
def test_a_compressed_file_that_is_no_array_of_ours_is_damaged(tmp_path, plain):
    (path := tmp_path / "values.npy.zst").write_bytes(zstandard.compress(bytes(plain), 1))
    write_checked_json(tmp_path / "record.json", {"fields": {}, "arrays": {"values": file_sha256(path)}})
    with pytest.raises(DamagedError, match=r"values\.npy\.zst"):
        read_bundle(tmp_path)
