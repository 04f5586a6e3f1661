# The game of plain.yaml with inch marks, capitals, a typographic minus and traits on one line.
rules: Sortie
table: [60", 48"]
rounds: 5
deployment_depth: 12"
objectives: [[12, 24], [30, 24], [48, 24]]
scoring: {objective: 50, destroyed: 1}
terrain:
  - {kind: Obstructing, circle: [20, 18, 4]}
  - {kind: Obstructing, circle: [40, 30, 4]}
  - {kind: Difficult, rectangle: [26, 21, 34, 27]}

weapons:
  wing_lances:
    range: 22"
    dice: 2
    hit: "4+"
    ap: −1
    traits: Arc (Front), Skyfire, Anti-Tank
  nose_guns:
    range: 12”
    dice: 3
    hit: 5
    ap: "-"
    traits: [Front Arc, Point Defense]
  bomb_bay:   {range: "-", dice: 3, hit: 4+, ap: -2, traits: [Bombing Run]}
  flak_rack:  {range: 25 in, dice: 1, hit: 4+, ap: -1, traits: [SKYFIRE, Tracking]}
  battle_gun: {range: 18, dice: 2, hit: 4+, ap: -1, traits: }
  rifles:     {range: 8, dice: 1, hit: 5+, ap: 0, traits: Light}

units:
  fighter:  {type: Flyer, points: 95, move: 30", save: 5+, wounds: 1, traits: [Interceptor, Jink(5+)], weapons: [wing_lances, nose_guns]}
  bomber:   {type: Flyer, points: 110, move: 30", save: 5+, wounds: 2, traits: [Jink 5+], weapons: [bomb_bay, nose_guns]}
  flak:     {type: Vehicle, points: 70, models: 2, move: 8", save: 4+, wounds: 1, weapons: [flak_rack]}
  tanks:    {type: Vehicle, points: 115, models: 3, move: 9", save: 3+, caf: +2, wounds: 1, weapons: [battle_gun]}
  infantry: {type: Infantry, points: 35, models: 4, move: 5", save: 5+, caf: +2, wounds: 1, weapons: [rifles]}

armies:
  - [fighter, bomber, bomber, flak, flak, tanks, infantry, infantry]
  - [fighter, bomber, bomber, flak, flak, tanks, infantry, infantry]
