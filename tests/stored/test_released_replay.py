from pathlib import Path

import pytest

from flyer_agents import replay
from flyer_env import rules
from flyer_env.viewer.replay import load_replay

STORED = Path(__file__).parent / "data" / "duel-v1.replay"


def test_a_version_1_replay_opens_without_its_rules(tmp_path, monkeypatch):
    monkeypatch.setattr(rules, "get_rule_set", lambda name: pytest.fail("a replay must not need the rules"))
    stored = load_replay(STORED)
    assert (stored.format_version, stored.board.name, stored.seed, len(stored.actions)) == (1, "sortie/duel", 3, 61)
    event_text = replay(STORED, html=tmp_path / "page.html", gif=tmp_path / "replay.gif", rounds=range(1, 2))
    assert (
        "  B2 flak fires flak_rack at A1 bomber (overwatch)\n"
        "    B2 flak rolls 2 1 1 2 3 5 4 3 to hit, needing 6\n" in event_text
    )
    assert "    B2 flak takes 3 wounds, leaving 1\n  Score: A 40, B 0\n" in event_text
    assert "A2 flak is destroyed" in (tmp_path / "page.html").read_text(encoding="utf-8")
    assert (tmp_path / "replay.gif").read_bytes().startswith(b"GIF89a")
