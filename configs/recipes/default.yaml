# Five minutes of self-play. Every other setting, and its default, is in docs/training.md.
scenario: sortie/skirmish
minutes: 5
