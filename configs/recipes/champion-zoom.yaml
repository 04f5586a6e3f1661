# The recipe that trained champion-v3 for this rule set.
start: champion-v2
scenario: zoom/skirmish
other_scenarios: [zoom/skirmish, zoom/skirmish, zoom/raid, zoom/raid, zoom/gauntlet]
generated: 0.25
steps: 150000000
seed: 1
threads: 1
games: 320
tables: 5
rollout: 256
gae_lambda: 0.997
opponent: scripted-v1
sparring: 0.5
league: 0.15
entropy: 0.008
final_entropy: 0.003
learning_rate: 0.0018
recency: 6
random_deployments: 0.15
shifted_deployments: 0.2
pull: 0.001
evaluations: 10
