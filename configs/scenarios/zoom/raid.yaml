description: An air assault (army A) on two objectives that are dug in under flak (army B).
rules: zoom
table: [72, 48]
deployment_depth: 14
objectives: [[22, 33], [50, 33], [36, 12]]
nexus: [[22, 33]]
scoring: {objective: 120, destroyed: 1}
terrain:
  - {kind: obstructing, rectangle: [31, 21, 41, 26]}
  - {kind: difficult, circle: [22, 34, 4]}
  - {kind: difficult, circle: [50, 34, 4]}
  - {kind: impassable, circle: [9, 22, 3]}
  - {kind: difficult, circle: [36, 10, 4]}

weapons:
  twin_lance: {range: 48, strength: 9, ap: 2, traits: [front arc, twin-linked]}
  rotary_gun: {range: 24, strength: 6, ap: 4, shots: 4, traits: [front arc, twin-linked]}
  wing_guns: {range: 24, strength: 5, ap: 4, shots: 3, traits: [front arc]}
  heat_ray: {range: 24, strength: 8, ap: 1, traits: [front arc, melta]}
  dart_missile: {range: 48, strength: 8, ap: 2, traits: [front arc, missile]}
  heavy_bomb: {strength: 8, ap: 3, traits: [bomb, large blast]}
  quad_flak: {range: 30, strength: 7, ap: 4, shots: 4, traits: [skyfire, twin-linked]}
  picket_gun: {range: 24, strength: 7, ap: 4, shots: 3, traits: [skyfire, interceptor]}
  siege_gun: {range: 30, strength: 8, ap: 3, traits: [large blast]}
  hull_gun: {range: 24, strength: 5, ap: 4, shots: 3, traits: [front arc]}
  mortar: {range: 24, strength: 4, traits: [blast]}
  burner: {strength: 5, ap: 4, traits: [template]}
  rifles: {range: 18, strength: 4, ap: 5}
  launchers: {range: 24, strength: 7, ap: 4}

units:
  fighter: {type: flyer, points: 120, bs: 4, armour: [11, 11, 10], hull_points: 3, weapons: [twin_lance, rotary_gun, dart_missile, dart_missile]}
  bomber: {type: flyer, points: 110, bs: 3, armour: [11, 11, 10], hull_points: 3, weapons: [rotary_gun, wing_guns, heavy_bomb, heavy_bomb]}
  dropship: {type: flyer, points: 150, bs: 4, armour: [12, 12, 11], hull_points: 3, transport: 10, traits: [hover, machine spirit], weapons: [rotary_gun, wing_guns, heat_ray, dart_missile, dart_missile, dart_missile]}
  flak: {type: vehicle, points: 70, bs: 3, armour: [12, 10, 10], hull_points: 3, weapons: [quad_flak]}
  picket: {type: walker, points: 80, bs: 3, armour: [11, 11, 10], hull_points: 3, strength: 6, attacks: 2, weapons: [picket_gun]}
  tank: {type: vehicle, points: 110, bs: 3, armour: [13, 12, 10], hull_points: 3, traits: [tall], weapons: [siege_gun, hull_gun]}
  carrier: {type: vehicle, points: 45, bs: 3, armour: [11, 11, 10], hull_points: 3, transport: 10, weapons: [burner]}
  speeder: {type: skimmer, points: 60, bs: 4, armour: [10, 10, 10], hull_points: 2, weapons: [heat_ray, hull_gun]}
  troopers: {type: infantry, points: 80, models: 7, bs: 4, strength: 4, toughness: 4, leadership: 8, save: 3+, weapons: [rifles]}
  veterans: {type: infantry, points: 100, models: 4, bs: 4, strength: 5, toughness: 4, attacks: 3, leadership: 9, save: 3+, invulnerable: 5+, traits: [feel no pain], weapons: [burner]}
  gunners: {type: infantry, points: 70, models: 3, wounds: 2, bs: 3, strength: 3, toughness: 3, leadership: 7, save: 4+, weapons: [launchers, mortar]}

armies:
  - [fighter, bomber, bomber, dropship, speeder, {unit: veterans, aboard: dropship}, troopers, troopers]
  - [fighter, flak, flak, picket, tank, carrier, troopers, troopers, troopers, gunners]
