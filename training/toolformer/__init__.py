"""Toolformer's stages: sample, execute, filter and merge, with a second pass for chains."""

from training.stage import Stage

_SAMPLING = (
    "model",
    "int8",
    "toolformer.tools.*.sampling",
    "toolformer.length",
    "toolformer.temperature",
    "toolformer.batch",
)

STAGES = (
    Stage(
        "sample",
        "let the model propose calls",
        "training.toolformer.sample",
        (*_SAMPLING, "toolformer.corpora"),
        ("solve",),
        shared=True,
    ),
    Stage("execute", "run the calls", "training.toolformer.execute", ("toolformer.passages",), ("sample",), True),
    Stage("filter", "measure how much each call helps", "training.toolformer.filter", (), ("execute",), True),
    Stage(
        "chain",
        "annotate texts that now hold calls",
        "training.toolformer.chain",
        ("toolformer.chain",),
        ("filter",),
        shared=True,
    ),
    Stage(
        "merge",
        "write the helpful calls into their texts",
        "training.toolformer.merge",
        ("toolformer.tools",),
        ("chain",),
    ),
)
