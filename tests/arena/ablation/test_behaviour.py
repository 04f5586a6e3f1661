from flyer_agents.arena.ablation.behaviour import MoveTiming, play_and_log_behaviour
from flyer_agents.arena.execution.match_spec import MatchSpec
from flyer_agents.arena.execution.player_spec import PlayerSpec
from flyer_env import load_scenario


def log_behaviour(player, scenario):
    player_spec = PlayerSpec.from_source(player)
    return play_and_log_behaviour(
        next(MatchSpec(load_scenario(scenario), (player_spec, player_spec), 4, 0, (0,), False).iterate_chunks())
    )


def test_the_log_records_entry_rounds_and_legs_that_start_at_the_own_edge():
    for seat, behaviour in enumerate(log_behaviour("scripted,entry=3", "sortie/skirmish")):
        assert {timing for (_, round_, _), timing in behaviour.sorties.items() if round_ < 3} == {MoveTiming.ABSENT}
        assert {timing for (_, round_, _), timing in behaviour.sorties.items() if round_ == 3} <= {
            MoveTiming.EARLY,
            MoveTiming.LATE,
        }
        first_legs = {(leg.game, leg.unit): leg for leg in reversed(behaviour.legs)}
        assert len(first_legs) == 4 * 4
        assert all(leg.round == 3 and leg.start[1] * (2 * seat - 1) >= 16 for leg in first_legs.values())
        assert len(behaviour.flak) == 4 * 2
        assert all(y * (2 * seat - 1) >= 12 for _, y in behaviour.flak)


def test_first_flights_include_flyers_that_arrive_later_and_none_of_their_second_flights():
    behaviour = log_behaviour("scripted", "zoom/battle")[0]
    flown = {(leg.game, leg.unit, leg.round) for leg in behaviour.legs}
    first = {(leg.game, leg.unit, leg.round) for leg in behaviour.get_first_flights()}
    assert sorted(flight[:2] for flight in first) == sorted({flight[:2] for flight in flown})
    assert len({round_ for *_, round_ in first}) > 1
    assert not any((game, unit, round_ - 1) in flown for game, unit, round_ in first)


def test_a_flyer_destroyed_before_its_turn_is_not_logged_as_absent():
    """From round 4, every living flyer that cannot hover must arrive or fly on."""
    hoverers = int(load_scenario("zoom/battle").data[0]["hoverers"])
    sorties = [item for behaviour in log_behaviour("scripted", "zoom/battle") for item in behaviour.sorties.items()]
    timings = [timing for (_, round_, unit), timing in sorties if round_ >= 4 and not hoverers >> unit & 1]
    assert len(timings) > 20
    assert MoveTiming.ABSENT not in timings
