description: Four detachments a side on a small table, for tests and first experiments.
rules: dogfight
table: [100, 100]
rounds: 3
deployment_depth: 20
objectives: [[50, 50]]
scoring: {objective: 50, destroyed: 1}
terrain:
  - {kind: difficult, circle: [20, 50, 10]}
  - {kind: difficult, circle: [80, 50, 10]}

units:
  fighters: {type: flyer, points: 90, models: 3, speed: 55, range: 30, firepower: 1, assault: 4, armour: 4+}
  bombers: {type: flyer, points: 120, models: 3, speed: 45, range: 25, firepower: 5, assault: 2, armour: 5+}
  flak: {type: vehicle, points: 80, models: 4, speed: 20, range: 30, firepower: 1, assault: 0, armour: 5+, traits: [flak]}
  infantry: {type: infantry, points: 50, models: 6, speed: 10, range: 20, firepower: 1, assault: 2, armour: 4+}

armies:
  - [fighters, bombers, flak, infantry]
  - [fighters, bombers, flak, infantry]
