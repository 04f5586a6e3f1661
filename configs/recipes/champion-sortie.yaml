# The recipe that trained champion-v2 for this rule set. champion-v3 reuses that network.
scenario: sortie/skirmish
other_scenarios: [sortie/skirmish, sortie/skirmish, sortie/skirmish, sortie/raid]
generated: 0.3
steps: 115000000
seed: 0
threads: 1
games: 320
tables: 5
rollout: 256
gae_lambda: 0.997
league: 0.15
entropy: 0.025
final_entropy: 0.003
learning_rate: 0.0025
recency: 6
random_deployments: 0.3
shifted_deployments: 0
pull: 0.001
evaluations: 10
