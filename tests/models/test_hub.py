import hashlib

import pytest
from huggingface_hub import constants

from rebut.models.hub import download

WEIGHTS, COMMIT = b"0123456789", "ab" * 20


def fetched(folder):
    download("acme/tiny", COMMIT, {"weights.bin": hashlib.sha256(WEIGHTS).hexdigest()}, folder)
    return (folder / "weights.bin").read_bytes()


@pytest.mark.parametrize("statuses", [[429], [503], [429, 429]])
def test_a_busy_server_is_asked_again_and_never_gets_the_users_token(hub, tmp_path, monkeypatch, statuses):
    monkeypatch.setenv("HF_TOKEN", "hf_made_up_for_this_test")
    hub.files["weights.bin"], hub.busy = WEIGHTS, statuses
    assert fetched(tmp_path / "model") == WEIGHTS
    assert set(hub.keys) == {None}


def test_a_copy_in_the_hubs_own_cache_needs_no_network(hub, tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    (snapshot := tmp_path / "models--acme--tiny" / "snapshots" / COMMIT).mkdir(parents=True)
    (snapshot / "weights.bin").write_bytes(WEIGHTS)
    assert (fetched(tmp_path / "model"), hub.requests) == (WEIGHTS, [])
