"""`sortie`: hidden orders, alternating activations, and flyers that re-enter every round."""

from pathlib import Path

from flyer_env.core.driver import RuleKernels

from ..common.features import ROLES, build_feature_columns
from ..common.observation.summary import summarise_armies
from ..common.workspace import Workspace
from ..interface import RuleSet, Skills
from .labels import describe_option, get_appearance, list_conditions
from .mechanics.orders import mask_hidden_state, resample_hidden_state
from .mechanics.steps import apply_action, execute_step, start_game
from .observation.exact_odds import compute_wound_distribution
from .observation.previews import write_previews
from .observation.state_features import observe_state
from .scenario.data import build_scenario_data
from .scenario.schema import SortieSpec
from .serialization.position import POSITION_FORMAT
from .state import DECISIONS, ORDERS, SHOTS, State

RULES = RuleSet(
    name="sortie",
    version=2,
    schema=SortieSpec,
    build_scenario_data=build_scenario_data,
    state=State,
    workspace=Workspace,
    kernels=RuleKernels(start_game, execute_step, apply_action, observe_state, summarise_armies, write_previews),
    decisions=DECISIONS,
    orders=ORDERS,
    shots=SHOTS,
    phases=(),
    effects={},
    roles=ROLES,
    skills=Skills(timing=("entry",), routing=("entry", "leg", "turn"), placement=("deploy",)),
    features=build_feature_columns(DECISIONS, ORDERS),
    describe_option=describe_option,
    list_conditions=list_conditions,
    get_appearance=get_appearance,
    compute_wound_distribution=compute_wound_distribution,
    mask_hidden_state=mask_hidden_state,
    resample_hidden_state=resample_hidden_state,
    position_format=POSITION_FORMAT,
    weights_directory=Path(__file__).parent,
)
