# The recipe that trained champion-v3 for this rule set.
start: champion-v2
scenario: dogfight/skirmish
other_scenarios: [dogfight/skirmish, dogfight/skirmish, dogfight/raid, dogfight/raid, dogfight/gauntlet]
generated: 0.2
steps: 110000000
seed: 1
threads: 1
games: 320
tables: 5
rollout: 256
gae_lambda: 0.997
league: 0.2
hesitation: 0.25
entropy: 0.012
final_entropy: 0.003
learning_rate: 0.0018
recency: 6
random_deployments: 0.15
shifted_deployments: 0.3
pull: 0.001
evaluations: 10
