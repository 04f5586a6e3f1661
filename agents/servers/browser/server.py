"""The HTTP server of `flyer play`, bound to the loopback interface."""

import gc
import logging
import os
import socket
import threading
import webbrowser
from pathlib import Path

from waitress.server import create_server

from flyer_env import FlyerError, load_scenario
from flyer_env.bots import PlayerSource
from flyer_env.envs import validate_choice
from flyer_env.scenario import ScenarioSource
from flyer_env.support import CHAMPION, DEFAULT_SCENARIO, generate_numbered_paths, write_first_unused
from flyer_env.viewer import REPLAY_SUFFIX, Replay

from ...arena.outputs import prepare_directory, replace_unprintable
from .app import create_app
from .session import PlaySession

LOOPBACK = "127.0.0.1"


def _open_listener(port: int) -> socket.socket:
    if not (isinstance(port, int) and 0 <= port < 2**16):
        raise FlyerError(f"port must be an integer from 0 to 65535, got {port!r}")
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        raise FlyerError(f"cannot listen on port {port}: {reason}. Choose another port, or omit it") from None


def play(
    opponent: PlayerSource = CHAMPION,
    scenario: ScenarioSource = DEFAULT_SCENARIO,
    side: str = "A",
    seed: int | None = None,
    port: int = 0,
    browser: bool = True,
    replays: str | os.PathLike[str] | None = None,
) -> Replay:
    """Serve a game against `opponent` until Ctrl-C, and return the replay of the last game.

    Args:
        opponent: Any player source.
        scenario: Any scenario source.
        side: The human's side, `A` or `B`.
        seed: Seed of the first game. The default is random.
        port: TCP port, or 0 for any free port.
        browser: Whether to open the page in the default browser.
        replays: Directory in which to save each game.
    """
    seat, directory = "AB".index(validate_choice("side", side, ("A", "B"))), replays and Path(replays).expanduser()

    def save_replay() -> None:
        if directory and session.has_history:
            paths = generate_numbered_paths(Path(directory, f"play{REPLAY_SUFFIX}"), 1)
            print(
                replace_unprintable(f"Saved {write_first_unused(paths, session.build_replay().to_bytes())}"), flush=True
            )

    with _open_listener(port) as listener:
        session = PlaySession(load_scenario(scenario), opponent, seat, seed)
        if directory:
            prepare_directory(Path(directory), ())
        # A single thread handles all requests, so queue depth warnings are expected.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        app = create_app(session, save_replay)
        server = create_server(app, sockets=[listener], threads=1, max_request_body_size=2**16)
        url = f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
        print(f"Playing at {url}  Ctrl-C stops.", flush=True)
        if browser:  # Opening some browsers blocks until they close.
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        gc.freeze()  # Otherwise a full collection traverses torch's objects and delays a request.
        server.run()
        gc.unfreeze()
        server.close()
    if not session.game.over:
        save_replay()
    return session.build_replay()
