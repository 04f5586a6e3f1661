"""`dogfight`: flyers as ordinary units, paid turns, and flak along the path."""

from pathlib import Path

from flyer_env.core.driver import RuleKernels

from ..common.features import ROLES, build_feature_columns
from ..common.observation.summary import summarise_armies
from ..interface import RuleSet, Skills
from .features import GameFeatures, Preview, UnitFeatures
from .labels import describe_option, get_appearance, list_conditions
from .mechanics.steps import apply_action, execute_step, start_game
from .observation.exact_odds import compute_wound_distribution
from .observation.previews import write_previews
from .observation.state_features import observe_state
from .scenario.data import build_scenario_data
from .scenario.schema import DogfightSpec
from .serialization.position import POSITION_FORMAT
from .state import DECISIONS, EFFECTS, ORDERS, PHASES, SHOTS, State, Workspace

RULES = RuleSet(
    name="dogfight",
    version=2,
    schema=DogfightSpec,
    build_scenario_data=build_scenario_data,
    state=State,
    workspace=Workspace,
    kernels=RuleKernels(start_game, execute_step, apply_action, observe_state, summarise_armies, write_previews),
    decisions=DECISIONS,
    orders=ORDERS,
    shots=SHOTS,
    phases=PHASES,
    effects=EFFECTS,
    roles=ROLES,
    skills=Skills(
        timing=("deploy", "entry"), routing=("entry", "leg"), placement=("deploy",), transport_feature="cargo"
    ),
    features=build_feature_columns(DECISIONS, ORDERS, GameFeatures, UnitFeatures, Preview),
    describe_option=describe_option,
    list_conditions=list_conditions,
    get_appearance=get_appearance,
    compute_wound_distribution=compute_wound_distribution,
    position_format=POSITION_FORMAT,
    weights_directory=Path(__file__).parent,
)
