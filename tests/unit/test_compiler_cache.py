"""The cache of compiled code hands back only what was built from the same source, whole."""

import itertools

import pytest

from perihel.compiler import cache
from perihel.engine.kernel.variant import Variant
from perihel.engine.state import State
from perihel.engine.stepping import prepare

VARIANT = Variant(prepare, (State,), (("dim", 3),))


@pytest.fixture
def fetch(tmp_path, monkeypatch):
    """Each build gives new bytes, so that a result tells which build it came from."""
    monkeypatch.setattr(cache.platformdirs, "user_cache_path", lambda name: tmp_path / "cache")
    builds = (b"build %d" % number for number in itertools.count(1))
    return lambda variant=VARIANT, target="here": cache.cached([variant], target, lambda: next(builds))


def test_each_variant_and_target_is_built_once(fetch):
    planar = VARIANT._replace(fixed=(("dim", 2),))
    for _ in range(2):
        assert [fetch(), fetch(planar), fetch(target="there")] == [b"build 1", b"build 2", b"build 3"]


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:-1], lambda b: b[:-1] + b"!", lambda b: b[:32]])
def test_a_damaged_file_is_replaced(fetch, tmp_path, damage):
    fetch()
    (path,) = (tmp_path / "cache" / "kernels").iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert [fetch(), fetch()] == [b"build 2", b"build 2"]


def test_a_change_of_source_builds_anew(fetch, tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "SOURCES", (tmp_path, cache.SOURCES[1]))
    monkeypatch.setattr(cache, "_source_digest", cache._source_digest.__wrapped__)
    monkeypatch.setattr(cache, "_sources", cache._sources.__wrapped__)
    for text, expected in [("x = 1", b"build 1"), ("x = 2", b"build 2"), ("x = 1", b"build 1")]:
        (tmp_path / "source.py").write_text(text)
        assert fetch() == expected


def test_a_change_that_traces_to_the_same_text_builds_nothing(fetch, tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "SOURCES", (cache.SOURCES[0], tmp_path))
    monkeypatch.setattr(cache, "_source_digest", cache._source_digest.__wrapped__)
    monkeypatch.setattr(cache, "_sources", cache._sources.__wrapped__)
    assert cache.cached_by_text("text", "here", lambda: b"first") == b"first"
    (tmp_path / "source.py").write_text("x = 1")
    assert cache.cached_by_text("text", "here", lambda: b"second") == b"first"
    assert cache.cached_by_text("other text", "here", lambda: b"third") == b"third"


def test_a_kernel_from_outside_the_engine_is_never_kept(fetch):
    foreign = VARIANT._replace(kernel=lambda state: None)
    assert [fetch(foreign), fetch(foreign)] == [b"build 1", b"build 2"]


def test_a_cache_that_cannot_be_written_only_costs_time(fetch, tmp_path):
    (tmp_path / "cache").write_text("a file where the folder should be")
    assert [fetch(), fetch()] == [b"build 1", b"build 2"]
