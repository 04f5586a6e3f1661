"""Model offsets within a detachment, and the deployment grid.

Scenario validation and the rules share these, so an army that passes validation can be deployed.
"""

import math

from flyer_env.jit import compiled

DEPLOY_COLUMNS = 20
DEPLOY_ROWS = 4
DEPLOY_CELLS = DEPLOY_COLUMNS * DEPLOY_ROWS


def compute_formation(models: int, base_radius: float) -> tuple[list[tuple[float, float]], float]:
    """Return each model's offset (right, ahead) from the centre, and the radius of the enclosing disc.

    Up to six models form a ring; with more, one stands in the middle. The last model is the first casualty.
    """
    if models == 1:
        return [(0.0, 0.0)], base_radius
    middle = [(0.0, 0.0)] if models > 6 else []
    count = models - len(middle)
    ring = base_radius / math.sin(math.pi / count)
    angles = [2 * math.pi * index / count for index in range(count)]
    return middle + [(ring * math.sin(a), ring * math.cos(a)) for a in angles], ring + base_radius


@compiled
def get_deployment_cell(cell: int, radius: float, width: float, depth: float, zone: float) -> tuple[float, float]:
    """Return the centre of seat 0's `cell`, from the board's centre. The outer cells touch the zone's edges."""
    across = (cell % DEPLOY_COLUMNS) / (DEPLOY_COLUMNS - 1)
    forward = (cell // DEPLOY_COLUMNS) / (DEPLOY_ROWS - 1)
    return (across - 0.5) * (width - 2 * radius), radius + forward * (zone - 2 * radius) - depth / 2
