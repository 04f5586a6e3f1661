"""The HTTP routes and session of `flyer play`, through Flask's test client."""

import gzip
import json
import socket
from pathlib import Path

import pytest

from flyer_agents.cli import main
from flyer_agents.servers.browser.app import create_app
from flyer_agents.servers.browser.preview_text import compute_mean_points, describe_preview
from flyer_agents.servers.browser.session import PlaySession
from flyer_env import Game, load_player, load_scenario
from flyer_env.rules import RULE_SETS
from flyer_env.viewer.replay import record_replay

RUN_DIRECTORY = Path(__file__).parent.parent / "stored" / "data" / "run-v1"


class PlayClient:
    """A test client that sends the same requests as the page."""

    def __init__(self, opponent="scripted", scenario="sortie/duel", side=0, seed=0):
        self.session = PlaySession(load_scenario(scenario), opponent, side, seed)
        self.http = create_app(self.session).test_client()

    @property
    def state(self):
        return self.http.get("/state").json["state"]

    @property
    def responses(self):
        """Every response that the page can fetch, without the state token."""
        keyframes = [self.http.get(f"/keyframes/{index}").json for index in range(len(self.state["log"]))]
        return self.state | {"turn": None}, keyframes, self.http.get("/replay").data

    def post_command(self, path, **body):
        return self.http.post(path, json={"turn": self.state["turn"], **body})

    def play_hints_until(self, predicate):
        while not predicate(self.session):
            self.session.apply_action(self.session.suggest_action())


class FixedOrderPlayer:
    """The `scripted` player, except that side B always takes the order at `option_index`."""

    def __init__(self, option_index):
        self.option_index, self.order_count, self.player = option_index, 0, load_player("scripted", 0)

    def act(self, view):
        if view.decision != "order":
            return self.player.act(view)
        self.order_count += view.side == 1
        return view.options()[self.option_index if view.side == 1 else 0].action


def find_seed_where_b_orders_first():
    for seed in range(20):
        game, player = Game("sortie/duel", seed), load_player("scripted", 0)
        while game.decision != "order":
            game.step(player.act(game.view()))
        if game.side == 1:
            return seed


def test_responses_are_independent_of_unrevealed_orders():
    opponents = FixedOrderPlayer(0), FixedOrderPlayer(-1)
    first, second = (PlayClient(opponent, seed=find_seed_where_b_orders_first()) for opponent in opponents)
    for client in (first, second):
        client.play_hints_until(lambda session: session.game.decision == "order")
    assert opponents[0].order_count == 3
    while first.session.game.decision == "order":
        assert first.responses == second.responses
        action = first.post_command("/hint").json["action"]
        assert second.post_command("/hint").json["action"] == action
        first.post_command("/choose", action=action), second.post_command("/choose", action=action)
    assert first.responses != second.responses
    assert "revealed secret orders cannot be undone" in first.post_command("/undo").json["error"]


def test_responses_are_independent_of_rng_state():
    first, second = PlayClient(seed=987654321), PlayClient(seed=987654321)
    for client in (first, second):
        client.play_hints_until(lambda session: session.game.decision == "turn")
    second.session._history[-1].recorder.reseed_dice()
    assert first.responses == second.responses
    assert b"987654321" not in gzip.decompress(first.responses[-1])


def test_human_orders_are_visible_before_reveal():
    client = PlayClient()
    client.play_hints_until(lambda session: session.game.decision == "order")
    march = next(option for option in client.state["options"] if option["label"].endswith("March"))
    assert "march" not in client.state["scene"]
    assert "reserve, march" in client.post_command("/choose", action=march["action"]).json["state"]["scene"]
    assert "march" not in client.post_command("/undo").json["state"]["scene"]


def test_undo_restores_state_and_reseeds_dice():
    client = PlayClient()
    client.play_hints_until(lambda session: session.game.decision == "turn")
    before, action, outcomes = client.responses, client.session.suggest_action(), set()
    for _ in range(5):
        history_length = len(client.session._history)
        client.post_command("/choose", action=action)
        client.play_hints_until(lambda session: session.build_replay().events[-1].kind not in ("move", "place"))
        outcomes.add(json.dumps(client.state["log"]))
        while len(client.session._history) > history_length:
            assert client.post_command("/undo").status_code == 200
        assert client.responses == before
    assert len(outcomes) > 1
    client.play_hints_until(lambda session: session.game.over)
    assert client.session.build_replay().seed is None


@pytest.mark.parametrize("rules", RULE_SETS)
def test_finished_game_is_reproducible_from_replay(rules):
    client = PlayClient("random", f"{rules}/duel", side=1, seed=None)
    client.play_hints_until(lambda session: session.game.over)
    replay = client.session.build_replay()
    assert record_replay(f"{rules}/duel", replay.seed, replay.actions, ("random", "You")) == replay


def test_hint_matches_opponent_policy():
    client, policy = PlayClient(RUN_DIRECTORY), load_player(RUN_DIRECTORY)
    for _ in range(12):
        action = client.post_command("/hint").json["action"]
        assert action == policy.act(client.session.game.view())
        assert client.post_command("/choose", action=action).status_code == 200


def test_preview_text_uses_army_points():
    scenario = load_scenario("sortie/skirmish")
    assert compute_mean_points(scenario) == pytest.approx(77.5)
    preview = dict.fromkeys(scenario.rule_set.features["previews"].names, 0.0)
    preview |= {"role_flyer": 1, "bomb_damage": 0.4, "value": 0.8, "threat": 0.2, "danger": 0.25, "later_threat": 3}
    assert [*describe_preview(preview, 100)] == [
        "Expected damage: 40 points by bombs",
        "Flak and fighter risk: 20 points, or 25% of its value",
        "Flak and fighter risk, if the enemy moves first: 80 points",
    ]


def test_stale_request_returns_409_with_unchanged_state():
    client = PlayClient()
    body = {"turn": client.state["turn"], "action": client.session.suggest_action()}
    assert client.http.post("/choose", json=body).status_code == 200
    state, reply = client.state, client.http.post("/choose", json=body)
    assert (reply.status_code, reply.json["state"], client.state) == (409, state, state)


@pytest.mark.parametrize("action", [95, -1, 10**30, 1.0, True, "0", None, [0]])
def test_invalid_action_leaves_state_unchanged(action):
    client = PlayClient()
    before, reply = client.state, client.post_command("/choose", action=action)
    assert reply.status_code in (400, 422)
    assert reply.json["error"]
    assert client.state == before


def test_player_error_preserves_state_and_omits_seed():
    client = PlayClient(opponent := FixedOrderPlayer(0), seed=987654321)
    client.play_hints_until(lambda session: len(session.keyframes) > 1)
    before, action, player, opponent.player = client.state, client.session.suggest_action(), opponent.player, None
    while (reply := client.post_command("/choose", action=action)).status_code == 200:
        before, action = client.state, client.state["options"][0]["action"]
    assert "the player FixedOrderPlayer failed" in reply.json["error"]
    assert "987654321" not in reply.json["error"]
    assert client.state == before
    opponent.player = player
    assert client.post_command("/choose", action=action).status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "localhost.other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://localhost:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_hosts_and_origins_are_rejected(headers):
    client = PlayClient()
    before = client.state
    body = {"turn": before["turn"], "action": client.session.suggest_action()}
    replies = [client.http.get(path, headers=headers) for path in ("/", "/state", "/replay")]
    replies.append(client.http.post("/choose", json=body, headers=headers))
    assert all(reply.status_code in (400, 403) and [*reply.json] == ["error"] for reply in replies)
    assert client.state == before
    assert client.http.post("/choose", json=body, headers={"Origin": "http://localhost"}).status_code == 200


def test_requests_cannot_select_file_player_or_scenario():
    client = PlayClient()
    for path in ("/static/app.py", "/../pyproject.toml", "/keyframes/999", "/keyframes/-1"):
        assert client.http.get(path).status_code == 404
    assert client.http.post("/undo", data={"turn": client.state["turn"]}).status_code == 415
    assert client.post_command("/undo", padding="x" * 2000).status_code == 413
    assert client.post_command("/restart", swap=True, opponent="random", scenario="sortie/raid").status_code == 200
    assert (client.session.players, client.session.scenario.name) == (("scripted-v1", "You"), "sortie/duel")


def test_port_in_use_and_invalid_arguments_report_errors(capsys):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        for arguments, message in [
            (f"--port {listener.getsockname()[1]}", "Address already in use"),
            ("--port 70000", "0 to 65535"),
            ("--seed -1", "seed must be a non-negative integer"),
            ("scriptd", "did you mean 'scripted'"),
        ]:
            assert main(["play", "--no-browser", *arguments.split()]) == 1
            assert message in capsys.readouterr().err
