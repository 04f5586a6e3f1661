"""The JSON Lines protocol of `flyer serve`, with one reply per request. See docs/own-game.md."""

import json
import secrets
import traceback
from collections.abc import Callable, Iterator
from dataclasses import fields
from typing import IO, Annotated, Any

from pydantic import ConfigDict, StrictBool, StrictInt, StrictStr

from flyer_env import FlyerError, Game, Player, load_player
from flyer_env.bots import GameOrigin, request_action, reseed_player
from flyer_env.scenario import Document
from flyer_env.schema import Faces, Seed, Spec, format_value, match_keyword
from flyer_env.simulation import EVENT_KINDS, EventKind
from flyer_env.support import DEFAULT_SCENARIO

PROTOCOL_VERSION = 1
MAX_LINE_BYTES = 2**20  # Excluding the line ending.
ROLL_KINDS = EVENT_KINDS[EventKind.ROLL_OFF :]
Reply = dict[str, Any]
Dice = tuple[int, ...]


class InsufficientDiceError(FlyerError):
    """The request needs more dice than the host supplied. `next_die` describes the next roll."""

    next_die: Reply


class NewRequest(Spec):
    """Arguments of `new`."""

    scenario: Any = DEFAULT_SCENARIO
    seed: Seed | None = None
    dice: Faces | None = None


class LoadRequest(Spec):
    """Arguments of `load`."""

    position: Any


class OptionsRequest(Spec):
    """Arguments of `options`."""

    previews: StrictBool = True


class AskRequest(Spec):
    """Arguments of `ask`."""

    player: StrictStr
    seed: Seed | None = None


class ApplyRequest(Spec):
    """Arguments of `apply`."""

    action: StrictInt
    dice: Faces | None = None


class Server:
    """The protocol state: one game and a cache of loaded players. A failed request changes neither."""

    def __init__(self) -> None:
        self._game: Game | None = None
        self._origin = GameOrigin(None)
        self._players: dict[str, Player] = {}

    @property
    def game(self) -> Game:
        """The current game. Raises `FlyerError` before the first `new` or `load`."""
        if self._game is None:
            raise FlyerError("there is no game yet: send `new` or `load`")
        return self._game

    def handle_new(self, request: NewRequest) -> Reply:
        """Start a game, with a random seed if the request has none."""
        seed = secrets.randbits(32) if request.seed is None else request.seed
        reply = self._run_with_dice(lambda dice: Game(request.scenario, seed, record=True, dice=dice), request.dice)
        self._origin = GameOrigin(seed)
        return {"protocol": PROTOCOL_VERSION, "seed": seed, **reply}

    def handle_load(self, request: LoadRequest) -> Reply:
        """Replace the game with the request's position."""
        reply = self._commit_game(Game.from_dict(request.position, record=True))
        self._origin = GameOrigin(request.position.get("seed"), from_position=True)
        return {"protocol": PROTOCOL_VERSION, **reply}

    def handle_options(self, request: OptionsRequest) -> Reply:
        """List the legal options."""
        game = self.game.clone()
        game.previews = request.previews
        return {"options": [_serialize_record(game, option) for option in game.options()]}

    def handle_ask(self, request: AskRequest) -> Reply:
        """Return the action that the requested player chooses, without applying it."""
        game = self.game
        if request.player not in self._players:
            self._players[request.player] = load_player(request.player, request.seed)
        player = self._players[request.player]
        if request.seed is not None:
            reseed_player(player, request.seed)
        return {"action": request_action(player, game, lambda: self._origin)}

    def handle_apply(self, request: ApplyRequest) -> Reply:
        """Apply an action and return its events."""

        def advance(dice: Dice) -> Game:
            game = self.game.clone()
            game.script_dice(dice)
            game.step(request.action)
            return game

        return self._run_with_dice(advance, request.dice, queued_count=len(self.game.scripted_dice))

    def handle_units(self, request: Spec) -> Reply:
        """List the public state of each detachment."""
        return {"units": [_serialize_record(self.game, unit) for unit in self.game.units.values()]}

    def handle_position(self, request: Spec) -> Reply:
        """Serialise the game, including hidden state."""
        return {"position": self.game.to_dict()}

    def _run_with_dice(self, advance: Callable[[Dice], Game], dice: Dice | None, queued_count: int = 0) -> Reply:
        """Commit the result of `advance`. If `dice` is given, roll only those, and return the unused ones."""
        game = advance(dice or ())
        if dice is None:
            return self._commit_game(game)
        rolls = [event for event in game.events or () if event.kind in ROLL_KINDS][queued_count:]
        if len(rolls) > len(dice):
            error = InsufficientDiceError(f"the request needs more dice than the {len(dice)} given")
            error.next_die = _drop_nulls(_serialize_record(game, rolls[len(dice)]) | {"text": None, "value": None})
            raise error
        return self._commit_game(advance(dice[: len(rolls)])) | {"unused_dice": dice[len(rolls) :]}

    def _commit_game(self, game: Game) -> Reply:
        events = [_drop_nulls(_serialize_record(game, event)) for event in game.events or ()]
        self._game, game.events = game, []
        return {"events": events}

    def reply_to(self, line: bytes) -> Reply:
        """Handle one request line. Any exception becomes a reply with `ok` false."""
        echo: Reply = {}
        try:
            request = _parse_request(line)
            if "id" in request:
                if type(request["id"]) not in (str, int):
                    raise FlyerError(f"request: id: expected a string or integer, got {format_value(request['id'])}")
                echo["id"] = request.pop("id")
            model, command = _COMMANDS[Document("request", request).validate(_Header).command]
            arguments = {key: value for key, value in request.items() if key.lower() != "command"}
            reply = command(self, Document("request", arguments).validate(model))
            return {**echo, "ok": True, **reply, "game": _get_status(self.game)}
        except FlyerError as error:
            next_die = {"next_die": error.next_die} if isinstance(error, InsufficientDiceError) else {}
            return {**echo, "ok": False, "error": str(error), **next_die}
        except Exception as error:  # A server bug must not discard the host's game.
            traceback.print_exc()
            return {**echo, "ok": False, "error": f"internal error: {error!r}"}


_COMMANDS: dict[str, tuple[type[Spec], Callable[[Server, Any], Reply]]] = {
    "new": (NewRequest, Server.handle_new),
    "load": (LoadRequest, Server.handle_load),
    "options": (OptionsRequest, Server.handle_options),
    "ask": (AskRequest, Server.handle_ask),
    "apply": (ApplyRequest, Server.handle_apply),
    "units": (Spec, Server.handle_units),
    "position": (Spec, Server.handle_position),
}


class _Header(Spec):
    model_config = ConfigDict(extra="ignore")

    command: Annotated[str, match_keyword("command", _COMMANDS)]


def _parse_request(line: bytes) -> dict[str, Any]:
    if len(line.rstrip(b"\r\n")) > MAX_LINE_BYTES:
        raise FlyerError(f"a request must be at most {MAX_LINE_BYTES:,} bytes")
    try:
        request = json.loads(line.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise FlyerError(f"a request must be UTF-8, got an invalid byte at offset {error.start}") from None
    except (ValueError, RecursionError) as error:
        raise FlyerError(f"a request must be one line of JSON: {error}") from None
    if not isinstance(request, dict):
        raise FlyerError(f"a request must be a JSON object, got {format_value(request)}")
    return request


def _serialize_record(game: Game, record: Any) -> Reply:
    """Convert an option, event or detachment to a dict, with unit ids replaced by names."""
    data = {field.name: getattr(record, field.name) for field in fields(record) if field.name != "id"}
    for key in ("unit", "target", "source"):
        if data.get(key) is not None:
            data[key] = game.scenario.unit_names.names[data[key]]
    return data


def _drop_nulls(data: Reply) -> Reply:
    return {key: value for key, value in data.items() if value is not None}


def _get_status(game: Game) -> Reply:
    return {key: getattr(game, key) for key in ("side", "decision", "round", "over", "winner", "score")}


def _read_lines(requests: IO[bytes]) -> Iterator[bytes]:
    """Yield each line, truncating an overlong one to just over `MAX_LINE_BYTES`."""
    limit = MAX_LINE_BYTES + len(b"\r\n") + 1
    while line := requests.readline(limit):
        chunk = line
        while chunk and not chunk.endswith(b"\n"):
            chunk = requests.readline(limit)
        yield line


def serve(requests: IO[bytes], replies: IO[bytes]) -> None:
    """Write one reply to `replies` for each line of `requests`, until end of file."""
    server = Server()
    for line in _read_lines(requests):
        replies.write(json.dumps(server.reply_to(line), separators=(",", ":")).encode() + b"\n")
        replies.flush()
