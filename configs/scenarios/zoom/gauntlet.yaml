description: Mirrored. On a shallow table thick with flak, a bomber can strike and leave before the guns answer.
rules: zoom
table: [96, 30]
deployment_depth: 6
objectives: [[40, 15], [56, 15]]
scoring: {objective: 80, destroyed: 1}
terrain:
  - {kind: obstructing, circle: [48, 15, 3.5]}
  - {kind: difficult, circle: [52, 4, 4]}
  - {kind: difficult, circle: [44, 26, 4]}

weapons:
  twin_lance: {range: 48, strength: 9, ap: 2, traits: [front arc, twin-linked]}
  rotary_gun: {range: 24, strength: 6, ap: 4, shots: 4, traits: [front arc, twin-linked]}
  dart_missile: {range: 48, strength: 8, ap: 2, traits: [front arc, missile]}
  heavy_bomb: {strength: 8, ap: 3, traits: [bomb, large blast]}
  flak_battery: {range: 30, strength: 7, ap: 4, shots: 6, traits: [skyfire, twin-linked]}
  siege_gun: {range: 30, strength: 8, ap: 3, traits: [large blast]}
  hull_gun: {range: 24, strength: 5, ap: 4, shots: 3, traits: [front arc]}
  mortar: {range: 24, strength: 4, traits: [blast]}
  rifles: {range: 18, strength: 4, ap: 5}
  launchers: {range: 24, strength: 7, ap: 4}

units:
  fighter: {type: flyer, points: 120, bs: 4, armour: [11, 11, 10], hull_points: 3, weapons: [twin_lance, rotary_gun, dart_missile, dart_missile]}
  raider: {type: flyer, points: 110, bs: 3, armour: [10, 10, 10], hull_points: 2, weapons: [rotary_gun, heavy_bomb, heavy_bomb, heavy_bomb, heavy_bomb]}
  flak: {type: vehicle, points: 90, bs: 3, armour: [12, 10, 10], hull_points: 3, weapons: [flak_battery]}
  tank: {type: vehicle, points: 110, bs: 3, armour: [13, 12, 10], hull_points: 3, traits: [tall], weapons: [siege_gun, hull_gun]}
  troopers: {type: infantry, points: 80, models: 7, bs: 4, strength: 4, toughness: 4, leadership: 8, save: 3+, weapons: [rifles]}
  gunners: {type: infantry, points: 70, models: 3, wounds: 2, bs: 3, strength: 3, toughness: 3, leadership: 7, save: 4+, weapons: [launchers, mortar]}

armies:
  - [fighter, raider, raider, flak, flak, tank, troopers, troopers, gunners]
  - [fighter, raider, raider, flak, flak, tank, troopers, troopers, gunners]
