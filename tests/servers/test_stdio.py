"""Each command of `flyer serve`, and each kind of invalid request."""

import io
import json
from dataclasses import asdict

import pytest
from helpers.own_bots import find_line_number

from flyer_agents.servers.stdio import MAX_LINE_BYTES, Server, serve_requests
from flyer_env import Game, load_scenario

SCENARIO = "sortie/duel"


class ProtocolClient:
    def __init__(self):
        self.server = Server()

    def send_request(self, command, **arguments):
        line = json.dumps({"command": command, **arguments}).encode()
        return json.loads(json.dumps(self.server.handle_request(line), allow_nan=False))

    def __call__(self, command, **arguments):
        reply = self.send_request(command, **arguments)
        assert reply["ok"], reply
        return reply


@pytest.fixture
def host():
    host = ProtocolClient()
    host("new", scenario=SCENARIO, seed=3)
    return host


def serve_lines(*lines):
    replies = io.BytesIO()
    serve_requests(io.BytesIO(b"\n".join(lines)), replies)
    return [json.loads(line) for line in replies.getvalue().splitlines()]


def test_served_game_matches_game_with_same_seed():
    host, game = ProtocolClient(), Game(SCENARIO, 3, record=True)
    reply, texts, names = host("new", scenario=SCENARIO, seed=3), [], game.scenario.unit_names.names
    assert (reply["protocol"], reply["seed"]) == (1, 3)
    while not game.over:
        texts += [event["text"] for event in reply["events"]]
        assert (reply["game"]["side"], reply["game"]["decision"]) == (game.side, game.decision)
        assert host("options")["options"] == [
            asdict(option)
            | {"unit": names.get(option.unit), "target": names.get(option.target)}
            | {"path": [list(point) for point in option.path]}
            for option in game.options()
        ]
        action = host("ask", player="greedy")["action"]
        game.step(action)
        reply = host("apply", action=action)
    assert texts + [event["text"] for event in reply["events"]] == [event.text for event in game.events]
    assert (reply["game"]["over"], reply["game"]["winner"]) == (True, game.winner)
    assert reply["game"]["score"] == list(game.score)
    assert host("position")["position"] == game.to_dict()
    assert host("options")["options"] == []
    for reply in (host.send_request("ask", player="greedy"), host.send_request("apply", action=0)):
        assert reply == {"ok": False, "error": "the game is over"}


def test_default_seed_is_random_and_reported(host):
    seeds = [host("new", scenario=SCENARIO)["seed"] for _ in range(3)]
    assert len(set(seeds)) > 1
    assert host("position")["position"] == Game(SCENARIO, seeds[-1]).to_dict()


def test_inline_scenario_and_disabled_previews(host):
    host("new", scenario=load_scenario(SCENARIO).to_dict() | {"rounds": 17})
    assert host("position")["position"]["scenario"]["rounds"] == 17
    assert [option["preview"] for option in host("options", previews=False)["options"]][:2] == [{}, {}]
    assert host("options")["options"][0]["preview"]


def test_units_omits_hidden_state_that_position_includes(host):
    host("load", position={"scenario": SCENARIO, "round": 2, "units": {"A2": {"at": [9, 4]}}})
    host("apply", action=2)
    assert host("position")["position"]["units"]["A1 bomber"]["order"] == "march"
    first, second = host("units")["units"][:2]
    assert (first["name"], first["order"], second["position"]) == ("A1 bomber", None, [9, 4])


def test_host_can_supply_each_die_incrementally():
    """Supplying the faces rolled in a seeded game reproduces that game, for any server seed."""
    reference, host = Game(SCENARIO, 3, record=True), ProtocolClient()
    event_count = 0

    def send_with_dice(command, **arguments):
        nonlocal event_count
        events, event_count = reference.events[event_count:], len(reference.events)
        rolls, dice = [event for event in events if "roll" in event.kind], []
        for roll in rolls:
            die = host.send_request(command, dice=dice, **arguments)["next_die"]
            assert (die["kind"], die["side"], die.get("need")) == (roll.kind, roll.side, roll.need)
            assert die.keys() <= {"kind", "side", "unit", "need"}
            dice.append(roll.value)
        reply = host(command, dice=[*dice, 4, 2], **arguments)
        assert [event["text"] for event in reply["events"]] == [event.text for event in events]
        assert reply["unused_dice"] == [4, 2]

    send_with_dice("new", scenario=SCENARIO, seed=99)
    rng_state = host("position")["position"]["dice"]
    while not reference.over:
        action = host("ask", player="greedy", seed=0)["action"]
        reference.step(action)
        send_with_dice("apply", action=action)
    assert {"hit_roll", "save_roll"} <= {event.kind for event in reference.events}
    assert host("position")["position"] == reference.to_dict() | {"dice": rng_state}


def test_scripted_dice_in_position_precede_host_dice(host):
    units = {tag: {"order": "march"} for tag in ("A1", "A2", "A3", "B1", "B2")}
    host("load", position={"scenario": SCENARIO, "round": 1, "units": units, "scripted_dice": [2]})
    assert host.send_request("apply", action=2, dice=[])["next_die"] == {"kind": "roll_off", "side": 1}
    reply = host("apply", action=2, dice=[5, 6])
    assert [event["value"] for event in reply["events"] if event["kind"] == "roll_off"] == [2, 5]
    assert reply["unused_dice"] == [6]


def test_ask_preserves_state_and_is_deterministic_with_seed(host):
    host("apply", action=1)
    before = host("position")
    actions = [[host("ask", player="random", seed=seed)["action"] for seed in range(5)] for _ in range(2)]
    assert actions[0] == actions[1]
    assert len(set(actions[0])) > 1
    assert host("position") == before


@pytest.mark.parametrize("bot", ["Raises", "Exits", "Illegal"])
def test_player_error_names_player_and_preserves_game(host, bot):
    game = Game(SCENARIO, 3)
    while (reply := host.send_request("ask", player=f"helpers.own_bots:{bot}"))["ok"]:
        game.step(reply["action"])
        host("apply", action=reply["action"])
    assert reply["error"].startswith(f"the player {bot} ")
    assert "decision 'order' in round 2 of sortie/duel, seed 3." in reply["error"]
    assert bot != "Raises" or f"own_bots.py, line {find_line_number('# raises')}" in reply["error"]
    assert host("position")["position"] == game.to_dict()
    host("apply", action=host("ask", player="scripted")["action"])


INVALID_LINES = [
    (b"", "one line of JSON"),
    (b'{"command": "options"', "one line of JSON"),
    (b'{"command": "\xff"}', "UTF-8, got an invalid byte at offset 13"),
    (b"[" * 100_000, "one line of JSON"),
    (b"9" * 5000, "one line of JSON"),
    (b" " * (3 * MAX_LINE_BYTES) + b'{"command": "new"}', "at most 1,048,576 bytes"),
    (b'{"command": "new"}'.ljust(MAX_LINE_BYTES + 1), "at most 1,048,576 bytes"),
    (b'["options"]', "a JSON object"),
    (b"{}", "command: this key is required"),
    (b'{"command": "aply"}', "unknown command 'aply'; did you mean 'apply'?"),
    (b'{"command": "\\ud800"}', "unknown command"),
    (b'{"command": "options", "id": NaN}', "id: expected a string or integer"),
    (b'{"command": "apply"}', "action: this key is required"),
    (b'{"command": "apply", "action": 90}', "90 is not legal for the decision"),
    (b'{"command": "apply", "action": -4}', "-4 is not legal for the decision"),
    (b'{"command": "apply", "action": true}', "action: should be a valid integer"),
    (b'{"command": "apply", "action": 1, "dise": [1]}', "unknown key 'dise'; did you mean 'dice'?"),
    (b'{"command": "apply", "action": 1, "dice": [0]}', "dice[0]: should be greater than or equal to 1"),
    (b'{"command": "new", "dice": [3, 3]}', "needs more dice than the 2 given"),
    (b'{"command": "new", "seed": 1.5}', "seed: expected a whole number"),
    (b'{"command": "new", "scenario": "sortie/dual"}', "did you mean 'sortie/duel'?"),
    (b'{"command": "new", "scenario": "none.yaml"}', "none.yaml"),
    (b'{"command": "load", "position": {"scenario": "sortie/duel", "round": 99}}', "position: round: "),
    (b'{"command": "load", "position": 7}', "position: expected `key: value` pairs"),
    (b'{"command": "ask", "player": "nobody"}', "unknown player 'nobody'"),
    (b'{"command": "ask", "player": "no_such:Bot"}', "No module named 'no_such'"),
]


@pytest.mark.parametrize(("line", "reason"), INVALID_LINES, ids=[reason for _, reason in INVALID_LINES])
def test_invalid_line_returns_one_error_and_preserves_state(line, reason):
    new, position = b'{"command": "new", "scenario": "sortie/duel"}', b'{"command": "position"}'
    _, before, error_reply, after = serve_lines(new, position, line, position)
    assert error_reply["ok"] is False
    assert reason in error_reply["error"]
    assert "internal" not in error_reply["error"]
    assert before["ok"]
    assert after == before


def test_line_accepts_bom_crlf_and_maximum_length():
    new = b'{"command": "new", "scenario": "sortie/duel"}'
    replies = serve_lines(b"\xef\xbb\xbf" + new, new.ljust(MAX_LINE_BYTES) + b"\r", new)
    assert [reply["ok"] for reply in replies] == [True] * 3


def test_id_is_echoed_on_success_and_on_missing_game_error():
    host = ProtocolClient()
    assert host.send_request("options", id=7) == {
        "id": 7,
        "ok": False,
        "error": "there is no game yet: send `new` or `load`",
    }
    assert host("new", id="first")["id"] == "first"


def test_internal_error_is_reported_and_preserves_game(host, monkeypatch, capsys):
    before = host("position")
    with monkeypatch.context() as patch:
        patch.setattr(Game, "step", lambda game, action: 1 // 0)
        assert "internal error: ZeroDivisionError" in host.send_request("apply", action=1)["error"]
    assert "Traceback" in capsys.readouterr().err
    assert host("position") == before
