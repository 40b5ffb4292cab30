"""Worked word problems in the base model's own words, which it reasons in far better than in a template's."""

from training.stage import Stage

STAGE = Stage(
    "solve",
    "let the base model work through word problems",
    "training.solving.stage",
    ("model", "int8", "solving"),
    shared=True,
)
