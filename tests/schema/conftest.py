from helpers.scenario_files import canonical_scenario, canonical_text, load_edited, load_file, rule_book_text  # noqa: F401
