# A smoke test: a few seconds of training on the smallest scenario.
scenario: sortie/duel
steps: 500000
games: 128
rollout: 64
minibatch: 1024
evaluations: 5
