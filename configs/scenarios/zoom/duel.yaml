description: Two flyers, a flak tank and two squads a side, round one objective.
rules: zoom
table: [60, 48]
deployment_depth: 12
objectives: [[30, 24]]
scoring: {objective: 150, destroyed: 1}
terrain:
  - {kind: difficult, circle: [18, 16, 4]}
  - {kind: difficult, circle: [42, 32, 4]}

weapons:
  twin_lance: {range: 48, strength: 9, ap: 2, traits: [front arc, twin-linked]}
  rotary_gun: {range: 24, strength: 6, ap: 4, shots: 4, traits: [front arc, twin-linked]}
  wing_guns: {range: 24, strength: 5, ap: 4, shots: 3, traits: [front arc]}
  dart_missile: {range: 48, strength: 8, ap: 2, traits: [front arc, missile]}
  heavy_bomb: {strength: 8, ap: 3, traits: [bomb, large blast]}
  quad_flak: {range: 30, strength: 7, ap: 4, shots: 4, traits: [skyfire, twin-linked]}
  rifles: {range: 18, strength: 4, ap: 5}

units:
  fighter: {type: flyer, points: 120, bs: 4, armour: [11, 11, 10], hull_points: 3, weapons: [twin_lance, rotary_gun, dart_missile, dart_missile]}
  bomber: {type: flyer, points: 110, bs: 3, armour: [11, 11, 10], hull_points: 3, weapons: [rotary_gun, wing_guns, heavy_bomb, heavy_bomb]}
  flak: {type: vehicle, points: 70, bs: 3, armour: [12, 10, 10], hull_points: 3, weapons: [quad_flak]}
  troopers: {type: infantry, points: 80, models: 7, bs: 4, strength: 4, toughness: 4, leadership: 8, save: 3+, weapons: [rifles]}

armies:
  - [fighter, bomber, flak, troopers, troopers]
  - [fighter, bomber, flak, troopers, troopers]
