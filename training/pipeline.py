"""The stages in order, and the running of those whose work is missing or out of date."""

import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock

from models.errors import FootnoteError
from training import solving, toolformer, webglm
from training.outcome import Outcome, fingerprint, read_outcome
from training.preset import Preset
from training.processes import Processes
from training.progress import say
from training.report.page import write_report
from training.run import Run
from training.stage import Stage
from training.usage import measured

# `webglm.STAGES` makes examples.jsonl in the stage named `webglm.EXAMPLES_STAGE`, and has the stages `ranker` and
# `scorer`, each of which saves a transformers classifier in model/ under its folder.
_REHEARSE = Stage(
    "rehearse",
    "let the base model write the replies that need no tool",
    "training.rehearse",
    ("model", "int8", "rehearsal"),
    shared=True,
)
_FINETUNE = Stage(
    "finetune",
    "train the chat model on both methods' examples",
    "training.chat_model",
    ("model", "finetune"),
    ("merge", webglm.EXAMPLES_STAGE, "rehearse"),
    shared=True,
)
_REFINE = Stage(
    "refine", "train it on, with what mends its failures", "training.refine", ("refine",), ("finetune",), shared=True
)
_EXPORT = Stage(
    "export",
    "write the models as the app runs them",
    "training.export.stage",
    ("export",),
    ("refine", "ranker", "scorer"),
)
_AFTER_EXAMPLES = [stage.name for stage in webglm.STAGES].index(webglm.EXAMPLES_STAGE) + 1
STAGES = {
    stage.name: stage
    for stage in (
        solving.STAGE,
        *toolformer.STAGES,
        *webglm.STAGES[:_AFTER_EXAMPLES],
        _REHEARSE,
        _FINETUNE,
        _REFINE,
        *webglm.STAGES[_AFTER_EXAMPLES:],
        _EXPORT,
    )
}
SET_ASIDE = "set-aside"


def run_stages(target: str, preset: Preset, out: Path) -> None:
    """Brings `target`, or `all`, up to date along with what it needs. The report is written even after a failure."""
    wanted = {"all": set(STAGES), "report": set()}[target] if target not in STAGES else _with_needs(target)
    plan: dict[str, Outcome] = {}
    for stage in STAGES.values():
        if stage.name in wanted:
            built_on = {name: plan[name].fingerprint for name in stage.needs}
            plan[stage.name] = Outcome(fingerprint=fingerprint(stage, preset, built_on), built_on=built_on)
    processes = Processes(preset.device)
    with _sole_use(out, processes):
        try:
            for name, fresh in plan.items():
                _bring_up_to_date(STAGES[name], fresh, preset, out, processes)
        finally:
            if processes.is_first:
                say(f"Report: {write_report(out, STAGES)}")


def _with_needs(name: str) -> set[str]:
    return {name}.union(*map(_with_needs, STAGES[name].needs))


@contextmanager
def _sole_use(out: Path, processes: Processes) -> Iterator[None]:
    lock = filelock.FileLock(out / ".lock")
    try:
        out.mkdir(parents=True, exist_ok=True)
        if processes.is_first:
            lock.acquire(timeout=0)
        yield
    except filelock.Timeout as error:
        raise FootnoteError(f"Another footnote-train is at work in {out}.") from error
    except OSError as error:
        raise FootnoteError(f"Cannot use {error.filename or out}: {error.strerror or error}.") from error
    finally:
        lock.release()


def _bring_up_to_date(stage: Stage, fresh: Outcome, preset: Preset, out: Path, processes: Processes) -> None:
    done = processes.is_first and _prepare_folder(out / stage.folder, fresh).done
    if processes.gather(done)[0]:
        if processes.is_first:
            say(f"{stage.name}: already done")
    elif stage.shared:
        _attempt(stage, fresh, Run(out, preset, stage.folder, processes))
    elif processes.is_first:
        _attempt(stage, fresh, Run(out, preset, stage.folder, processes.alone()))
    processes.wait()


def _prepare_folder(folder: Path, fresh: Outcome) -> Outcome:
    """Work done under other settings is set aside, and comes back if they do."""
    aside = folder.parent / SET_ASIDE
    found = read_outcome(folder)
    if found is None and any(not path.name.startswith(".") for path in folder.glob("*")):
        raise FootnoteError(f"{folder} holds files that are no part of a run. Give --out a folder of its own.")
    if found and found.fingerprint != fresh.fingerprint:
        aside.mkdir(exist_ok=True)
        moved = folder.rename(aside / f"{folder.name}-{found.fingerprint}")
        say(f"Settings or inputs have changed; {folder} is set aside as {moved}")
    if not folder.exists() and (earlier := aside / f"{folder.name}-{fresh.fingerprint}").is_dir():
        earlier.rename(folder)
    outcome = read_outcome(folder) or fresh
    outcome.save(folder)
    return outcome


def _attempt(stage: Stage, fresh: Outcome, run: Run) -> None:
    def record(**fields: object) -> None:
        if run.processes.is_first:
            fresh.model_copy(update={"blocks": run.blocks, **fields}).save(run.folder)

    if run.processes.is_first:
        say(f"{stage.name}: {stage.summary}")
    module = importlib.import_module(stage.module)
    run.seed_torch()
    try:
        with measured() as usage:
            module.run(run)
    except FootnoteError as error:
        record(error=str(error))
        raise
    tokens, peaks = zip(*run.processes.gather((run.tokens, usage.peak_bytes)), strict=True)
    record(done=True, device=usage.device, seconds=usage.seconds, tokens=sum(tokens), peak_bytes=max(peaks))
