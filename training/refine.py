"""Refine: the adapter goes on learning, from new examples and a share of the old, which it would otherwise forget."""

from peft import load_peft_weights, set_peft_model_state_dict

from training.chat_model import Learner, first_round, read_extra, usable
from training.counts import show_counts
from training.language_model import Tokenizer
from training.run import Run


def run(run: Run) -> None:
    first, settings = run.preset.finetune, run.preset.refine
    if not settings.extra:
        return
    tokenizer = Tokenizer(run.preset.model)
    old, _ = first_round(run, tokenizer)
    new = usable(run, tokenizer, list(read_extra(run, settings.extra)))
    show_counts(run, [*old, *new])
    learner = Learner(run, tokenizer)
    set_peft_model_state_dict(learner.model, load_peft_weights(str(run.out / "finetune" / "model"), device="cpu"))
    replayed = [e for n, e in enumerate(old) if e.source in settings.repeat or n < round(len(old) * settings.replay)]
    learner.learn([*new, *replayed], first.model_copy(update={"rate": settings.rate or first.rate, "epochs": 1}))
