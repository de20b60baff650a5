"""From a torch module to the ONNX that model files hold."""

import logging
import warnings

import onnx
import torch
from torch import Tensor, nn


def onnx_graph(network: nn.Module, inputs: dict[str, Tensor], outputs: list[str]) -> onnx.ModelProto:
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)  # it remarks on torchvision's absence
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        program = torch.onnx.export(
            network, tuple(inputs.values()), input_names=list(inputs), output_names=outputs, verbose=False
        )
    assert program is not None
    model = program.model_proto
    for each in (model.graph, *model.graph.node, *model.graph.initializer, *model.graph.value_info):
        each.ClearField("metadata_props")  # stack traces, with the paths of whoever exported
    return model
