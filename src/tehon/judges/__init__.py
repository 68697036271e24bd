"""Judges: the models and agents that answer a plan. This package only carries text there and back."""

from tehon.judges.function import FunctionJudge
from tehon.judges.opening import open_judge
from tehon.judges.protocol import Judge, Reply, Request, Usage

__all__ = ["FunctionJudge", "Judge", "Reply", "Request", "Usage", "open_judge"]
