description: Mirrored armies of 22 detachments on a wide table, with artillery and flame.
rules: sortie
table: [72, 48]
rounds: 5
deployment_depth: 12
objectives: [[8, 24], [22, 28], [36, 24], [50, 20], [64, 24]]
scoring: {objective: 30, destroyed: 1}
terrain:
  - {kind: obstructing, circle: [26, 17, 3.5]}
  - {kind: obstructing, circle: [46, 31, 3.5]}
  - {kind: difficult, rectangle: [32, 21, 40, 27]}
  - {kind: difficult, circle: [60, 12, 4]}
  - {kind: difficult, circle: [12, 36, 4]}
  - {kind: impassable, rectangle: [12, 16, 17, 19]}
  - {kind: impassable, rectangle: [55, 29, 60, 32]}

weapons:
  lance_cannon: {range: 16, dice: 4, hit: 4+, ap: -2, traits: [front arc, skyfire, anti-tank]}
  nose_guns: {range: 12, dice: 3, hit: 5+, ap: 0, traits: [front arc, point defence]}
  tail_gun: {range: 12, dice: 2, hit: 5+, ap: 0, traits: [rear arc, point defence]}
  bomb_bay: {dice: 5, hit: 3+, ap: -2, traits: [bombing run]}
  rocket_pods: {range: 18, dice: 3, hit: 4+, ap: -1, traits: [front arc, rapid fire]}
  hunter_missiles: {range: 18, dice: 2, hit: 4+, ap: -3, traits: [front arc, accurate, anti-tank]}
  flak_rack: {range: 20, dice: 2, hit: 5+, ap: -1, traits: [skyfire, tracking]}
  flak_cannon: {range: 16, dice: 3, hit: 5+, ap: -1, traits: [skyfire, rapid fire, light at]}
  battle_gun: {range: 16, dice: 1, hit: 4+, ap: -1}
  howitzer: {range: 30, dice: 1, hit: 5+, ap: -1, traits: [front arc, blast (3)]}
  flame_thrower: {dice: 1, hit: 4+, ap: 0, traits: [flame]}
  rifles: {range: 8, dice: 1, hit: 5+, ap: 0, traits: [light]}

units:
  interceptor: {type: flyer, points: 75, move: 36, save: 5+, wounds: 3, traits: [interceptor, jink (5+)], weapons: [lance_cannon, nose_guns]}
  bomber: {type: flyer, points: 90, move: 40, save: 5+, wounds: 3, traits: [jink (5+)], weapons: [bomb_bay, tail_gun]}
  striker: {type: flyer, points: 75, move: 34, save: 5+, wounds: 3, traits: [jink (5+)], weapons: [hunter_missiles, nose_guns]}
  gunship: {type: flyer, points: 100, move: 26, save: 4+, wounds: 4, caf: 1, traits: [hover, jink (6+)], weapons: [rocket_pods, nose_guns]}
  flak: {type: vehicle, points: 80, models: 2, move: 7, save: 4+, wounds: 2, weapons: [flak_rack]}
  flak_guns: {type: vehicle, points: 60, models: 2, move: 4, save: 5+, wounds: 2, weapons: [flak_cannon]}
  tanks: {type: vehicle, points: 90, models: 4, move: 8, save: 3+, caf: 2, weapons: [battle_gun]}
  artillery: {type: vehicle, points: 70, models: 2, move: 5, save: 5+, weapons: [howitzer]}
  flame_tanks: {type: vehicle, points: 60, models: 2, move: 9, save: 4+, caf: 1, weapons: [flame_thrower]}
  infantry: {type: infantry, points: 40, models: 5, move: 5, save: 5+, caf: 1, weapons: [rifles]}

armies:
  - [interceptor, interceptor, bomber, bomber, bomber, striker, striker, gunship, flak, flak, flak,
     flak_guns, tanks, tanks, tanks, artillery, flame_tanks, infantry, infantry, infantry, infantry,
     infantry]
  - [interceptor, interceptor, bomber, bomber, bomber, striker, striker, gunship, flak, flak, flak,
     flak_guns, tanks, tanks, tanks, artillery, flame_tanks, infantry, infantry, infantry, infantry,
     infantry]
