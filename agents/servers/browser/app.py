"""The HTTP routes. The scenario, player and files are fixed at startup, so no request can name one."""

import io
import secrets
from collections.abc import Callable
from typing import Any

from flask import Flask, Response, abort, request, send_file
from werkzeug.exceptions import HTTPException

from flyer_env import FlyerError
from flyer_env.viewer import REPLAY_SUFFIX, render_page

from .session import PlaySession
from .state import build_page_state, render_keyframe

Reply = dict[str, Any]
_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff", "X-Frame-Options": "DENY"}


def _reject_cross_origin() -> None:
    own_origin = request.host_url.rstrip("/")
    site = request.headers.get("Sec-Fetch-Site", "none")
    if request.headers.get("Origin", own_origin) != own_origin or site not in ("none", "same-origin"):
        abort(403, "Cross-origin requests are not allowed.")


def _get_body_field(name: str, expected_type: type) -> Any:
    body = request.get_json()
    if not (isinstance(body, dict) and type(body.get(name)) is expected_type):
        abort(400, f"The request body must have a field {name!r} of type {expected_type.__name__}.")
    return body[name]


def create_app(session: PlaySession, save_replay: Callable[[], None] = lambda: None) -> Flask:
    """Create the Flask app, which is not thread-safe. `save_replay` is called when a game ends or is abandoned."""
    app = Flask(__name__, static_folder=None)
    app.config.update(TRUSTED_HOSTS=["127.0.0.1", "localhost"], MAX_CONTENT_LENGTH=1024)
    app.before_request(_reject_cross_origin)
    page = render_page("play", f"flyer play: {session.scenario.name}")
    state_token = secrets.token_hex(8)  # Changes with the game state, so that stale requests are detected.

    def get_state(log_start: int = 0) -> Reply:
        return {"state": build_page_state(session, log_start) | {"turn": state_token}}

    def commit_change(log_start: int = 0) -> Reply:
        nonlocal state_token
        state_token = secrets.token_hex(8)
        if session.game.over:
            save_replay()
        return get_state(log_start)

    @app.before_request
    def reject_stale_request() -> tuple[Reply, int] | None:
        if request.method == "POST" and request.url_rule and _get_body_field("turn", str) != state_token:
            return get_state() | {"error": "The page was out of date, so the request was ignored."}, 409
        return None

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(HTTPException)
    def handle_http_error(error: HTTPException) -> tuple[Reply, int]:
        return {"error": error.description}, error.code or 500

    @app.errorhandler(FlyerError)
    @app.errorhandler(OSError)
    def handle_game_error(error: Exception) -> tuple[Reply, int]:
        return get_state() | {"error": str(error)}, 422

    app.add_url_rule("/", "page", lambda: page)
    app.add_url_rule("/state", "state", get_state)

    @app.get("/keyframes/<int:index>")
    def get_keyframe(index: int) -> Reply:
        if index >= len(session.keyframes):
            abort(404, f"index must be less than {len(session.keyframes)}, got {index}.")
        return {"scene": render_keyframe(session, index)}

    @app.get("/replay")
    def download_replay() -> Response:
        content = io.BytesIO(session.build_replay().to_bytes())
        return send_file(content, as_attachment=True, download_name=f"game{REPLAY_SUFFIX}")

    @app.post("/hint")
    def get_hint() -> Reply:
        return {"action": session.suggest_action()}

    @app.post("/choose")
    def apply_action() -> Reply:
        log_start = len(session.keyframes) - 1
        session.apply_action(_get_body_field("action", int))
        return commit_change(log_start)

    @app.post("/undo")
    def undo_action() -> Reply:
        session.undo_action()
        return commit_change()

    @app.post("/restart")
    def restart_game() -> Reply:
        swap = _get_body_field("swap", bool)
        if not session.game.over:
            save_replay()
        session.start_game(session.side ^ swap)
        return commit_change()

    return app
