"""ONNX Runtime is loaded only to run a model, and never with its telemetry on. A mock stands in for it."""

import os
import sys
from unittest.mock import MagicMock

import pytest
from fastapi.testclient import TestClient

from sunkcost import InputError, Position, Rules, advise
from sunkcost.agents.registry import AGENTS, make_agent
from sunkcost.web.app import create_app


def test_listing_and_making_the_agents_does_not_load_it(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)  # Importing it now fails.
    assert "ensemble-hunt" in cli("agents").out
    assert all(make_agent(name, Rules.load()) for name in AGENTS if name != "crowded")
    with TestClient(create_app(), base_url="http://localhost") as client:
        assert "ensemble-hunt" in client.get("/api/options").text


def test_telemetry_is_off_before_it_loads_and_before_a_session_starts(monkeypatch):
    runtime, real_import, seen = MagicMock(), __import__, []
    runtime.InferenceSession.side_effect = RuntimeError

    def watched(name, *rest, **named):
        if name != "onnxruntime":
            return real_import(name, *rest, **named)
        seen.append(os.environ["ORT_DISABLE_TELEMETRY"])
        return runtime

    monkeypatch.setenv("ORT_DISABLE_TELEMETRY", "0")
    monkeypatch.setattr("builtins.__import__", watched)
    with pytest.raises(InputError, match="damaged"):
        advise(Position.parse("E5 hit"), "cnn")
    assert seen == ["1"] and runtime.method_calls[0][0] == "disable_telemetry_events"
