"""`zoom`: whole-side turns, reserve rolls, minimum speeds and damage results."""

from pathlib import Path

from ...core.driver import Hooks
from ..common.features import ROLES, feature_tables
from ..common.summary import summarise
from ..interface import RuleSet, Skills
from .distribution import odds
from .features import GameFacts, Preview, UnitFacts
from .labels import conditions, describe, outline
from .observation import observe
from .position import POSITIONS
from .previews import preview
from .schema import ZoomSpec
from .state import DECISIONS, EFFECTS, PACES, PHASES, SHOTS, Desk, State
from .steps import answer, open_step
from .tables import build_setup
from .turns import start

RULES = RuleSet(
    name="zoom",
    version=2,
    schema=ZoomSpec,
    build_setup=build_setup,
    state=State,
    desk=Desk,
    hooks=Hooks(start, open_step, answer, observe, summarise, preview),
    decisions=DECISIONS,
    orders=PACES,
    shots=SHOTS,
    phases=PHASES,
    effects=EFFECTS,
    roles=ROLES,
    skills=Skills(timing=(), routing=("entry", "flight"), placement=("deploy",)),
    features=feature_tables(DECISIONS, PACES, GameFacts, UnitFacts, Preview),
    describe=describe,
    conditions=conditions,
    outline=outline,
    odds=odds,
    positions=POSITIONS,
    weights_folder=Path(__file__).parent,
    scores_every_round=False,
)
