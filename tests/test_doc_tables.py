import runpy
from pathlib import Path


def test_the_tables_in_the_docs_are_current():
    script = runpy.run_path(str(Path(__file__).parents[1] / "docs" / "tables.py"))
    for path, page in script["render_pages"]().items():
        assert path.read_text(encoding="utf-8") == page, "run: python docs/tables.py"
