"""Chain: sample, execute and filter once more, on texts that hold calls, so that a call can build on a result."""

from itertools import islice

from assistant import syntax
from training.records import read_records, write_records
from training.run import Run
from training.toolformer import heuristics
from training.toolformer.execute import ModelWriter, execute_file
from training.toolformer.filter import score_file
from training.toolformer.merge import helpful_calls
from training.toolformer.sample import join, sample_tool
from training.toolformer.texts import OPENS_A_REPLY, SAMPLED, SCORED, Text, write_in


def run(run: Run) -> None:
    settings = run.preset.toolformer
    first_pass = helpful_calls(read_records(run.out / "filter" / SCORED, Text), lambda tool: settings.chain.min_gain)
    run.random("texts").shuffle(first_pass)
    texts = list(islice(filter(_can_go_on, first_pass), settings.chain.texts))
    if not texts:
        if run.processes.is_first:
            write_records(run.folder / SCORED, [])
        return
    writer = ModelWriter(run)
    files = []
    for tool in settings.tools:
        chosen = [
            text.model_copy(update={"body": write_in(text.body, text.candidates)})
            for text in texts
            if _may_follow(run, tool, text)
        ]
        files.append(sample_tool(run, writer.model, writer.tokenizer, tool, chosen, len(chosen)))
    if run.processes.is_first:
        join(run.folder / SAMPLED, files)
    run.processes.wait()
    score_file(run, writer.model, writer.tokenizer, execute_file(run, writer, run.folder / SAMPLED))


def _can_go_on(text: Text) -> bool:
    return not text.composed and (not text.context or text.candidates[0].name not in OPENS_A_REPLY)


def _may_follow(run: Run, tool: str, text: Text) -> bool:
    """A search's result may be worked on by any tool, whichever the corpus was meant for."""
    if (text.context and tool in OPENS_A_REPLY) or not heuristics.suits(tool, text):
        return False
    meant = run.preset.toolformer.corpora[text.record[0]].tools
    return meant is None or tool in meant or any(call.name == syntax.QA for call in text.candidates)
