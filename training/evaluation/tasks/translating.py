"""Translation as a user asks for it, scored by chrF against translators' versions."""

from collections.abc import Iterator

from pydantic import RootModel

from assistant.tools.languages import language_name
from training.evaluation.bench import Bench
from training.evaluation.product import Question
from training.evaluation.table import Row, around, median_seconds


class Versions(RootModel[dict[str, str]]):
    """A sentence, by language."""


def measure(bench: Bench) -> Iterator[Row]:
    from training.evaluation.translation import chrf  # sacrebleu is an extra

    records = [record.root for record in bench.records(Versions)]
    for language in bench.languages(code for code in records[0] if code != "en"):
        sentences = bench.sample(record for record in records if {"en", language} <= record.keys())
        for source, target in ((language, "en"), ("en", language)) if sentences else ():
            questions = [Question(f"Translate into {language_name(target)}: {s[source]}") for s in sentences]
            references = [sentence[target] for sentence in sentences]
            for mode in bench.options.modes:
                replies = bench.ask(questions, mode)
                texts = ["" if reply.declined else reply.text for reply in replies]
                score = chrf(texts, references)
                each = [chrf([text], [reference]) for text, reference in zip(texts, references, strict=True)]
                yield Row(
                    f"{source}-{target}: chrF", mode, score, around(score, each), len(each), median_seconds(replies)
                )
