# The canonical spelling of every key and value.
rules: sortie
table: [60, 48]
rounds: 5
deployment_depth: 12
objectives: [[12, 24], [30, 24], [48, 24]]
scoring: {objective: 50, destroyed: 1}
terrain:
  - {kind: obstructing, circle: [20, 18, 4]}
  - {kind: obstructing, circle: [40, 30, 4]}
  - {kind: difficult, rectangle: [26, 21, 34, 27]}

weapons:
  wing_lances:  {range: 22, dice: 2, hit: 4+, ap: -1, traits: [front arc, skyfire, anti-tank]}
  nose_guns:    {range: 12, dice: 3, hit: 5+, ap: 0,  traits: [front arc, point defence]}
  bomb_bay:     {dice: 3, hit: 4+, ap: -2, traits: [bombing run]}
  flak_rack:    {range: 25, dice: 1, hit: 4+, ap: -1, traits: [skyfire, tracking]}
  battle_gun:   {range: 18, dice: 2, hit: 4+, ap: -1}
  rifles:       {range: 8,  dice: 1, hit: 5+, ap: 0,  traits: [light]}

units:
  fighter:  {type: flyer, points: 95, move: 30, save: 5+, wounds: 1, traits: [interceptor, jink (5+)], weapons: [wing_lances, nose_guns]}
  bomber:   {type: flyer, points: 110, move: 30, save: 5+, wounds: 2, traits: [jink (5+)], weapons: [bomb_bay, nose_guns]}
  flak:     {type: vehicle, points: 70, models: 2, move: 8, save: 4+, wounds: 1, weapons: [flak_rack]}
  tanks:    {type: vehicle, points: 115, models: 3, move: 9, save: 3+, caf: 2, wounds: 1, weapons: [battle_gun]}
  infantry: {type: infantry, points: 35, models: 4, move: 5, save: 5+, caf: 2, wounds: 1, weapons: [rifles]}

armies:
  - [fighter, bomber, bomber, flak, flak, tanks, infantry, infantry]
  - [fighter, bomber, bomber, flak, flak, tanks, infantry, infantry]
