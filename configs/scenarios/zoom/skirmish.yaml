description: Mirrored combined arms, ten units a side, with a nexus in the middle.
rules: zoom
table: [72, 48]
deployment_depth: 12
objectives: [[14, 24], [36, 24], [58, 24]]
nexus: [[36, 24]]
scoring: {objective: 120, destroyed: 1}
terrain:
  - {kind: obstructing, circle: [25, 19, 3.5]}
  - {kind: obstructing, circle: [47, 29, 3.5]}
  - {kind: difficult, rectangle: [32, 21, 40, 27]}
  - {kind: difficult, circle: [58, 10, 4]}
  - {kind: difficult, circle: [14, 38, 4]}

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
  troopers: {type: infantry, points: 80, models: 7, bs: 4, strength: 4, toughness: 4, leadership: 8, save: 3+, weapons: [rifles]}
  gunners: {type: infantry, points: 70, models: 3, wounds: 2, bs: 3, strength: 3, toughness: 3, leadership: 7, save: 4+, weapons: [launchers, mortar]}

armies:
  - [fighter, bomber, dropship, flak, picket, tank, carrier, troopers, troopers, gunners]
  - [fighter, bomber, dropship, flak, picket, tank, carrier, troopers, troopers, gunners]
