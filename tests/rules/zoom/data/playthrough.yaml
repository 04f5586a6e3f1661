rules: zoom
table: [48, 36]
deployment_depth: 10
rounds: 4
objectives: [[24, 18]]
nexus: [[24, 18]]
scoring: {objective: 100, destroyed: 1}
terrain:
  - {kind: obstructing, circle: [12, 18, 3]}
  - {kind: difficult, rectangle: [21, 15, 27, 21]}
weapons:
  cannon: {range: 24, strength: 7, ap: 4, shots: 2, traits: [front arc, twin-linked]}
  missile: {range: 48, strength: 8, ap: 2, traits: [front arc, missile]}
  bomb: {strength: 7, ap: 3, traits: [bomb, large blast]}
  flak_gun: {range: 30, strength: 7, ap: 4, shots: 2, traits: [skyfire, interceptor]}
  burner: {strength: 5, ap: 4, traits: [template]}
  rifles: {range: 18, strength: 4, ap: 5}
units:
  bomber: {type: flyer, points: 110, bs: 3, armour: [11, 11, 10], hull_points: 3, weapons: [cannon, missile, bomb]}
  dropship: {type: flyer, points: 140, bs: 4, armour: [12, 12, 11], hull_points: 3, transport: 5, traits: [hover], weapons: [cannon]}
  picket: {type: walker, points: 80, bs: 3, armour: [11, 11, 10], hull_points: 2, strength: 6, weapons: [flak_gun]}
  carrier: {type: vehicle, points: 45, bs: 3, armour: [11, 11, 10], hull_points: 2, transport: 5, weapons: [burner]}
  troopers: {type: infantry, points: 50, models: 3, bs: 4, strength: 4, toughness: 4, leadership: 7, save: 4+, weapons: [rifles]}
armies:
  - [bomber, dropship, picket, troopers]
  - [bomber, picket, carrier, troopers]
