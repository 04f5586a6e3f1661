from flyer_agents.arena.reporting.reports import format_table


def test_table_cells_are_not_parsed_wrapped_or_truncated(monkeypatch):
    monkeypatch.setenv("COLUMNS", "20")
    monkeypatch.setenv("TERM", "dumb")
    monkeypatch.setenv("FORCE_COLOR", "1")
    name = "[bold]a :smile: name[/] " * 40 + "end"
    lines = format_table(("[red]player", "games"), [(name, 7), ("  indented", "")]).splitlines()
    assert lines == [f"{'[red]player':{len(name)}}  games", f"{name}      7", "  indented"]
