description: Three detachments a side on a small table, for tests and first experiments.
rules: sortie
table: [36, 36]
rounds: 3
deployment_depth: 8
objectives: [[18, 18]]
scoring: {objective: 60, destroyed: 1}
terrain:
  - {kind: difficult, circle: [8, 18, 4]}
  - {kind: difficult, circle: [28, 18, 4]}

weapons:
  tail_gun: {range: 12, dice: 2, hit: 5+, ap: 0, traits: [rear arc, point defence]}
  bomb_bay: {dice: 5, hit: 3+, ap: -2, traits: [bombing run]}
  flak_rack: {range: 20, dice: 2, hit: 5+, ap: -1, traits: [skyfire, tracking]}
  rifles: {range: 8, dice: 1, hit: 5+, ap: 0, traits: [light]}

units:
  bomber: {type: flyer, points: 90, move: 40, save: 5+, wounds: 3, traits: [jink (5+)], weapons: [bomb_bay, tail_gun]}
  flak: {type: vehicle, points: 80, models: 2, move: 7, save: 4+, wounds: 2, weapons: [flak_rack]}
  infantry: {type: infantry, points: 40, models: 5, move: 5, save: 5+, caf: 1, weapons: [rifles]}

armies:
  - [bomber, flak, infantry]
  - [bomber, flak, infantry]
