description: Mirrored combined arms, ten detachments a side. The default.
rules: sortie
table: [60, 48]
rounds: 5
deployment_depth: 12
objectives: [[10, 24], [30, 24], [50, 24]]
scoring: {objective: 35, destroyed: 1}
terrain:
  - {kind: obstructing, circle: [20, 18, 3.5]}
  - {kind: obstructing, circle: [40, 30, 3.5]}
  - {kind: difficult, rectangle: [26, 21, 34, 27]}
  - {kind: difficult, circle: [48, 12, 4]}
  - {kind: difficult, circle: [12, 36, 4]}

weapons:
  lance_cannon: {range: 16, dice: 4, hit: 4+, ap: -2, traits: [front arc, skyfire, anti-tank]}
  nose_guns: {range: 12, dice: 3, hit: 5+, ap: 0, traits: [front arc, point defence]}
  tail_gun: {range: 12, dice: 2, hit: 5+, ap: 0, traits: [rear arc, point defence]}
  bomb_bay: {dice: 5, hit: 3+, ap: -2, traits: [bombing run]}
  rocket_pods: {range: 18, dice: 3, hit: 4+, ap: -1, traits: [front arc, rapid fire]}
  flak_rack: {range: 20, dice: 2, hit: 5+, ap: -1, traits: [skyfire, tracking]}
  battle_gun: {range: 16, dice: 1, hit: 4+, ap: -1}
  rifles: {range: 8, dice: 1, hit: 5+, ap: 0, traits: [light]}

units:
  interceptor: {type: flyer, points: 75, move: 36, save: 5+, wounds: 3, traits: [interceptor, jink (5+)], weapons: [lance_cannon, nose_guns]}
  bomber: {type: flyer, points: 90, move: 40, save: 5+, wounds: 3, traits: [jink (5+)], weapons: [bomb_bay, tail_gun]}
  gunship: {type: flyer, points: 100, move: 26, save: 4+, wounds: 4, caf: 1, traits: [hover, jink (6+)], weapons: [rocket_pods, nose_guns]}
  flak: {type: vehicle, points: 80, models: 2, move: 7, save: 4+, wounds: 2, weapons: [flak_rack]}
  tanks: {type: vehicle, points: 90, models: 4, move: 8, save: 3+, caf: 2, weapons: [battle_gun]}
  infantry: {type: infantry, points: 40, models: 5, move: 5, save: 5+, caf: 1, weapons: [rifles]}

armies:
  - [interceptor, bomber, bomber, gunship, flak, flak, tanks, tanks, infantry, infantry]
  - [interceptor, bomber, bomber, gunship, flak, flak, tanks, tanks, infantry, infantry]
