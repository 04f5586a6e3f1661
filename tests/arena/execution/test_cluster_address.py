"""`ray=` only joins a cluster. Ray is a mock here, so nothing is started or contacted."""

import socket
import sys
from unittest.mock import Mock

import pytest

from flyer_agents.arena.execution.cluster import RayBackend
from flyer_env import FlyerError


@pytest.fixture
def ray(monkeypatch):
    ray = Mock(**{"is_initialized.return_value": False})
    monkeypatch.setitem(sys.modules, "ray", ray)
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    return ray


@pytest.mark.parametrize(
    ("address", "variable", "message"),
    [
        ("auto", "local", "RAY_ADDRESS=local would start"),
        ("local", "", "give HOST:PORT or auto"),
        ("", "local", "give HOST:PORT or auto"),
    ],
)
def test_an_address_that_would_start_a_cluster_is_rejected(ray, address, variable, message, monkeypatch):
    monkeypatch.setenv("RAY_ADDRESS", variable)
    with pytest.raises(FlyerError, match=message), RayBackend(address, 1, []):
        pass
    ray.init.assert_not_called()


def test_auto_uses_the_environment_variable_if_it_is_set(ray, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"127.0.0.1:{server.getsockname()[1]}"
        for variable, expected in (("", "auto"), ("auto", "auto"), (address, address)):
            monkeypatch.setenv("RAY_ADDRESS", variable)
            with RayBackend("auto", 1, []):
                assert ray.init.call_args.args == (expected,)
