description: Mirrored. Missile batteries reach the enemy's zone, and long guns can silence them.
rules: dogfight
table: [120, 90]
rounds: 5
deployment_depth: 15
objectives: [[30, 45], [90, 45]]
scoring: {objective: 20, destroyed: 1}
terrain:
  - {kind: difficult, circle: [60, 10, 12]}
  - {kind: difficult, circle: [60, 80, 12]}

units:
  fighters: {type: flyer, points: 90, models: 3, speed: 55, range: 30, firepower: 1, assault: 4, armour: 4+}
  bombers: {type: flyer, points: 120, models: 3, speed: 45, range: 25, firepower: 5, assault: 2, armour: 5+}
  battery: {type: vehicle, points: 70, models: 3, speed: 5, range: 100, firepower: 3, assault: 0, armour: 4+, traits: [flak]}
  guns: {type: vehicle, points: 80, models: 3, speed: 10, range: 90, firepower: 2, assault: 0, armour: 6+}
  column:
    {type: vehicle, points: 110, models: 5, speed: 20, range: 25, firepower: 2, assault: 1, armour: 5+,
     including: {models: 2, speed: 20, range: 30, firepower: 1, assault: 0, armour: 5+, traits: [flak]}}
  tanks: {type: vehicle, points: 90, models: 4, speed: 20, range: 25, firepower: 2, assault: 1, armour: 5+}
  infantry: {type: infantry, points: 50, models: 6, speed: 10, range: 20, firepower: 1, assault: 2, armour: 4+}

armies:
  - [fighters, bombers, bombers, battery, battery, guns, guns, column, tanks, infantry]
  - [fighters, bombers, bombers, battery, battery, guns, guns, column, tanks, infantry]
