"""Figures as they are printed."""

import statistics


def show(name, figures, unit):
    spread = f" ({min(figures):.2f} to {max(figures):.2f}, n = {len(figures)})" if len(figures) > 1 else ""
    print(f"{name}: {statistics.median(figures):.2f} {unit}{spread}")


def show_stage(name, replies, stage):
    if times := [reply.seconds[stage] for reply in replies if stage in reply.seconds]:
        show(f"{name}, {stage}", times, "s")


def show_against(name, replies, stage, floors, yardstick="bare"):
    show_stage(name, replies, stage)
    pairs = zip(replies, floors, strict=True)
    if ratios := [reply.seconds[stage] / floor for reply, floor in pairs if stage in reply.seconds]:
        show(f"{name}, {stage}", ratios, f"times {yardstick}")


def show_count(name, hits):
    print(f"{name}: {sum(hits)} of {len(hits)}")
