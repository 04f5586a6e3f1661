description: Uses most of the rules. Changing it changes playthrough.txt.
rules: sortie
table: [30, 24]
rounds: 4
deployment_depth: 6
objectives: [[8, 12], [22, 12]]
scoring: {objective: 30, destroyed: 1}
terrain:
  - {kind: difficult, rectangle: [5, 9, 11, 15]}
  - {kind: obstructing, circle: [22, 13, 3]}
  - {kind: impassable, circle: [15, 12, 1.5]}
weapons:
  cannon:   {range: 16, dice: 2, hit: 4+, ap: -1, traits: [front arc, skyfire, rapid fire]}
  tail_gun: {range: 10, dice: 1, hit: 5+, traits: [point defence]}
  bombs:    {dice: 2, hit: 4+, ap: -2, traits: [bombing run]}
  flak_gun: {range: 20, dice: 1, hit: 4+, ap: -1, traits: [skyfire, tracking, light at]}
  mortar:   {range: 24, dice: 1, hit: 4+, traits: [blast (3)]}
  lance:    {range: 18, dice: 1, hit: 4+, ap: -3, traits: [anti-tank, accurate]}
  flamer:   {dice: 1, hit: 4+, traits: [flame]}
  rifles:   {range: 10, dice: 1, hit: 5+, traits: [light]}
units:
  fighter: {type: flyer, points: 90, move: 24, save: 5+, wounds: 2, traits: [interceptor, jink (5+)], weapons: [cannon]}
  gunship: {type: flyer, points: 120, move: 18, save: 4+, wounds: 3, traits: [hover], weapons: [bombs, tail_gun]}
  flak:    {type: vehicle, points: 70, models: 2, move: 6, save: 4+, weapons: [flak_gun]}
  tank:    {type: vehicle, points: 80, move: 8, save: 3+, caf: 2, wounds: 3, weapons: [lance, mortar, flamer]}
  squad:   {type: infantry, points: 50, models: 4, move: 5, save: 6+, weapons: [rifles]}
armies:
  - [fighter, gunship, flak, tank, {unit: squad, at: [8, 9]}]
  - [fighter, gunship, flak, {unit: tank, reserve: true}, squad, {unit: squad, at: [12, 16]}]
