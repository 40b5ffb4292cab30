"""WebGLM's stages: cited answers for the generator and the ranker, and votes for the scorer."""

from training.stage import Stage

EXAMPLES_STAGE = "generator"

STAGES = (
    Stage(
        "references",
        "choose each question's references with the app's retriever",
        "training.webglm.references",
        ("webglm.questions",),
        shared=True,
    ),
    Stage(
        "bootstrap",
        "let a teacher write cited answers",
        "training.webglm.bootstrap",
        ("webglm.teacher",),
        ("references",),
        shared=True,
    ),
    Stage(
        "correction", "correct their citations", "training.webglm.correction", ("webglm.correction",), ("bootstrap",)
    ),
    Stage(
        "screen",
        "drop the answers that fail WebGLM's filters",
        "training.webglm.screen",
        ("webglm.screen",),
        ("correction",),
    ),
    Stage(
        EXAMPLES_STAGE,
        "write the rest as the app's conversations",
        "training.webglm.generator",
        ("webglm.generator",),
        ("screen",),
    ),
    Stage(
        "ranker",
        "teach the ranker which sentences the answers used",
        "training.webglm.ranker",
        ("webglm.ranker",),
        ("screen",),
        shared=True,
    ),
    Stage("preferences", "pair forum answers by their votes", "training.webglm.preferences", ("webglm.preferences",)),
    Stage(
        "scorer",
        "train and calibrate the scorer on those pairs",
        "training.webglm.scorer",
        ("webglm.scorer",),
        ("preferences",),
        shared=True,
    ),
)
