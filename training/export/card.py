"""The card of an exported model: its data, scores and settings."""

import json
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from training.outcome import corpora_in, read_outcome
from training.pipeline import STAGES
from training.report.blocks import Table, cell_text
from training.run import Run

CARD = "README.md"
COMPOSED = "Composed for Footnote from model-written templates"


def write_card(run: Run, files: Table) -> None:
    preset = run.preset
    credits = {
        Path(corpus.name).name if corpus.file else corpus.name: COMPOSED if corpus.composer else corpus.credit
        for corpus in sorted(corpora_in(preset), key=lambda corpus: bool(corpus.credit))  # one credit serves each use
    }
    outcomes = {name: read_outcome(run.out / name) for name in STAGES if name != "export"}
    tables = {  # the second round's counts cover the first's, and take their place
        block.title: block.model_copy(update={"title": f"{block.title} ({name})"})
        for name, outcome in outcomes.items()
        for block in (outcome.blocks if outcome else ())
        if isinstance(block, Table) and block.on_card
    }
    data = Table(
        title="Data",
        columns=["Corpus", "Credit"],
        rows=[[name, credit or "not given"] for name, credit in credits.items()],
    )
    settings = preset.model_dump(mode="json", exclude={"data"}, exclude_none=True)
    parts = [
        f"# {run.out.resolve().name}",
        f"{preset.model}, fine-tuned by footnote-train {version('footnote')} to call tools (Toolformer) and to answer "
        "from evidence (WebGLM). The licences of that model and of the data apply. Run it with "
        "`footnote --model FOLDER`, and measure it with `footnote-train eval`.",
        *(_markdown(table) for table in (files, data, *tables.values())),
        f"## Settings\n\n```json\n{json.dumps(settings, indent=1, ensure_ascii=False)}\n```",
    ]
    (run.folder / CARD).write_text("\n\n".join(parts) + "\n", encoding="utf-8")


def _markdown(table: Table) -> str:
    def line(cells: Sequence[str | int | float]) -> str:
        return f"| {' | '.join(' '.join(cell_text(cell).split()).replace('|', '&#124;') for cell in cells)} |"

    rows: list[Sequence[str | int | float]] = [table.columns, ["---"] * len(table.columns), *table.rows]
    return f"## {table.title}\n\n" + "\n".join(map(line, rows))
