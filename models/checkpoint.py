"""A model in one .safetensors file, with its sizes and its number of training steps."""

import json
from dataclasses import asdict
from pathlib import Path

from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor

from model import Format, Model, Size


def save(path: Path, model: Model, tensors: dict[str, Tensor], step: int = 0) -> None:
    """Replaces `path` at once, so that a run that is killed leaves its last checkpoint whole."""
    about = json.dumps({"format": asdict(model.form), "size": asdict(model.size), "step": step})
    draft = path.with_suffix(".partial")
    save_file(tensors, draft, {"ltlsp": about})
    draft.replace(path)


def load(path: Path) -> tuple[Model, int]:
    """The model and its step, from a checkpoint or from exported weights."""
    with safe_open(path, "pt") as file:
        about = json.loads(file.metadata()["ltlsp"])
    tensors = load_file(path)
    for layer in [name.removesuffix(".levels") for name in tensors if name.endswith(".levels")]:
        tensors[f"{layer}.weight"] = (tensors.pop(f"{layer}.levels") * tensors.pop(f"{layer}.scale")).T
    model = Model(Format(**about["format"]), Size(**about["size"]))
    model.load_state_dict(tensors)
    return model, about["step"]
